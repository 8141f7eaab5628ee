import { polyline, prepareCanvas } from "../lib/canvas.js";
import { html } from "../lib/lit.js";
import { clamp } from "../lib/numbers.js";
import { darkTheme } from "../lib/theme.js";
import { WINDOW_S } from "./trace.js";

const SLOTS = 480; // across a table: one for each sixtieth of a second
const WIDEST = 15; // slots of one column, after which the hand was still or away
const SAME_COLUMN = -1; // a back pointer to the row below; any other counts rows down, in the column before
const cells = new OffscreenCanvas(1, 1);

/**
 * Returns the best path into the furthest live cell of the last column, as [column, row] from its end backwards.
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
 * Returns the matches, but of those that overlap in time only the likeliest.
 * @param {Match[]} matches
 */
function bestOf(matches) {
  /** @type {Match[]} */
  const kept = [];
  const span = (/** @type {Match} */ { times }) => [times[0], times[times.length - 1]];
  for (const match of matches.toSorted((a, b) => b.odds - a.odds)) {
    const [start, end] = span(match);
    if (kept.map(span).every(([from, to]) => end < from || to < start)) kept.push(match);
  }
  return kept;
}

/**
 * Draws a DP table or trellis over the last seconds, with the model's first row at the bottom. Pruned cells stay blank.
 * @param {HTMLCanvasElement} canvas
 * @param {Column[]} columns
 * @param {Match[]} matches whose paths are drawn: boldly if they pass the threshold
 * @param {{ t: number, threshold: number }} now
 * @param {Legend["shades"]} shades
 */
export function drawTable(canvas, columns, matches, now, [best, worst]) {
  const { ctx, width, height } = prepareCanvas(canvas);
  if (!columns.length) return;
  const rows = columns[0].cost.length;
  const shareOf = (/** @type {number} */ t) => 1 + (t - now.t) / WINDOW_S; // of the table's width
  const edges = [...columns.map(({ t }) => Math.floor((SLOTS - 1) * shareOf(t))), SLOTS];
  const picture = new ImageData(SLOTS, rows);
  const pixels = new Uint32Array(picture.data.buffer); // little-endian, so alpha is the top byte
  const colour = darkTheme.matches ? 0xc5d14f : 0x757a0b;
  columns.forEach(({ cost }, column) => {
    const left = Math.max(edges[column], 0);
    const right = Math.min(edges[column + 1], edges[column] + WIDEST);
    for (let row = 0; row < rows; row++) {
      const value = cost[row];
      if (value === null) continue;
      const alpha = 255 - 215 * clamp((value - best) / (worst - best), 0, 1);
      const line = (rows - 1 - row) * SLOTS;
      for (let slot = left; slot < right; slot++) pixels[line + slot] = (alpha << 24) | colour;
    }
  });
  Object.assign(cells, { width: SLOTS, height: rows });
  cells.getContext("2d", { willReadFrequently: true })?.putImageData(picture, 0, 0);
  ctx.imageSmoothingEnabled = rows > height; // thin rows would vanish otherwise
  ctx.drawImage(cells, 0, 0, width, height);
  const pathColour = darkTheme.matches ? "#ffc857" : "#e8590c";
  /** @type {(t: number, row: number) => number[]} */
  const place = (t, row) => [width * shareOf(t), height - ((row + 0.5) * height) / rows];
  if (columns[0].back.length) {
    const path = bestPath(columns).map(([column, row]) => place(columns[column].t, row));
    polyline(ctx, path, pathColour, 2);
  }
  for (const { times, odds } of bestOf(matches)) {
    const passes = odds > now.threshold;
    ctx.setLineDash(passes ? [] : [2, 4]);
    polyline(ctx, times.map(place), pathColour, passes ? 2.5 : 1.2); // a match has a time for each row
  }
  ctx.setLineDash([]);
}

/**
 * Returns the key that says what a table's shades, blanks and line mean.
 * @param {Legend} legend
 */
export function shadeKey({ shades: [best, worst], cost, blank }) {
  const round = (/** @type {number} */ value) => Number(value.toPrecision(2));
  return html`<div class="key quiet" role="group" aria-label="Key to the tables">
    <span>${cost}:</span>
    <div><span>${round(best)}</span><i class="shades"></i><span>${round(worst)} or more</span></div>
    <div ?hidden=${!blank}><i class="pruned"></i><span>${blank}</span></div>
    <div><i class="path"></i><span>best path</span></div>
  </div>`;
}
