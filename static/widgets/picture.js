import { polyline, prepareCanvas } from "../lib/canvas.js";
import { drawHand, INDEX_TIP, JOINTS, joints, POINTING } from "../lib/hand.js";
import { html } from "../lib/lit.js";
import { boundsOf, clamp, extentOf } from "../lib/numbers.js";
import { darkTheme } from "../lib/theme.js";
import { showsHand } from "./sketch.js";

const MOST_TRAVEL = 0.5; // how far a hand may move in its picture, as a share of its own size
const LOOP_MS = 2600;
const SETS_OFF = 0.15; // the share of the loop at which the motion starts
const ARRIVES = 0.7; // the share of the loop at which it ends
const STEP_MS = 80; // each costs a repaint that the camera's frames compete with
const PALM = 0.17; // of the hand that draws a stroke, as a share of the picture's side

const reducedMotion = matchMedia("(prefers-reduced-motion)");
/** @type {Set<Picture>} The pictures that are on screen or near it. Only these are painted. */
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
  if (document.hidden) return;
  for (const picture of inView) picture.paint();
}, STEP_MS);
darkTheme.addEventListener("change", paintAnew);
addEventListener("resize", paintAnew);

function paintAnew() {
  for (const picture of inView) picture.paint(true);
}

/**
 * Returns an animated picture of a gesture: a small hand, with its trail if it is a stroke.
 * @param {Sketch} sketch
 * @param {string} label
 * @param {{ plain?: boolean, marked?: [number, number] | null }} [manner] a plain stroke is only its trail, of which
 *   the part between two shares of its length may be marked
 */
export function picture(sketch, label, { plain = false, marked = null } = {}) {
  return html`<gesture-picture role="img" aria-label=${label} ?plain=${plain} .marked=${marked} .sketch=${sketch}>
  </gesture-picture>`;
}

/** The element behind `picture`. Its CSS `color`, `fill` and `stroke` are those of the lines, the hand and the mark. */
class Picture extends HTMLElement {
  /** @type {[number, number] | null} */
  marked = null;
  /** @type {Sketch} */
  #sketch = [];
  #canvas = document.createElement("canvas");
  /** The index of the sketch's point that was painted last. */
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

  /** Paints the current moment of the loop, unless that is on the canvas already and `anew` is false. */
  paint(anew = false) {
    const sketch = this.#sketch;
    if (!inView.has(this) || !sketch.length) return;
    const now = Math.round(this.#progress() * (sketch.length - 1));
    if (now === this.#painted && !anew) return;
    this.#painted = now;
    const { ctx, width } = prepareCanvas(this.#canvas);
    if (showsHand(sketch)) this.#paintHand(ctx, width, now);
    else this.#paintStroke(ctx, width, now);
  }

  /** Returns how far the motion has got, from 0 to 1. A picture that doesn't move shows its end. */
  #progress() {
    const isPlainStroke = this.hasAttribute("plain") && !showsHand(this.#sketch);
    if (isPlainStroke || reducedMotion.matches) return 1;
    const shareOfLoop = (performance.now() % LOOP_MS) / LOOP_MS;
    return clamp((shareOfLoop - SETS_OFF) / (ARRIVES - SETS_OFF), 0, 1);
  }

  /**
   * Paints the hand at the sketch's point `now`, over a faint one at its start, with the fingertip's path so far.
   * @param {CanvasRenderingContext2D} ctx
   * @param {number} side
   * @param {number} now
   */
  #paintHand(ctx, side, now) {
    const { color, fill, stroke } = getComputedStyle(this);
    const hands = withShortTravel(this.#sketch.map(([, , , landmarks]) => joints(landmarks ?? [])));
    const fit = fitter(hands.flat(), 0.82 * side, [side / 2, side / 2]);
    /** @param {number[][]} points of one hand, or of two */
    const draw = (points) => {
      for (let n = 0; n < points.length; n += JOINTS) drawHand(ctx, points.slice(n, n + JOINTS).map(fit), color, fill);
    };
    ctx.globalAlpha = 0.25;
    if (now) draw(hands[0]);
    ctx.globalAlpha = 1;
    draw(hands[now]);
    const tips = hands.slice(0, now + 1).map((hand) => fit(hand[INDEX_TIP]));
    if (now) polyline(ctx, tips, stroke, Math.max(0.02 * side, 1.5));
  }

  /**
   * Paints the whole stroke faintly, and strongly up to its point `now`, where a pointing hand draws it.
   * @param {CanvasRenderingContext2D} ctx
   * @param {number} side
   * @param {number} now
   */
  #paintStroke(ctx, side, now) {
    const { color, fill, stroke } = getComputedStyle(this);
    const plain = this.hasAttribute("plain");
    const places = this.#sketch.map(([, x, y]) => [x, y]);
    const fit = plain
      ? fitter(places, 0.74 * side, [side / 2, side / 2])
      : fitter(places, 0.56 * side, [0.45 * side, 0.34 * side]); // which leaves room for the hand below
    const trail = places.map(fit);
    const width = Math.max(0.028 * side, 2);
    ctx.globalAlpha = 0.35;
    polyline(ctx, trail, color, width);
    ctx.globalAlpha = 1;
    polyline(ctx, trail.slice(0, now + 1), color, width);
    if (this.marked) polyline(ctx, partOf(trail, this.marked), stroke, 2 * width);
    polyline(ctx, trail.slice(0, 1), color, 2.8 * width);
    const tip = [...trail[now], 0];
    const hand = joints(POINTING).map((joint) => joint.map((value, axis) => tip[axis] + PALM * side * value));
    if (!plain) drawHand(ctx, hand, color, fill);
  }
}
customElements.define("gesture-picture", Picture);

/**
 * Shortens a long way that the hand goes, so that its fingers stay large enough to see.
 * @param {number[][][]} hands the joints at each moment
 */
function withShortTravel(hands) {
  const centres = hands.map(centreOf);
  const allowedTravel = MOST_TRAVEL * Math.max(...hands.map(extentOf));
  const travel = extentOf(centres) + 1e-6;
  const excess = 1 - Math.min(allowedTravel / travel, 1);
  return hands.map((hand, n) => hand.map((joint) => joint.map((value, axis) => value - excess * centres[n][axis])));
}

/**
 * Returns the mean x, y and z of some points.
 * @param {number[][]} points
 */
function centreOf(points) {
  return [0, 1, 2].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
}

/**
 * Returns a function that moves and scales any point, such that the given ones fill a square round a centre.
 * @param {number[][]} points
 * @param {number} side
 * @param {number[]} centre
 */
function fitter(points, side, [centreX, centreY]) {
  const { left, right, top, bottom } = boundsOf(points);
  const scale = side / Math.max(right - left, bottom - top, 1e-3);
  return (/** @type {number[]} */ [x, y, z = 0]) => [
    centreX + (x - (left + right) / 2) * scale,
    centreY + (y - (top + bottom) / 2) * scale,
    z * scale,
  ];
}

/**
 * Returns the points of a trail that lie between two shares of its length.
 * @param {number[][]} trail
 * @param {number[]} shares of its length
 */
function partOf(trail, [from, to]) {
  let length = 0;
  const travelled = trail.map(([x, y], n) => {
    if (n > 0) {
      const [lastX, lastY] = trail[n - 1];
      length += Math.hypot(x - lastX, y - lastY);
    }
    return length;
  });
  return trail.filter((_, n) => from * length <= travelled[n] && travelled[n] <= to * length);
}
