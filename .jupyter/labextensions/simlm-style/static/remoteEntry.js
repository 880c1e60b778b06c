// A style-only JupyterLab extension, as a Module Federation container. Until the pointer enters a
// figure, jupyterlab-plotly shows its PNG at full size and clips it. A <style> in a cell's output
// cannot fix that, because JupyterLab strips it from an untrusted notebook.
window._JUPYTERLAB ??= {};
window._JUPYTERLAB["simlm-style"] = {
  init() {},
  get: async () => () => {
    const style = document.createElement("style");
    style.textContent = ".jp-RenderedPlotly .plot-img { max-width: 100%; }";
    document.head.append(style);
  },
};
