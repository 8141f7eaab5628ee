import { polyline, prepareCanvas } from "../lib/canvas.js";
import { html } from "../lib/lit.js";
import { darkTheme } from "../lib/theme.js";

export const WINDOW_S = 8; // how much of the past the traces and tables show
// Okabe and Ito's colours, which most colour-blind people tell apart too. After six they come again, dotted.
const HUES = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
export const MOST_TRACES = 2 * HUES.length;
const JOINED_S = 0.25; // values further apart than this aren't joined by a line

export const colourOf = (/** @type {number} */ trace) => HUES[trace % HUES.length];
const dashesOf = (/** @type {number} */ trace) => (trace < HUES.length ? [] : [2, 2.5]);

/**
 * Returns a short sample of a trace's line, to stand beside its gesture's name.
 * @param {number} trace
 */
export function swatch(trace) {
  return html`<svg class="swatch" viewBox="0 0 16 8" aria-hidden="true">
    <path d="M0 4H16" stroke=${colourOf(trace)} stroke-width="3" stroke-dasharray=${dashesOf(trace).join(" ")} /></svg>`;
}

/**
 * Draws each gesture's trace against the threshold, as in Lee and Kim's Figure 3, and marks the detections.
 * @param {HTMLCanvasElement} canvas
 * @param {View[]} views
 * @param {Legend} legend
 * @param {number} now
 * @param {object} options
 * @param {string[]} options.names the gesture of each trace
 * @param {number[]} [options.styles] the number of each one's colour and line
 * @param {boolean} [options.level] whether to take the threshold off, so that it is a level line
 */
export function drawTraces(canvas, views, legend, now, { names, styles, level }) {
  const { ctx, width, height } = prepareCanvas(canvas);
  if (!views.length) return;
  const ink = darkTheme.matches ? "#e6edef" : "#172125";
  const base = (/** @type {View} */ view) => (level ? view.threshold : 0);
  const thresholds = views.map((view) => view.threshold - base(view));
  const [below, above] = legend.trace_range; // what is shown, relative to the threshold
  const low = Math.min(...thresholds) + below;
  const high = Math.max(...thresholds) + above;
  const x = (/** @type {number} */ t) => width * (1 + (t - now) / WINDOW_S);
  const y = (/** @type {number} */ value) => (height * (high - value)) / (high - low);

  const detections = views.flatMap((view) => view.detections);
  drawDetections(ctx, detections, x, height, ink);
  /** @type {{ name: string, x: number, y: number }[]} Where each trace is furthest past the threshold. */
  const peaks = [];
  const sign = legend.fires_above ? 1 : -1;
  views[views.length - 1].traces.forEach((_, trace) => {
    ctx.beginPath();
    let lastTime = -Infinity;
    let bestMargin = 0;
    for (const view of views) {
      const value = view.traces[trace];
      if (typeof value !== "number") continue;
      const point = { x: x(view.t), y: y(value - base(view)) };
      if (view.t - lastTime > JOINED_S) ctx.moveTo(point.x - 0.5, point.y);
      ctx.lineTo(point.x, point.y);
      lastTime = view.t;
      const margin = sign * (value - view.threshold);
      if (margin <= bestMargin || point.x < 0) continue;
      bestMargin = margin;
      peaks[trace] = { name: names[trace] ?? "", ...point };
    }
    const style = styles?.[trace] ?? trace;
    ctx.strokeStyle = colourOf(style);
    ctx.setLineDash(dashesOf(style));
    ctx.lineWidth = 1.8;
    ctx.stroke();
  });
  ctx.font = "11px system-ui";
  ctx.fillStyle = ink;
  const named = new Set(detections.map(({ gesture }) => gesture)); // by their bands
  const unnamedPeaks = peaks.filter((peak) => peak && !named.has(peak.name));
  for (const peak of unnamedPeaks) ctx.fillText(peak.name, peak.x, Math.max(peak.y - 5, 10));
  ctx.setLineDash([5, 4]);
  const line = views.map((view, n) => [x(view.t), y(thresholds[n])]);
  polyline(ctx, line, ink, 1.2);
  ctx.setLineDash([]);
  ctx.textAlign = "left";
  ctx.fillText(high.toPrecision(3), 3, 11);
  ctx.fillText(low.toPrecision(3), 3, height - 3);
}

/**
 * Draws a band with its gesture's name for each detection, and a mark at the moment of its report.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Detection[]} detections
 * @param {(t: number) => number} x gives a time's place, in pixels
 * @param {number} height
 * @param {string} ink
 */
function drawDetections(ctx, detections, x, height, ink) {
  ctx.font = "600 13px system-ui";
  ctx.textAlign = "center";
  const lineEnds = Array(3).fill(-Infinity); // how far to the right each line of names reaches
  for (const { gesture, start, end, at } of detections) {
    ctx.fillStyle = "#ffc85740";
    ctx.fillRect(x(start), 0, x(end) - x(start), height);
    ctx.fillStyle = ink;
    const middle = x((start + end) / 2);
    const halfWidth = ctx.measureText(gesture).width / 2;
    const firstFree = lineEnds.findIndex((lineEnd) => lineEnd < middle - halfWidth);
    const line = Math.max(firstFree, 0);
    lineEnds[line] = middle + halfWidth;
    ctx.fillText(gesture, middle, 22 + 14 * line);
    ctx.fillText("▾", x(at), 9);
  }
}
