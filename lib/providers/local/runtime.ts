import {
  getLlama,
  getLlamaGpuTypes,
  getModuleVersion,
  type Llama,
  LlamaLogLevel,
} from "node-llama-cpp";
import type { JsonObject } from "../../core/json.js";

let sharedLlama: Promise<Llama> | undefined;

/** Loads the llama.cpp binary of node-llama-cpp's npm packages, once: each load takes up to 1 s. */
export function loadPackagedLlama(): Promise<Llama> {
  sharedLlama ??= getLlama({
    build: "never",
    skipDownload: true,
    // getLlama prefers a source build whose CMake options match. No build has this option.
    cmakeOptions: { SIMLM_PREBUILT_ONLY: "ON" },
    maxThreads: 0,
    logLevel: LlamaLogLevel.error,
    logger: (_, message) => console.error(message.trimEnd()),
  });
  return sharedLlama;
}

/** How to install the build for a GPU that this machine has, if the CPU build was loaded instead. */
export async function describeMissingGpuBuild(llama: Llama): Promise<string | undefined> {
  const [gpuType] = llama.gpu ? [] : await getLlamaGpuTypes("supported");
  if (process.arch !== "x64" || (gpuType !== "cuda" && gpuType !== "vulkan")) return undefined;
  const name = `@node-llama-cpp/${process.platform === "win32" ? "win" : "linux"}-x64-${gpuType}`;
  const version = await getModuleVersion();
  const packages = (gpuType === "cuda" ? [name, `${name}-ext`] : [name]).map(
    (packageName) => `${packageName}@${version}`,
  );
  return `local: is using the CPU. To use this machine's GPU, run: npm install --no-save ${packages.join(" ")}`;
}

/** Returns the versions and backends of the loaded binary, for `Model.runtime`. */
export async function describeRuntime(llama: Llama): Promise<JsonObject> {
  // ggml selects one CPU library at load time. Only the list of loaded libraries identifies it.
  const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] };
  const cpuVariant = sharedObjects.join("\n").match(/ggml-cpu-([\w.]+)\.(?:so|dll|dylib)$/m)?.[1];
  return {
    llamaCpp: llama.llamaCppRelease.release,
    nodeLlamaCpp: await getModuleVersion(),
    build: llama.buildType,
    platform: `${process.platform}-${process.arch}`,
    backend: llama.gpu || "cpu",
    cpuVariant: cpuVariant ?? "default",
  };
}
