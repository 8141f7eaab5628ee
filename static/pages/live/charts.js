// The leading gesture's DP table, every gesture's trace, and why the last motion didn't fire.

import { oncePerRepaint } from "../../lib/canvas.js";
import { html } from "../../lib/lit.js";
import { redraw } from "../../lib/state.js";
import { darkTheme } from "../../lib/theme.js";
import { sentence } from "../../lib/words.js";
import { pin } from "../../shell/pin.js";
import { teacher } from "../../shell/teacher.js";
import { drawTable } from "../../widgets/table.js";
import { drawTraces, WINDOW_S } from "../../widgets/trace.js";
import { traceOf } from "./bars.js";

/** @type {Column[]} */
let columns = [];
/** @type {Match[]} */
let matches = [];
/** @type {View[]} */
let views = [];
/** @type {Legend | undefined} */
let legend;
/** The gesture whose table is shown. */
let leading = "";
/** Why the last motion hasn't fired, in a sentence. */
export let explanation = "";

/**
 * Empties the charts, for a spotter that has just been opened.
 * @param {Legend} newLegend
 */
export function open(newLegend) {
  legend = newLegend;
  views = [];
  columns = [];
  matches = [];
  leading = "";
  explanation = "";
}

/**
 * Adds a frame to the charts, and drops what has scrolled out of them.
 * @param {Result} result
 */
export function onResult({ lanes: [view] }) {
  const { t, leader, detections, waiting, dropped, near_miss } = view;
  const before = { leading, explanation };
  views = [...views.filter((old) => t - WINDOW_S < old.t && old.t <= t), view];
  if (leader?.fresh) {
    columns = [];
    matches = [];
  }
  const isRecent = (/** @type {number} */ then) => t - WINDOW_S - 1 < then && then <= t;
  columns = [...columns, ...(leader?.columns ?? [])].filter((column) => isRecent(column.t));
  matches = [...matches, ...(leader?.matches ?? [])].filter(({ times }) => isRecent(times[times.length - 1]));
  if (leader) leading = columns.length ? leader.gesture : "";
  const [candidate] = [...dropped, ...waiting];
  if (detections.length || teacher.busy) explanation = "";
  else if (near_miss) explanation = sentence(near_miss);
  else if (candidate) explanation = sentence(`“${candidate.gesture}” ${candidate.reason}`);
  if (leading !== before.leading || explanation !== before.explanation) redraw();
  repaint();
}

export const repaint = oncePerRepaint(() => {
  const [table, trace] = document.querySelectorAll(".charts canvas");
  if (!legend || !(table instanceof HTMLCanvasElement && trace instanceof HTMLCanvasElement)) return;
  const now = views.at(-1) ?? { t: 0, threshold: 0 };
  drawTraces(trace, views, legend, now.t, { names: [], styles: legend.traced.map(traceOf) });
  drawTable(table, columns, matches, now, legend.shades);
});
darkTheme.addEventListener("change", repaint);
addEventListener("resize", repaint);

export function view() {
  return html`<section class="card charts">
    <h2>DP table <span class="quiet">${leading ? `a rising ridge is a match of ${leading}` : "fills as your hand moves"}</span></h2>
    <canvas id="table" class="table" role="img" aria-label="The DP table of the leading gesture"
      title="Strong colour is where your hand is like that part of the gesture. The line is the path of a match; it is dotted if that fell short."></canvas>
    <h2>Likelihood traces <span class="quiet">how likely each gesture is; it fires past the dashes</span></h2>
    <canvas id="trace" class="table" role="img" aria-label="Each gesture's trace, over the last eight seconds"></canvas>
    ${pin.view()}
  </section>`;
}
