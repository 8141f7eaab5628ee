// The card that explains the cell or the moment that the pointer is over.

import { polyline, prepareCanvas } from "../../lib/canvas.js";
import { find } from "../../lib/dom.js";
import { html } from "../../lib/lit.js";
import { boundsOf } from "../../lib/numbers.js";
import { byHand, positionOf } from "../../lib/rows.js";

const AROUND_S = 1.2; // of the hand's path, on each side of the cell

export function probe() {
  return html`<section class="card" id="probe">
    <h2>The cell you point at</h2>
    <div class="compared">
      <figure><canvas role="img" aria-label="The hand's position"></canvas><figcaption>the hand</figcaption></figure>
      <figure><canvas role="img" aria-label="The model's frame"></canvas><figcaption>the model</figcaption></figure>
    </div>
    <p class="quiet" role="status" aria-label="Cell">Point at a table or a trace.</p>
  </section>`;
}

/**
 * Shows a text in the card.
 * @param {string} text
 */
export function readOut(text) {
  find("#probe [role=status]", HTMLElement).textContent = text;
}

/**
 * Shows the two things that a cell compares: where the hand was, and the model's frame.
 * @param {Row[]} rows
 * @param {Column} column
 * @param {Legend["tables"][0]} table
 * @param {number} row
 */
export function showCell(rows, column, { gesture, points }, row) {
  const [hand, model] = find("#probe", HTMLElement).querySelectorAll("canvas");
  const nearby = rows.filter(([t]) => Math.abs(t - column.t) < AROUND_S);
  const paths = byHand(nearby).map((handRows) => handRows.map(positionOf));
  const away = (/** @type {number[][]} */ path) =>
    Math.min(...path.map(([x, y]) => Math.hypot(x - column.x, y - column.y)));
  const [path = []] = paths.sort((a, b) => away(a) - away(b));
  drawPlace(hand, path, [column.x, column.y]);
  drawPlace(model, points, points[row]);
  const cost = column.cost[row] === null ? "blank" : `cost ${column.cost[row]}`;
  const place = `${column.x.toFixed(2)}, ${column.y.toFixed(2)}`;
  readOut(
    `${gesture}, row ${row + 1} of ${points.length}, at ${column.t.toFixed(2)} s: ${cost}. The hand was at ${place}.`,
  );
}

/**
 * Draws a path and one point, scaled to fill the canvas.
 * @param {HTMLCanvasElement} canvas
 * @param {number[][]} path
 * @param {number[]} point
 */
function drawPlace(canvas, path, point) {
  const { ctx, width, height } = prepareCanvas(canvas);
  const { left, right, top, bottom } = boundsOf([...path, point]);
  const scale = (0.85 * Math.min(width, height)) / Math.max(right - left, bottom - top, 0.1);
  const fit = (/** @type {number[]} */ [x, y]) => [
    width / 2 + (x - (left + right) / 2) * scale,
    height / 2 + (y - (top + bottom) / 2) * scale,
  ];
  polyline(ctx, path.map(fit), "#2a9d94", 2);
  polyline(ctx, [fit(point)], "#e8590c", 10);
}
