import { polyline, sheet } from "../lib/canvas.js";
import { bones } from "../lib/hand.js";
import { byHand, frameOf, handName, isSeen } from "../lib/rows.js";

const TRAIL_S = 2.5;
const TRAIL_BANDS = 10; // of equal opacity; drawing each segment by itself costs far more
const GAP_S = 0.45;

/** Draws the hands and their fading trails over the picture. */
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
  /** @type {number[] | null} Where hands count, in shares of the picture. */
  zone = null;
  #canvas;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
  }

  /** @param {Result} result */
  add(result) {
    const now = performance.now() / 1000;
    this.#latest = result;
    this.#decodeMask(result.mask);
    this.#trail = this.#trail.filter(({ shown }) => shown > now - TRAIL_S);
    for (const [t, x, y, , hand] of frameOf(result)) {
      if (x !== null && y !== null) this.#trail.push({ t, x, y, hand, shown: now, spotted: false });
    }
    for (const { start, end, hand, side } of result.lanes[0].detections) {
      const made = this.#trail.filter((point) => side === "both" || point.hand === hand);
      for (const point of made.filter(({ t }) => start <= t && t <= end)) {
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
    if (this.zone) drawZone(pen, this.zone, width, height);
    if (this.guide) drawGuide(pen, this.guide, height);
    pen.scale(height, height);
    if (this.past.length) return drawPast(pen, this.past);
    const runs = this.#runs(now);
    for (const { points, fade, spotted } of runs) {
      pen.globalAlpha = spotted ? Math.min(2 * fade, 1) : fade;
      polyline(pen, points, spotted ? "#ffc857" : "#4fd1c5", spotted ? 0.016 : 0.004 + 0.009 * fade);
    }
    pen.globalAlpha = 1;
    drawHands(pen, this.#latest ? frameOf(this.#latest) : []);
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
    const trail = this.#trail.toSorted((a, b) => a.hand - b.hand);
    trail.forEach((point, index) => {
      const fade = Math.ceil((1 - (now - point.shown) / TRAIL_S) * TRAIL_BANDS) / TRAIL_BANDS;
      if (fade <= 0) return;
      const [before, run] = [trail[index - 1], runs.at(-1)];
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
  const now = rows[rows.length - 1][0];
  for (const hand of byHand(rows).filter((hand) => hand[hand.length - 1][0] === now)) {
    const lastGap = hand.findLastIndex(([t], n) => n > 0 && t - hand[n - 1][0] >= GAP_S);
    polyline(
      pen,
      hand.slice(Math.max(lastGap, 0)).map(([, x, y]) => [Number(x), Number(y)]),
      "#4fd1c5",
      0.01,
    );
  }
  drawHands(
    pen,
    rows.filter(([t]) => t === now),
  );
  return false;
}

/**
 * Of several, each has its name at its wrist.
 * @param {CanvasRenderingContext2D} pen in frame heights
 * @param {Row[]} frame
 */
function drawHands(pen, frame) {
  const hands = frame.filter(isSeen);
  for (const row of hands) {
    const [, x, y, , , landmarks] = row;
    for (const bone of bones(landmarks)) polyline(pen, bone, "#fffb", 0.005);
    polyline(pen, [[Number(x), Number(y)]], "#fff", 0.028);
    if (hands.length > 1) drawName(pen, handName(row), landmarks ?? [Number(x), Number(y)]);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen in frame heights
 * @param {string} name
 * @param {number[]} place
 */
function drawName(pen, name, [x, y]) {
  pen.save();
  pen.translate(x, Math.min(y + 0.06, 0.98));
  pen.scale(0.002, 0.002); // browsers don't draw fonts of less than a pixel
  Object.assign(pen, {
    font: "600 22px system-ui",
    textAlign: "center",
    fillStyle: "#fff",
    strokeStyle: "#000a",
    lineWidth: 5,
  });
  pen.strokeText(name, 0, 0);
  pen.fillText(name, 0, 0);
  pen.restore();
}

/**
 * Dims what lies outside it.
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} edges left, top, right and bottom, as shares
 * @param {number} width
 * @param {number} height
 */
function drawZone(pen, [left, top, right, bottom], width, height) {
  pen.beginPath();
  pen.rect(left * width, top * height, (right - left) * width, (bottom - top) * height);
  Object.assign(pen, { lineWidth: 2, strokeStyle: "#4fd1c5", fillStyle: "#0009" });
  pen.stroke();
  pen.rect(0, 0, width, height);
  pen.fill("evenodd");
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
