import { attempt, darkTheme, find, painter, sentence } from "../dom.js";
import { Link } from "../stream/link.js";
import { Chooser } from "../widgets/chooser.js";
import { GestureList } from "../widgets/gestures.js";
import { logDetections } from "../widgets/log.js";
import { Stage } from "../widgets/stage.js";
import { COLUMNS_SHOWN, drawTable } from "../widgets/table.js";
import { Teacher } from "../widgets/teacher.js";

const link = new Link();
const stage = new Stage(link);
const chooser = new Chooser(link, "digits");
const teacher = new Teacher({ element: find("#teach", HTMLElement), link, stage, chooser });
const gestures = new GestureList(find("#gestures", HTMLElement));
const sensitivity = find("#sensitivity", HTMLInputElement);
const point = find("#point", HTMLSelectElement);
const thinking = find("#thinking", HTMLElement);

/** @type {Column[]} */
let columns = [];
/** @type {[number, number]} */
let shades = [0, 1];
const repaintTable = painter(() => drawTable(find("#table", HTMLCanvasElement), columns, shades));
darkTheme.addEventListener("change", repaintTable);

const open = attempt(async () => {
  const answer = await link.call("open", {
    vocabulary: chooser.current.key,
    settings: { sensitivity: sensitivity.valueAsNumber },
    tracking: { point: point.value },
  });
  shades = answer.shades ?? shades;
});
sensitivity.addEventListener("change", open);
point.addEventListener("change", open);
chooser.loaded.listen(() => {
  gestures.show(chooser.current.gestures);
  open();
});

stage.switched.listen(() => gestures.advance([]));
link.results.listen((result) => {
  gestures.advance(result.progress);
  for (const table of result.tables) {
    find("#leader", HTMLElement).textContent = `of ${table.gesture}`;
    columns = [...(table.fresh ? [] : columns), ...table.columns].slice(-COLUMNS_SHOWN);
    repaintTable();
  }
  if (teacher.busy) return;
  logDetections(find("#log", HTMLElement), result.detections);
  if (result.near_miss || result.detections.length) thinking.textContent = sentence(result.near_miss);
});

const form = find("#new-vocabulary", HTMLFormElement);
form.addEventListener(
  "submit",
  attempt(async (event) => {
    event.preventDefault();
    await chooser.create(String(new FormData(form).get("title")), event.submitter?.matches("[name=copy]") ?? false);
    form.reset();
  }),
);
