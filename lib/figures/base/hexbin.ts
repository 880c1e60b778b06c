/**
 * Replaces each cell of a grid by the mean of its hexagonal bin. The bins are those of Matplotlib's
 * `hexbin` with `gridsize` = `xBinCount`: two rectangular lattices, offset by half a cell.
 */
export function computeHexagonMeans(grid: number[][], xBinCount: number): number[][] {
  const yBinCount = Math.floor(xBinCount / Math.sqrt(3));
  const bins = grid.map((cells, row) =>
    cells.map((_, column) => {
      const x = (column / (cells.length - 1 || 1)) * xBinCount;
      const y = (row / (grid.length - 1 || 1)) * yBinCount;
      const cornerX = Math.round(x);
      const cornerY = Math.round(y);
      const middleX = Math.min(Math.floor(x), xBinCount - 1) + 0.5;
      const middleY = Math.min(Math.floor(y), yBinCount - 1) + 0.5;
      const isNearCorner =
        (x - cornerX) ** 2 + 3 * (y - cornerY) ** 2 < (x - middleX) ** 2 + 3 * (y - middleY) ** 2;
      const binX = isNearCorner ? cornerX : middleX;
      const binY = isNearCorner ? cornerY : middleY;
      return 2 * binY * (xBinCount + 1) + Math.floor(binX);
    }),
  );
  const sums = new Float64Array(2 * (yBinCount + 1) * (xBinCount + 1));
  const counts = new Uint32Array(sums.length);
  grid.forEach((cells, row) => {
    cells.forEach((value, column) => {
      if (Number.isNaN(value)) return;
      sums[bins[row][column]] += value;
      counts[bins[row][column]]++;
    });
  });
  return bins.map((cells) => cells.map((bin) => sums[bin] / counts[bin]));
}
