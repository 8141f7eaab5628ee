import { fingers } from "../lib/hand.js";
import { html, nothing, svg } from "../vendor/lit-html/lit-html.js";

/** @type {WeakMap<Sketch, string[]>} */
const fitted = new WeakMap();

/**
 * A take's points as "x,y", fitted into a square of side 100.
 * @param {Sketch} sketch
 */
function fit(sketch) {
  const [xs, ys] = [1, 2].map((axis) => sketch.map((point) => Number(point[axis])));
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const scale = 80 / Math.max(right - left, bottom - top, 1e-3);
  return sketch.map(([, x, y]) =>
    [x - (left + right) / 2, y - (top + bottom) / 2].map((offset) => (50 + offset * scale).toFixed(1)).join(),
  );
}

/**
 * A pose, or a motion that plays itself. It is marked as far as it has been made.
 * @param {Sketch} sketch with landmarks
 * @param {string} label
 * @param {number} made
 */
function hand(sketch, label, made) {
  const hands = sketch.map((point) => fingers(point[3]));
  const places = fit(hands.flat(2).map(([x, y]) => [0, x, y])).values();
  const shapes = hands.map((lines) =>
    lines.map((line) => `M${line.map(() => places.next().value).join("L")}`).join(""),
  );
  const [first, last] = [shapes[0], shapes[shapes.length - 1]];
  const values = [first, first, first, ...shapes, last, last, last].join(";");
  const moves = shapes.length > 1 && !matchMedia("(prefers-reduced-motion)").matches;
  const animation = svg`<animate attributeName="d" dur="1.8s" repeatCount="indefinite" values=${values} />`;
  return html`<svg class="stroke hand ${made ? "made" : ""}" viewBox="0 0 100 100" role="img" aria-label=${label}>
    ${shapes.length > 1 ? svg`<path class="whole" d=${first} />` : nothing}
    <path class="fingers" d=${last}>${moves ? animation : nothing}</path>
  </svg>`;
}

/**
 * A take that draws itself, with the part between two shares of its length marked.
 * @param {Sketch} sketch
 * @param {string} label
 * @param {[number, number]} marked
 */
export function stroke(sketch, label, [from, to] = [0, 0]) {
  if (sketch[0][3]) return hand(sketch, label, to - from);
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

const BY_HAND = 3; // palm lengths; a take within which the fingertip stays is pictured by the hand, not by its path

/**
 * @param {Row[]} rows
 * @param {boolean} byPath
 * @returns {Sketch}
 */
export function sketchOf(rows, byPath = false) {
  const seen = /** @type {[number, number, number, number | null, number, number[]][]} */ (
    rows.filter(([, x]) => x !== null)
  );
  const [xs, ys] = [seen.map(([, x]) => x), seen.map(([, , y]) => y)];
  const hands = seen.filter((row) => row[5]);
  const wrists = hands.map(([, , , , , [x, y]]) => Math.hypot(x - hands[0][5][0], y - hands[0][5][1]));
  const span = (/** @type {number[]} */ values) => Math.max(...values) - Math.min(...values);
  const palm = hands[0]?.[3] ?? 0;
  if (byPath || !palm || Math.max(span(xs), span(ys)) > BY_HAND * palm || span(wrists) > 1.5 * palm) {
    return seen.map(([t, x, y]) => [t, x, y]);
  }
  return hands.filter((_, n) => n % Math.ceil(hands.length / 12) === 0).map(([t, x, y, , , all]) => [t, x, y, all]);
}
