import { darkTheme, polyline, sheet } from "../lib/canvas.js";
import { html } from "../lib/lit.js";

export const WINDOW_S = 8;
// Okabe and Ito's, which most colour-blind people tell apart too. After six they come again, dotted.
const HUES = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
export const MOST_TRACES = 2 * HUES.length;
const JOINED_S = 0.25; // values further apart than this aren't joined by a line

export const colourOf = (/** @type {number} */ trace) => HUES[trace % HUES.length];
const dashesOf = (/** @type {number} */ trace) => (trace < HUES.length ? [] : [2, 2.5]);

/** @param {number} trace */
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
  const { pen, width, height } = sheet(canvas);
  if (!views.length) return;
  const ink = darkTheme.matches ? "#e6edef" : "#172125";
  const base = (/** @type {View} */ view) => (level ? view.threshold : 0);
  const thresholds = views.map((view) => view.threshold - base(view));
  const [low, high] = [
    Math.min(...thresholds) + legend.trace_range[0],
    Math.max(...thresholds) + legend.trace_range[1],
  ];
  const x = (/** @type {number} */ t) => width * (1 + (t - now) / WINDOW_S);
  const y = (/** @type {number} */ value) => (height * (high - value)) / (high - low);

  pen.font = "600 13px system-ui";
  pen.textAlign = "center";
  const taken = Array(3).fill(-Infinity); // how far each line of names reaches
  for (const { gesture, start, end, at } of views.flatMap((view) => view.detections)) {
    pen.fillStyle = "#ffc85740";
    pen.fillRect(x(start), 0, x(end) - x(start), height);
    pen.fillStyle = ink;
    const [middle, half] = [x((start + end) / 2), pen.measureText(gesture).width / 2];
    const line = Math.max(
      taken.findIndex((reach) => reach < middle - half),
      0,
    );
    taken[line] = middle + half;
    pen.fillText(gesture, middle, 22 + 14 * line);
    pen.fillText("▾", x(at), 9);
  }
  /** @type {{ name: string, x: number, y: number }[]} Where each trace is furthest past the threshold. */
  const peaks = [];
  const sign = legend.fires_above ? 1 : -1;
  views[views.length - 1].traces.forEach((_, trace) => {
    pen.beginPath();
    let [last, best] = [-Infinity, 0];
    for (const view of views) {
      const value = view.traces[trace];
      if (typeof value !== "number") continue;
      const point = { x: x(view.t), y: y(value - base(view)) };
      if (view.t - last > JOINED_S) pen.moveTo(point.x - 0.5, point.y);
      pen.lineTo(point.x, point.y);
      last = view.t;
      if (sign * (value - view.threshold) <= best || point.x < 0) continue;
      best = sign * (value - view.threshold);
      peaks[trace] = { name: names[trace] ?? "", ...point };
    }
    pen.strokeStyle = colourOf(styles?.[trace] ?? trace);
    pen.setLineDash(dashesOf(styles?.[trace] ?? trace));
    pen.lineWidth = 1.8;
    pen.stroke();
  });
  pen.font = "11px system-ui";
  pen.fillStyle = ink;
  for (const peak of peaks.filter(Boolean)) pen.fillText(peak.name, peak.x, Math.max(peak.y - 5, 10));
  pen.setLineDash([5, 4]);
  const line = views.map((view, n) => [x(view.t), y(thresholds[n])]);
  polyline(pen, line, ink, 1.2);
  pen.setLineDash([]);
  pen.textAlign = "left";
  pen.fillText(high.toPrecision(3), 3, 11);
  pen.fillText(low.toPrecision(3), 3, height - 3);
}
