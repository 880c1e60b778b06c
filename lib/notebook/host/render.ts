import { randomUUID } from "node:crypto";
import { on } from "node:events";
import type { Figure } from "../../figures/base/figure.js";

/** Whether `simlm reproduce`, rather than an interactive front end, started this kernel. */
export const isHeadless = (): boolean => Boolean(process.env.SIMLM_HEADLESS);

/** A figure as SVG, and as one base64 PNG per requested scale. */
export interface FigureImages {
  svg: string;
  pngs: string[];
}

export interface RenderRequest {
  renderId: string;
  figure: Figure;
  scales: number[];
}

type RenderReply = { renderId: string } & ({ images: FigureImages } | { error: string });

async function renderInProcess(figure: Figure, scales: number[]): Promise<FigureImages> {
  const [{ toSvg }, { toPng }] = await Promise.all([
    import("../../render/svg.js"),
    import("../../render/png.js"),
  ]);
  const svg = await toSvg(figure);
  const pngs = await Promise.all(scales.map((scale) => toPng(svg, scale)));
  return { svg, pngs: pngs.map((png) => png.toString("base64")) };
}

/** Handles a kernel's request in the `simlm reproduce` process. */
export const handleRenderRequest = ({
  renderId,
  figure,
  scales,
}: RenderRequest): Promise<RenderReply> =>
  renderInProcess(figure, scales).then(
    (images) => ({ renderId, images }),
    (error) => ({ renderId, error: String(error?.stack ?? error) }),
  );

/**
 * Renders `figure` at each of `scales`. Loading Plotly takes longer than most notebooks, so headless
 * kernels delegate over IPC to the `simlm reproduce` process, which loads it once.
 */
export async function renderImages(figure: Figure, scales: number[]): Promise<FigureImages> {
  if (!isHeadless() || !process.send) return renderInProcess(figure, scales);
  const request: RenderRequest = { renderId: randomUUID(), figure, scales };
  const replies = on(process, "message") as AsyncIterable<[RenderReply]>;
  process.send(request);
  for await (const [reply] of replies) {
    if (reply.renderId !== request.renderId) continue;
    if ("error" in reply) throw new Error(reply.error);
    return reply.images;
  }
  throw new Error(`Render request ${request.renderId} received no reply.`);
}
