import { darkTheme, polyline, sheet } from "../lib/canvas.js";
import { html } from "../lib/lit.js";

const SAME_COLUMN = -1;
const cells = new OffscreenCanvas(1, 1);

/**
 * The best path into the furthest live cell of the last column, as [column, row] from its end backwards.
 * @param {Column[]} columns
 */
function bestPath(columns) {
  const path = [];
  let column = columns.length - 1;
  let row = columns[column].cost.findLastIndex((cost) => cost !== null);
  while (column >= 0 && row >= 0) {
    path.push([column, row]);
    const back = columns[column].back[row];
    if (back !== SAME_COLUMN) column -= 1;
    row -= Math.abs(back);
  }
  return path;
}

/**
 * Draws a DP table or trellis, with the model's first row at the bottom. Pruned cells stay blank.
 * @param {HTMLCanvasElement} canvas
 * @param {Column[]} columns
 * @param {number[]} edges the slot at which each column starts, and last the one at which the table ends
 * @param {number} slots how many make the canvas's width
 * @param {Legend["shades"]} shades
 */
export function drawTable(canvas, columns, edges, slots, [best, worst]) {
  const { pen, width, height } = sheet(canvas);
  if (!columns.length) return;
  const rows = columns[0].cost.length;
  const picture = new ImageData(slots, rows);
  const pixels = new Uint32Array(picture.data.buffer); // little-endian, so alpha is the top byte
  const colour = darkTheme.matches ? 0xc5d14f : 0x757a0b;
  columns.forEach(({ cost }, column) => {
    const [left, right] = [Math.max(edges[column], 0), Math.max(edges[column + 1], 0)];
    for (let row = 0; row < rows; row++) {
      const value = cost[row];
      if (value === null) continue;
      const alpha = 255 - 215 * Math.max(0, Math.min((value - best) / (worst - best), 1));
      const line = (rows - 1 - row) * slots;
      for (let slot = left; slot < right; slot++) pixels[line + slot] = (alpha << 24) | colour;
    }
  });
  Object.assign(cells, { width: slots, height: rows });
  cells.getContext("2d", { willReadFrequently: true })?.putImageData(picture, 0, 0);
  pen.imageSmoothingEnabled = rows > height; // thin rows would vanish otherwise
  pen.drawImage(cells, 0, 0, width, height);
  const path = bestPath(columns).map(([column, row]) => [
    ((edges[column] + 0.5) * width) / slots,
    height - ((row + 0.5) * height) / rows,
  ]);
  polyline(pen, path, darkTheme.matches ? "#ffc857" : "#e8590c", 2);
}

/** @param {Legend} legend */
export function shadeKey({ shades: [best, worst], cost, blank }) {
  const round = (/** @type {number} */ value) => Number(value.toPrecision(2));
  return html`<div class="key quiet" role="group" aria-label="Key to the tables">
    <span>${cost}:</span>
    <div><span>${round(best)}</span><i class="shades"></i><span>${round(worst)} or more</span></div>
    <div><i class="pruned"></i><span>${blank}</span></div>
    <div><i class="path"></i><span>best path</span></div>
  </div>`;
}
