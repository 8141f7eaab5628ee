import { darkTheme, polyline, sheet } from "../dom.js";

export const COLUMNS_SHOWN = 120;
const SAME_COLUMN = -1;

/**
 * The best path into the furthest live cell of the last column, as [column, row] from its end backwards.
 * @param {Column[]} columns
 */
export function bestPath(columns) {
  const path = [];
  let column = columns.length - 1;
  let row = columns[column]?.cost.findLastIndex((cost) => cost !== null) ?? -1;
  while (column >= 0 && row >= 0) {
    path.push([column, row]);
    const back = columns[column].back[row];
    if (back !== SAME_COLUMN) column -= 1;
    row -= Math.abs(back);
  }
  return path;
}

/**
 * Draws the last columns of a DP table or trellis, with the newest on the right and the first row at the bottom.
 * @param {HTMLCanvasElement} canvas
 * @param {Column[]} all
 * @param {[number, number]} shades the costs that get the strongest and the faintest colour
 */
export function drawTable(canvas, all, [best, worst]) {
  const { pen, width, height } = sheet(canvas);
  const columns = all.slice(-COLUMNS_SHOWN);
  if (!columns.length) return;
  const [rows, indent] = [columns[0].cost.length, COLUMNS_SHOWN - columns.length];
  const colour = darkTheme.matches ? [79, 209, 197, 0] : [11, 122, 117, 0];
  const cells = new ImageData(COLUMNS_SHOWN, rows);
  columns.forEach(({ cost }, column) => {
    cost.forEach((value, row) => {
      if (value === null) return;
      colour[3] = 255 - 215 * Math.max(0, Math.min((value - best) / (worst - best), 1));
      cells.data.set(colour, 4 * ((rows - 1 - row) * COLUMNS_SHOWN + indent + column));
    });
  });
  const picture = new OffscreenCanvas(COLUMNS_SHOWN, rows);
  picture.getContext("2d")?.putImageData(cells, 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(picture, 0, 0, width, height);
  const path = bestPath(columns).map(([column, row]) => [
    ((indent + column + 0.5) * width) / COLUMNS_SHOWN,
    height - ((row + 0.5) * height) / rows,
  ]);
  polyline(pen, path, darkTheme.matches ? "#ffc857" : "#e8590c", 2);
}
