import { attempt, darkTheme, find, painter, sentence, submits } from "../../lib/dom.js";
import { Feedback } from "../../widgets/feedback.js";
import { GestureList } from "../../widgets/gestures.js";
import { logDetections } from "../../widgets/log.js";
import { openPage } from "../../widgets/page.js";
import { SetupControls } from "../../widgets/setup.js";
import { drawTable } from "../../widgets/table.js";
import { Teacher } from "../../widgets/teacher.js";
import { TrackingChoice } from "../../widgets/tracking.js";

const COLUMNS_SHOWN = 120;

const { link, stage, chooser, arming } = openPage("digits");
const setup = new SetupControls(chooser, new TrackingChoice(stage));
const teacher = new Teacher({ element: find("#teach", HTMLElement), link, stage, chooser });
const gestures = new GestureList(find("#gestures", HTMLElement));
new Feedback({ element: find("#feedback", HTMLElement), link, stage, chooser });
arming.fireFrom(stage);
const thinking = find("#thinking", HTMLElement);

/** @type {Column[]} */
let columns = [];
/** @type {Legend["shades"]} */
let shades = [0, 1];
const repaintTable = painter(() => {
  const edges = Array.from({ length: columns.length + 1 }, (_, n) => COLUMNS_SHOWN - columns.length + n);
  drawTable(find("#table", HTMLCanvasElement), columns, edges, COLUMNS_SHOWN, shades);
});
darkTheme.addEventListener("change", repaintTable);

setup.changed.listen(
  attempt(async () => {
    const { lanes } = await link.call("open", setup.opening);
    if (!lanes) return;
    shades = lanes[0].legend.shades;
    stage.showGuide(lanes[0].legend.guide);
  }),
);
chooser.loaded.listen(() => gestures.show(chooser.current.gestures));
stage.switched.listen(() => gestures.advance([]));
link.results.listen(({ lanes: [{ progress, leader, detections, near_miss }] }) => {
  gestures.advance(progress);
  if (leader) {
    find("#leader", HTMLElement).textContent = `of ${leader.gesture}`;
    columns = [...(leader.fresh ? [] : columns), ...leader.columns].slice(-COLUMNS_SHOWN);
    repaintTable();
  }
  if (teacher.busy) return;
  logDetections(find("#log", HTMLElement), detections);
  if (near_miss || detections.length) thinking.textContent = sentence(near_miss);
});

find("#new-vocabulary", HTMLFormElement).onsubmit = submits(async (typed, form) => {
  await chooser.create(String(typed.get("title")), typed.has("copy"));
  form.reset();
});
