import { attempt, darkTheme, find, painter, sentence, submits } from "../../lib/dom.js";
import { Feedback } from "../../widgets/feedback.js";
import { GestureList } from "../../widgets/gestures.js";
import { logDetections } from "../../widgets/log.js";
import { openPage } from "../../widgets/page.js";
import { SetupControls } from "../../widgets/setup.js";
import { drawTable } from "../../widgets/table.js";
import { Teacher } from "../../widgets/teacher.js";
import { drawTraces, WINDOW_S } from "../../widgets/trace.js";
import { TrackingChoice } from "../../widgets/tracking.js";

const COLUMNS_SHOWN = 120;

const { link, stage, chooser, arming } = openPage("basics");
const setup = new SetupControls(chooser, new TrackingChoice(stage));
const teacher = new Teacher({ element: find("#teach", HTMLElement), link, stage, chooser });
const gestures = new GestureList(find("#gestures", HTMLElement));
new Feedback({ element: find("#feedback", HTMLElement), link, stage, chooser });
arming.fireFrom(stage);
const thinking = find("#thinking", HTMLElement);

/** @type {Column[]} */
let columns = [];
/** @type {View[]} */
let views = [];
/** @type {Legend | undefined} */
let legend;
const repaint = painter(() => {
  if (!legend) return;
  drawTraces(find("#trace", HTMLCanvasElement), views, legend, views.at(-1)?.t ?? 0, false);
  const edges = Array.from({ length: columns.length + 1 }, (_, n) => COLUMNS_SHOWN - columns.length + n);
  drawTable(find("#table", HTMLCanvasElement), columns, edges, COLUMNS_SHOWN, legend.shades);
});
darkTheme.addEventListener("change", repaint);

setup.changed.listen(
  attempt(async () => {
    const { lanes } = await link.call("open", setup.opening);
    if (!lanes) return;
    [legend, views] = [lanes[0].legend, []];
    stage.showLegend(legend);
  }),
);
chooser.loaded.listen(() => gestures.show(chooser.current.gestures));
stage.switched.listen(() => gestures.advance([]));
link.results.listen(({ lanes: [view] }) => {
  const { t, progress, leader, detections, waiting, dropped, near_miss } = view;
  views = [...views.filter((old) => t - WINDOW_S < old.t && old.t <= t), view];
  repaint();
  gestures.advance(progress);
  if (leader) {
    find("#leader", HTMLElement).textContent = `of ${leader.gesture}`;
    columns = [...(leader.fresh ? [] : columns), ...leader.columns].slice(-COLUMNS_SHOWN);
  }
  if (teacher.busy) return;
  logDetections(find("#log", HTMLElement), detections);
  const [candidate] = [...dropped, ...waiting];
  const reason = detections.length ? "" : near_miss || (candidate && `“${candidate.gesture}” ${candidate.reason}`);
  if (reason !== undefined) thinking.textContent = sentence(reason);
});

find("#new-vocabulary", HTMLFormElement).onsubmit = submits(async (typed, form) => {
  await chooser.create(String(typed.get("title")), typed.has("copy"));
  form.reset();
});
