import { html } from "../../lib/lit.js";
import { log } from "../../shell/log.js";
import { sensitivity } from "../../shell/settings.js";
import { teacher } from "../../shell/teacher.js";
import * as bars from "./bars.js";
import * as charts from "./charts.js";
import * as motions from "./motions.js";
import * as steps from "./steps.js";

/** @type {Page} */
export const live = {
  title: "Live",
  starter: "basics",
  firesActions: true,
  openOptions: () => ({ motions: true }),
  onOpened: ([{ legend }]) => charts.open(legend),
  onResult(result) {
    for (const part of [bars, charts, motions, steps]) part.onResult(result);
  },
  afterDraw: charts.repaint,
  over: steps.view,
  beside: motions.view,
  view: () => html`<section class="card">
      <div class="row"><h2 class="grow">Gestures</h2>${sensitivity()}</div>
      ${bars.view()} ${steps.asksForName() ? "" : teacher.form()}
      <p class="quiet" role="status" aria-label="Taught">${teacher.verdict}</p>
    </section>
    <section class="card">
      <div class="row"><h2>Detections</h2><p class="quiet grow thinking">${charts.explanation}</p></div>
      ${log()}
    </section>
    ${charts.view()}`,
};
