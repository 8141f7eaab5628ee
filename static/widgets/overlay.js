import { polyline, sheet } from "../lib/canvas.js";
import { bones } from "../lib/hand.js";

const TRAIL_S = 2.5;
const TRAIL_BANDS = 10; // of equal opacity; drawing each segment by itself costs far more
const GAP_S = 0.45;

/** Draws the hand and its fading trail over the picture. */
export class Overlay {
  /** @type {{ t: number, x: number, y: number, hand: number, shown: number, spotted: boolean }[]} */
  #trail = [];
  /** @type {Result | undefined} */
  #latest;
  /** @type {ImageBitmap | undefined} */
  #mask;
  /** @type {Legend["guide"]} Where gestures must be drawn, for methods that go by place. */
  guide = null;
  /** @type {Row[]} The last moments of a recording, to show in place of the live hand. */
  past = [];
  #canvas;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
  }

  /** @param {Result} result */
  add(result) {
    const [t, x, y, , hand] = result.sample;
    const now = performance.now() / 1000;
    this.#latest = result;
    this.#decodeMask(result.mask);
    this.#trail = this.#trail.filter(({ shown }) => shown > now - TRAIL_S);
    if (x !== null && y !== null) this.#trail.push({ t, x, y, hand, shown: now, spotted: false });
    for (const { start, end } of result.lanes[0].detections) {
      for (const point of this.#trail.filter(({ t }) => start <= t && t <= end)) {
        Object.assign(point, { spotted: true, shown: now - TRAIL_S / 2 });
      }
    }
  }

  clear() {
    this.#trail = [];
    this.#latest = undefined;
  }

  /** @returns {boolean} whether something is still fading */
  draw() {
    const { pen, width, height } = sheet(this.#canvas);
    const now = performance.now() / 1000;
    pen.globalAlpha = 0.65;
    if (this.#mask && this.#latest?.mask) pen.drawImage(this.#mask, 0, 0, width, height);
    pen.globalAlpha = 1;
    if (this.guide) drawGuide(pen, this.guide, height);
    pen.scale(height, height);
    if (this.past.length) return drawPast(pen, this.past);
    for (const bone of bones(this.#latest?.sample[5])) polyline(pen, bone, "#fffb", 0.005);
    const runs = this.#runs(now);
    for (const { points, fade, spotted } of runs) {
      pen.globalAlpha = spotted ? Math.min(2 * fade, 1) : fade;
      polyline(pen, points, spotted ? "#ffc857" : "#4fd1c5", spotted ? 0.016 : 0.004 + 0.009 * fade);
    }
    const [, x, y] = this.#latest?.sample ?? [];
    pen.globalAlpha = 1;
    if (typeof x === "number" && typeof y === "number") polyline(pen, [[x, y]], "#fff", 0.028);
    return runs.length > 0;
  }

  /** @param {string} [png] in base 64 */
  async #decodeMask(png) {
    if (!png) return;
    const mask = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
    this.#mask?.close();
    this.#mask = mask;
  }

  /**
   * The trail in pieces that are each drawn in one style.
   * @param {number} now
   */
  #runs(now) {
    /** @type {{ points: number[][], fade: number, spotted: boolean }[]} */
    const runs = [];
    this.#trail.forEach((point, index) => {
      const fade = Math.ceil((1 - (now - point.shown) / TRAIL_S) * TRAIL_BANDS) / TRAIL_BANDS;
      if (fade <= 0) return;
      const [before, run] = [this.#trail[index - 1], runs.at(-1)];
      const joined = before && before.hand === point.hand && Math.abs(point.t - before.t) < GAP_S;
      if (joined && run?.fade === fade && run.spotted === point.spotted) run.points.push([point.x, point.y]);
      else
        runs.push({
          points: (joined ? [before, point] : [point]).map(({ x, y }) => [x, y]),
          fade,
          spotted: point.spotted,
        });
    });
    return runs;
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Row[]} rows
 */
function drawPast(pen, rows) {
  const last = rows[rows.length - 1];
  const unbroken = rows.slice(rows.findLastIndex(([, x, , , hand]) => x === null || hand !== last[4]) + 1);
  const trail = unbroken.map(([, x, y]) => [Number(x), Number(y)]);
  for (const bone of bones(last[5])) polyline(pen, bone, "#fffb", 0.005);
  polyline(pen, trail, "#4fd1c5", 0.01);
  polyline(pen, trail.slice(-1), "#fff", 0.028);
  return false;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} edges left, top, right and bottom, in frame heights
 * @param {number} height
 */
function drawGuide(pen, edges, height) {
  const [left, top, right, bottom] = edges.map((edge) => edge * height);
  pen.setLineDash([6, 6]);
  pen.lineWidth = 2;
  pen.strokeStyle = pen.fillStyle = "#ffc857";
  pen.strokeRect(left, top, right - left, bottom - top);
  pen.setLineDash([]);
  pen.font = "600 14px system-ui";
  pen.textAlign = "center";
  pen.fillText("Draw here, at this size", (left + right) / 2, Math.max(top - 8, 14));
}
