// The leading gesture's DP table, every gesture's trace, and why the last motion didn't fire.

import { darkTheme, painter } from "../../lib/canvas.js";
import { html } from "../../lib/lit.js";
import { redraw } from "../../lib/state.js";
import { sentence } from "../../lib/words.js";
import { pin } from "../../shell/pin.js";
import { teacher } from "../../shell/teacher.js";
import { drawTable } from "../../widgets/table.js";
import { drawTraces, WINDOW_S } from "../../widgets/trace.js";
import { traceOf } from "./bars.js";

const COLUMNS_SHOWN = 120;

/** @type {Column[]} */
let columns = [];
/** @type {View[]} */
let views = [];
/** @type {Legend | undefined} */
let legend;
let leading = "";
export let thinking = "";

/** @param {Legend} opened */
export function open(opened) {
  [legend, views, columns, leading, thinking] = [opened, [], [], "", ""];
}

/** @param {Result} result */
export function hear({ lanes: [view] }) {
  const { t, leader, detections, waiting, dropped, near_miss } = view;
  const before = [leading, thinking];
  views = [...views.filter((old) => t - WINDOW_S < old.t && old.t <= t), view];
  if (leader) columns = [...(leader.fresh ? [] : columns), ...leader.columns].slice(-COLUMNS_SHOWN);
  if (leader) leading = columns.length ? leader.gesture : "";
  const [candidate] = [...dropped, ...waiting];
  if (detections.length || teacher.busy) thinking = "";
  else if (near_miss || candidate) thinking = sentence(near_miss || `“${candidate.gesture}” ${candidate.reason}`);
  if (leading !== before[0] || thinking !== before[1]) redraw();
  repaint();
}

export const repaint = painter(() => {
  const [table, trace] = document.querySelectorAll(".charts canvas");
  if (!legend || !(table instanceof HTMLCanvasElement && trace instanceof HTMLCanvasElement)) return;
  drawTraces(trace, views, legend, views.at(-1)?.t ?? 0, { names: [], styles: legend.traced.map(traceOf) });
  const edges = Array.from({ length: columns.length + 1 }, (_, n) => COLUMNS_SHOWN - columns.length + n);
  drawTable(table, columns, edges, COLUMNS_SHOWN, legend.shades);
});
darkTheme.addEventListener("change", repaint);
addEventListener("resize", repaint);

export function view() {
  return html`<section class="card charts">
    <h2>DP table <span class="quiet">${leading ? `how well each part of ${leading} (upwards) fits your motion` : "fills as your hand moves"}</span></h2>
    <canvas id="table" class="table" role="img" aria-label="The DP table of the leading gesture"
      title="Strong colour is a good match, blank cells are pruned, and the line is the best path."></canvas>
    <h2>Likelihood traces <span class="quiet">how likely each gesture is; it fires past the dashes</span></h2>
    <canvas id="trace" class="table" role="img" aria-label="Each gesture's trace, over the last eight seconds"></canvas>
    ${pin.view()}
  </section>`;
}
