import { html, nothing, svg } from "../vendor/lit-html/lit-html.js";

/** @type {WeakMap<Sketch, string[]>} */
const fitted = new WeakMap();

/**
 * A take's points as "x,y", fitted into a square of side 100.
 * @param {Sketch} sketch
 */
function fit(sketch) {
  const [xs, ys] = [1, 2].map((axis) => sketch.map((point) => point[axis]));
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const scale = 80 / Math.max(right - left, bottom - top, 1e-3);
  return sketch.map(([, x, y]) =>
    [x - (left + right) / 2, y - (top + bottom) / 2].map((offset) => (50 + offset * scale).toFixed(1)).join(),
  );
}

/**
 * A take that draws itself, with the part between two shares of its length marked.
 * @param {Sketch} sketch
 * @param {string} label
 * @param {[number, number]} marked
 */
export function stroke(sketch, label, [from, to] = [0, 0]) {
  const points = fitted.get(sketch) ?? fit(sketch);
  fitted.set(sketch, points);
  const path = `M${points.join("L")}`;
  const [x, y] = points[0].split(",");
  const mark = svg`<path class="done" d=${path} pathLength="1" stroke-dasharray="${to - from} 2"
    stroke-dashoffset=${-from} />`;
  return html`<svg class="stroke" viewBox="0 0 100 100" role="img" aria-label=${label}>
    <path class="whole" d=${path} />
    <path class="pen" d=${path} pathLength="1" />
    ${to > from ? mark : nothing}
    <circle cx=${x} cy=${y} r="6" />
  </svg>`;
}

/**
 * @param {Row[]} rows
 * @returns {Sketch}
 */
export function sketchOf(rows) {
  return rows.flatMap(([t, x, y]) => (x === null || y === null ? [] : [/** @type {Sketch[0]} */ ([t, x, y])]));
}
