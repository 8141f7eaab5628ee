import { darkTheme, polyline, sheet } from "../lib/canvas.js";

export const WINDOW_S = 8;
export const COLOURS =
  "#1f77b4 #e8590c #2ca02c #d62728 #9467bd #a6761d #e377c2 #17becf #9a9b00 #6b7fd7 #b5446e #00a37a".split(" ");
const JOINED_S = 0.25; // values further apart than this aren't joined by a line

/**
 * Draws each gesture's trace against the threshold, as in Lee and Kim's Figure 3, and marks the detections.
 * @param {HTMLCanvasElement} canvas
 * @param {View[]} views
 * @param {Legend} legend
 * @param {number} now
 * @param {boolean} level whether to take the threshold off, so that it is a level line
 */
export function drawTraces(canvas, views, legend, now, level, colours = COLOURS) {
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
  views[views.length - 1].traces.forEach((_, table) => {
    pen.beginPath();
    let last = -Infinity;
    for (const view of views) {
      const value = view.traces[table];
      if (typeof value !== "number") continue;
      if (view.t - last > JOINED_S) pen.moveTo(x(view.t) - 0.5, y(value - base(view)));
      pen.lineTo(x(view.t), y(value - base(view)));
      last = view.t;
    }
    pen.strokeStyle = colours[table];
    pen.lineWidth = 1.6;
    pen.stroke();
  });
  pen.setLineDash([5, 4]);
  const line = views.map((view, n) => [x(view.t), y(thresholds[n])]);
  polyline(pen, line, ink, 1.2);
  pen.setLineDash([]);
  pen.font = "11px system-ui";
  pen.textAlign = "left";
  pen.fillStyle = ink;
  pen.fillText(high.toPrecision(3), 3, 11);
  pen.fillText(low.toPrecision(3), 3, height - 3);
}
