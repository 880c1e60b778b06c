import { expect, test, vi } from "vitest";
import { describeMissingGpuBuild } from "../../lib/providers/local/runtime.js";

const { getLlamaGpuTypes } = vi.hoisted(() => ({ getLlamaGpuTypes: vi.fn() }));
vi.mock("node-llama-cpp", () => ({ getLlamaGpuTypes, getModuleVersion: async () => "9.9.9" }));

test.runIf(process.platform === "linux" && process.arch === "x64").each([
  [
    ["cuda", "vulkan", false],
    false,
    /install --no-save \S+linux-x64-cuda@9.9.9 \S+cuda-ext@9.9.9$/,
  ],
  [["vulkan", false], false, /install --no-save \S+linux-x64-vulkan@9.9.9$/],
  [["cuda", false], "cuda", /^none$/],
  [[false], false, /^none$/],
])("with the GPU types %j and the backend %s, the hint is %s", async (gpuTypes, gpu, expected) => {
  getLlamaGpuTypes.mockResolvedValue(gpuTypes);
  expect((await describeMissingGpuBuild({ gpu })) ?? "none").toMatch(expected);
});
