import { getErrorMessage } from "../../core/errors.js";
import type { PlotlyFigure } from "../../figures/base/figure.js";
import { formatTableCsv, orderColumns, type TableText } from "./report-tables.js";
import { downloadBlob } from "./shared/download.js";
import { loadPlotly, loadScript } from "./shared/load.js";
import { sweepWorkers } from "./shared/workers.js";
import "./notebook/launch.js";

/** Runs `action` on each click, one at a time. An error replaces the button with its message. */
function setButtonAction(
  button: HTMLElement,
  action: (button: HTMLElement) => Promise<void>,
): void {
  button.onclick = async (): Promise<void> => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    await action(button).catch((error) => button.replaceWith(getErrorMessage(error)));
    button.ariaBusy = null;
  };
}

/** Scales each Plotly figure to its frame, since its labels are positioned for the original size. */
const frameObserver = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    const width = Number(target.querySelector("img")?.getAttribute("width"));
    const plot = target.querySelector(".interactive-plot") as HTMLElement;
    // Plotly corrects pointer positions for `transform`, but not for `scale` or `zoom`.
    plot.style.transform = `scale(${contentRect.width / width})`;
  }
});

/** Toggles a figure between its static image and its Plotly version. */
async function toggleFigure(button: HTMLElement): Promise<void> {
  const frame = button.closest("figure")?.querySelector(".figure-frame") as HTMLElement;
  const image = frame.querySelector("img") as HTMLImageElement;
  const plotContainer = frame.querySelector(".interactive-plot") as HTMLElement;
  frameObserver.observe(frame);
  const [Plotly, plot] = await Promise.all([
    loadPlotly(),
    loadScript<PlotlyFigure>(String(button.dataset.figure)),
  ]);
  const isInteractive = !image.hidden;
  if (isInteractive) {
    const width = Number(image.getAttribute("width"));
    await Plotly.newPlot(plotContainer, { ...plot, layout: { ...plot.layout, width } });
  } else Plotly.purge(plotContainer);
  image.hidden = isInteractive;
  button.ariaPressed = String(isInteractive);
}

async function downloadGrid({ dataset }: HTMLElement): Promise<void> {
  const grid = JSON.parse(String(dataset.grid));
  downloadBlob(
    String(dataset.fileName),
    await sweepWorkers.run((jobs) => jobs.createGridCsv(grid)),
  );
}

function readTable({ caption, rows: rowElements }: HTMLTableElement): TableText {
  const [header = [], ...rows] = Array.from(rowElements, ({ cells }) =>
    Array.from(cells, ({ textContent }) => textContent ?? ""),
  );
  return { caption: caption?.textContent ?? "", header, rows };
}

const narrowScreen = matchMedia("(width < 40rem)");

/** Adds the table's download button, and keeps its columns in the order that suits the screen. */
function enhanceTable(table: HTMLTableElement): void {
  const output = table.closest(".html-output") as HTMLElement;
  const text = readTable(table);
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    className: "link table-download",
    textContent: "Data (CSV)",
  });
  setButtonAction(button, async () =>
    downloadBlob(
      `${output.dataset.name}.csv`,
      new Blob([formatTableCsv(text)], { type: "text/csv" }),
    ),
  );
  output.append(button);

  // A table with merged cells has no columns to move.
  if (text.rows.some((row) => row.length !== text.header.length)) return;
  const rows = Array.from(table.rows, (row) => ({ row, cells: [...row.cells] }));
  const narrowOrder = orderColumns(text);
  const arrangeColumns = (): void => {
    for (const { row, cells } of rows)
      row.append(...(narrowScreen.matches ? narrowOrder.map((index) => cells[index]) : cells));
  };
  narrowScreen.addEventListener("change", arrangeColumns);
  if (narrowScreen.matches) arrangeColumns();
}

for (const button of document.querySelectorAll<HTMLElement>("button[data-figure]"))
  setButtonAction(button, toggleFigure);
for (const button of document.querySelectorAll<HTMLElement>("button[data-grid]"))
  setButtonAction(button, downloadGrid);
document.querySelectorAll<HTMLTableElement>(".html-output table").forEach(enhanceTable);
