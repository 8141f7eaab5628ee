import { polyline, prepareCanvas } from "../lib/canvas.js";
import { bones } from "../lib/hand.js";
import { byHand, frameOf, handName, isSeen, landmarksOf, positionOf, timeOf } from "../lib/rows.js";

const TRAIL_S = 2.5;
const TRAIL_BANDS = 10; // of equal opacity; drawing each segment by itself costs far more
const GAP_S = 0.45; // points that are further apart in time aren't joined

/** Draws the hands and their fading trails over the picture. */
export class Overlay {
  /**
   * The trail's points. `t` is on the source's clock; `shown`, from which a point fades, is on the page's.
   * @type {{ t: number, x: number, y: number, hand: number, shown: number, spotted: boolean }[]}
   */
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

  /**
   * Adds a frame's hands to the trail, and highlights the part of it that has been spotted.
   * @param {Result} result
   */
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

  /**
   * Paints everything anew.
   * @returns {boolean} whether something is still fading
   */
  draw() {
    const { ctx, width, height } = prepareCanvas(this.#canvas);
    const now = performance.now() / 1000;
    ctx.globalAlpha = 0.65;
    if (this.#mask && this.#latest?.mask) ctx.drawImage(this.#mask, 0, 0, width, height);
    ctx.globalAlpha = 1;
    if (this.zone) drawZone(ctx, this.zone, width, height);
    if (this.guide) drawGuide(ctx, this.guide, height);
    ctx.scale(height, height);
    if (this.past.length) {
      drawPast(ctx, this.past);
      return false;
    }
    const runs = this.#runs(now);
    for (const { points, fade, spotted } of runs) {
      ctx.globalAlpha = spotted ? Math.min(2 * fade, 1) : fade;
      polyline(ctx, points, spotted ? "#ffc857" : "#4fd1c5", spotted ? 0.016 : 0.004 + 0.009 * fade);
    }
    ctx.globalAlpha = 1;
    drawHands(ctx, this.#latest ? frameOf(this.#latest) : []);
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
   * Returns the trail in pieces that are each drawn in one style.
   * @param {number} now
   */
  #runs(now) {
    /** @type {{ points: number[][], fade: number, spotted: boolean }[]} */
    const runs = [];
    const trail = this.#trail.toSorted((a, b) => a.hand - b.hand);
    trail.forEach((point, index) => {
      const fade = Math.ceil((1 - (now - point.shown) / TRAIL_S) * TRAIL_BANDS) / TRAIL_BANDS;
      if (fade <= 0) return;
      const before = trail[index - 1];
      const run = runs.at(-1);
      const joined = before && before.hand === point.hand && Math.abs(point.t - before.t) < GAP_S;
      if (joined && run?.fade === fade && run.spotted === point.spotted) {
        run.points.push([point.x, point.y]);
      } else {
        const firstPoints = joined ? [before, point] : [point];
        runs.push({ points: firstPoints.map(({ x, y }) => [x, y]), fade, spotted: point.spotted });
      }
    });
    return runs;
  }
}

/**
 * Draws the hands of the rows' last frame, each with its path since its last gap.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Row[]} rows
 */
function drawPast(ctx, rows) {
  const now = timeOf(rows[rows.length - 1]);
  for (const hand of byHand(rows)) {
    if (timeOf(hand[hand.length - 1]) !== now) continue;
    const lastGap = hand.findLastIndex((row, n) => n > 0 && timeOf(row) - timeOf(hand[n - 1]) >= GAP_S);
    polyline(ctx, hand.slice(Math.max(lastGap, 0)).map(positionOf), "#4fd1c5", 0.01);
  }
  const lastFrame = rows.filter(([t]) => t === now);
  drawHands(ctx, lastFrame);
}

/**
 * Draws each hand's skeleton and tracked point. If there are several, each has its name at its wrist.
 * @param {CanvasRenderingContext2D} ctx in frame heights
 * @param {Row[]} frame
 */
function drawHands(ctx, frame) {
  const hands = frame.filter(isSeen);
  for (const row of hands) {
    const landmarks = landmarksOf(row);
    const position = positionOf(row);
    for (const bone of bones(landmarks)) polyline(ctx, bone, "#fffb", 0.005);
    polyline(ctx, [position], "#fff", 0.028);
    if (hands.length > 1) drawName(ctx, handName(row), landmarks ?? position); // landmarks begin with the wrist
  }
}

/**
 * @param {CanvasRenderingContext2D} ctx in frame heights
 * @param {string} name
 * @param {number[]} place
 */
function drawName(ctx, name, [x, y]) {
  ctx.save();
  ctx.translate(x, Math.min(y + 0.06, 0.98));
  ctx.scale(0.002, 0.002); // browsers don't draw fonts of less than a pixel
  Object.assign(ctx, {
    font: "600 22px system-ui",
    textAlign: "center",
    fillStyle: "#fff",
    strokeStyle: "#000a",
    lineWidth: 5,
  });
  ctx.strokeText(name, 0, 0);
  ctx.fillText(name, 0, 0);
  ctx.restore();
}

/**
 * Outlines the zone in which hands count, and dims what lies outside it.
 * @param {CanvasRenderingContext2D} ctx
 * @param {number[]} edges left, top, right and bottom, as shares
 * @param {number} width
 * @param {number} height
 */
function drawZone(ctx, [left, top, right, bottom], width, height) {
  ctx.beginPath();
  ctx.rect(left * width, top * height, (right - left) * width, (bottom - top) * height);
  Object.assign(ctx, { lineWidth: 2, strokeStyle: "#4fd1c5", fillStyle: "#0009" });
  ctx.stroke();
  ctx.rect(0, 0, width, height);
  ctx.fill("evenodd");
}

/**
 * Draws the box in which the methods that go by place want a stroke drawn.
 * @param {CanvasRenderingContext2D} ctx
 * @param {number[]} edges left, top, right and bottom, in frame heights
 * @param {number} height
 */
function drawGuide(ctx, edges, height) {
  const [left, top, right, bottom] = edges.map((edge) => edge * height);
  ctx.setLineDash([6, 6]);
  ctx.lineWidth = 2;
  ctx.strokeStyle = ctx.fillStyle = "#ffc857";
  ctx.strokeRect(left, top, right - left, bottom - top);
  ctx.setLineDash([]);
  ctx.font = "600 14px system-ui";
  ctx.textAlign = "center";
  ctx.fillText("Draw here, at this size", (left + right) / 2, Math.max(top - 8, 14));
}
