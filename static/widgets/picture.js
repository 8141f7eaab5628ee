import { darkTheme, polyline, sheet } from "../lib/canvas.js";
import { drawHand, joints, POINTING } from "../lib/hand.js";
import { html } from "../lib/lit.js";

const JOINTS = 21;
const INDEX_TIP = 8;
const MOST_TRAVEL = 0.5; // of a hand's own size
const LOOP_MS = 2600;
const [SETS_OFF, ARRIVES] = [0.15, 0.7]; // shares of the loop
const STEP_MS = 80; // each costs a repaint that the camera's frames compete with
const PALM = 0.17; // of the hand that draws a stroke, as a share of the picture's side

const reducedMotion = matchMedia("(prefers-reduced-motion)");
/** @type {Set<Picture>} */
const inView = new Set();
const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      const picture = /** @type {Picture} */ (target);
      if (isIntersecting) inView.add(picture);
      else inView.delete(picture);
      picture.paint(true);
    }
  },
  { rootMargin: "100%" },
);
setInterval(() => {
  for (const picture of document.hidden ? [] : inView) picture.paint();
}, STEP_MS);
darkTheme.addEventListener("change", paintAnew);
addEventListener("resize", paintAnew);

function paintAnew() {
  for (const picture of inView) picture.paint(true);
}

/**
 * A gesture as it is made: a small hand, with its trail if it is a stroke.
 * @param {Sketch} sketch
 * @param {string} label
 * @param {{ plain?: boolean, marked?: [number, number] | null }} [manner] a plain stroke is only its trail, of which
 *   the part between two shares of its length may be marked
 */
export function picture(sketch, label, { plain = false, marked = null } = {}) {
  return html`<gesture-picture role="img" aria-label=${label} ?plain=${plain} .marked=${marked} .sketch=${sketch}>
  </gesture-picture>`;
}

/** Its CSS `color`, `fill` and `stroke` are those of the lines, the hand and the mark. */
class Picture extends HTMLElement {
  /** @type {[number, number] | null} */
  marked = null;
  /** @type {Sketch} */
  #sketch = [];
  #canvas = document.createElement("canvas");
  #painted = -1;

  /** @param {Sketch} sketch */
  set sketch(sketch) {
    if (sketch === this.#sketch) return;
    this.#sketch = sketch;
    if (inView.has(this)) this.paint(true);
  }

  connectedCallback() {
    this.replaceChildren(this.#canvas);
    watcher.observe(this);
  }

  disconnectedCallback() {
    watcher.unobserve(this);
    inView.delete(this);
  }

  paint(anew = false) {
    const sketch = this.#sketch;
    const moves = sketch.length > 1 && (sketch[0][3] || !this.hasAttribute("plain")) && !reducedMotion.matches;
    const share = moves ? ((performance.now() % LOOP_MS) / LOOP_MS - SETS_OFF) / (ARRIVES - SETS_OFF) : 1;
    const now = Math.round(Math.max(0, Math.min(share, 1)) * (sketch.length - 1));
    if (!inView.has(this) || !sketch.length || (now === this.#painted && !anew)) return;
    this.#painted = now;
    const { pen, width } = sheet(this.#canvas);
    if (sketch[0][3]) this.#paintHand(pen, width, now);
    else this.#paintStroke(pen, width, now);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} side
   * @param {number} now
   */
  #paintHand(pen, side, now) {
    const { color, fill, stroke } = getComputedStyle(this);
    const hands = drawnTogether(this.#sketch.map((point) => joints(point[3] ?? [])));
    const fit = fitter(hands.flat(), 0.82 * side, [side / 2, side / 2]);
    /** @param {number[][]} points of one hand, or of two */
    const draw = (points) => {
      for (let n = 0; n < points.length; n += JOINTS) drawHand(pen, points.slice(n, n + JOINTS).map(fit), color, fill);
    };
    pen.globalAlpha = 0.25;
    if (now) draw(hands[0]);
    pen.globalAlpha = 1;
    draw(hands[now]);
    const tips = hands.slice(0, now + 1).map((hand) => fit(hand[INDEX_TIP]));
    if (now) polyline(pen, tips, stroke, Math.max(0.02 * side, 1.5));
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} side
   * @param {number} now
   */
  #paintStroke(pen, side, now) {
    const [{ color, fill, stroke }, plain] = [getComputedStyle(this), this.hasAttribute("plain")];
    const places = this.#sketch.map(([, x, y]) => [x, y]);
    const trail = places.map(
      plain
        ? fitter(places, 0.74 * side, [side / 2, side / 2])
        : fitter(places, 0.56 * side, [0.45 * side, 0.34 * side]),
    );
    const width = Math.max(0.028 * side, 2);
    pen.globalAlpha = 0.35;
    polyline(pen, trail, color, width);
    pen.globalAlpha = 1;
    polyline(pen, trail.slice(0, now + 1), color, width);
    if (this.marked) polyline(pen, partOf(trail, this.marked), stroke, 2 * width);
    polyline(pen, trail.slice(0, 1), color, 2.8 * width);
    const tip = [...trail[now], 0];
    const hand = joints(POINTING).map((joint) => joint.map((value, axis) => tip[axis] + PALM * side * value));
    if (!plain) drawHand(pen, hand, color, fill);
  }
}
customElements.define("gesture-picture", Picture);

/**
 * Shortens a long way that the hand goes, so that its fingers stay large enough to see.
 * @param {number[][][]} hands the joints at each moment
 */
function drawnTogether(hands) {
  /** @param {number[][]} points */
  const extent = (points) =>
    Math.max(
      ...[0, 1].map((axis) => Math.max(...points.map((p) => p[axis])) - Math.min(...points.map((p) => p[axis]))),
    );
  const centres = hands.map((hand) => [0, 1, 2].map((axis) => hand.reduce((sum, p) => sum + p[axis], 0) / hand.length));
  const excess = 1 - Math.min((MOST_TRAVEL * Math.max(...hands.map(extent))) / (extent(centres) + 1e-6), 1);
  return hands.map((hand, n) => hand.map((joint) => joint.map((value, axis) => value - excess * centres[n][axis])));
}

/**
 * A function that moves and scales points, so that these fill a square round a centre.
 * @param {number[][]} points
 * @param {number} side
 * @param {number[]} centre
 */
function fitter(points, side, centre) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const scale = side / Math.max(right - left, bottom - top, 1e-3);
  return (/** @type {number[]} */ [x, y, z = 0]) => [
    centre[0] + (x - (left + right) / 2) * scale,
    centre[1] + (y - (top + bottom) / 2) * scale,
    z * scale,
  ];
}

/**
 * @param {number[][]} trail
 * @param {number[]} shares of its length
 */
function partOf(trail, [from, to]) {
  let length = 0;
  const travelled = trail.map(([x, y], n) => {
    length += n && Math.hypot(x - trail[n - 1][0], y - trail[n - 1][1]);
    return length;
  });
  return trail.filter((_, n) => from * length <= travelled[n] && travelled[n] <= to * length);
}
