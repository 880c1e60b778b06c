// The browser's implementation of notebook/host/index.ts.
import type * as NodeHost from "../../../../../notebook/host/index.js";
import { getOutputWriter } from "../channel.js";

export * from "../../../../../notebook/host/index.js";

export const getCellPublisher: typeof NodeHost.getCellPublisher = () => {
  const writer = getOutputWriter();
  return (display, isUpdate) => writer.publish(display, isUpdate);
};

/** Stop terminates the worker, so no listener is ever called. */
export const addInterruptListener: typeof NodeHost.addInterruptListener = () => () => {};

export const isHeadless: typeof NodeHost.isHeadless = () => false;

/** The editor draws a figure from its Plotly output, so it needs no image and writes no file. */
export const publishFigure: typeof NodeHost.publishFigure = async ({ display }) =>
  getCellPublisher()(display);
