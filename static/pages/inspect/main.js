import { api } from "../../lib/api.js";
import { attempt, darkTheme, find, latest, painter } from "../../lib/dom.js";
import { download, downloadTrack, picked, readTrack } from "../../lib/files.js";
import { html, render } from "../../vendor/lit-html/lit-html.js";
import { openPage } from "../../widgets/page.js";
import { TrackingChoice } from "../../widgets/tracking.js";
import { Lane } from "./lane.js";
import { Panel } from "./panel.js";
import { pictureOf } from "./picture.js";
import { Tape } from "./tape.js";

const FIRST_TABLES = 10;
const MOST_TABLES = 12;
const MOMENT_S = 3; // after a moment that the address names, where the tape is held

/** @type {Method[]} */
const methods = await api("GET", "/methods");
const { link, stage, chooser } = openPage("digits");
const tracking = new TrackingChoice(stage);
tracking.startFrom(chooser);
const tape = new Tape();
const compare = find("#compare", HTMLInputElement);
const time = find("#time", HTMLInputElement);
const recordings = find("#recording", HTMLSelectElement);
const lanes = [new Lane("shape"), new Lane("hmm")];
const shown = () => lanes.slice(0, compare.checked ? 2 : 1);
/** @type {string[]} The gestures whose tables are on screen. */
let watched = [];

/**
 * Sends a change to the live spotters, which answer with their recent past.
 * @param {string} event
 * @param {() => object} message
 */
function changer(event, message) {
  const send = latest(async () => {
    const answer = await link.call(event, message());
    for (const [n, reel] of (answer.lanes ?? []).entries()) lanes[n].restart(reel);
    const legends = (answer.lanes ?? []).map((/** @type {Schemas["Past"]} */ { legend }) => legend);
    stage.showLegend(legends.find((/** @type {Legend} */ { guide }) => guide) ?? legends.at(-1));
    repaint();
  });
  return attempt(() => {
    for (const lane of lanes) lane.outdate();
    return send();
  });
}
const choices = () => shown().map((lane) => lane.choice(watched));
const retune = changer("open", () => ({
  vocabulary: chooser.current.key,
  lanes: choices(),
  tracking: tracking.value,
  mask: tracking.showsMask,
}));
const rewatch = changer("watch", () => ({ tables: choices().map(({ tables }) => tables) }));

const elements = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".lane")]);
const panels = lanes.map((lane, n) => new Panel({ element: elements[n], lane, tape, methods, retune, rewatch }));

const replay = attempt(async (/** @type {Lane} */ lane) => {
  if (await lane.fetch(tape, chooser.current.key, watched)) repaint();
});
const repaint = painter(() => {
  shown().forEach((lane, n) => {
    panels[n].paint();
    if (!tape.live && chooser.current.key) replay(lane);
  });
  time.max = String(Math.max(tape.rows.length - 1, 0));
  time.valueAsNumber = tape.cursor ?? tape.rows.length;
  find("#clock", HTMLElement).textContent = tape.live ? "live" : `${tape.now.toFixed(2)} s`;
  find("#pause", HTMLElement).textContent = tape.playing ? "Pause" : "Resume";
});

function showWatched() {
  const names = chooser.current.gestures.map(({ name }) => name);
  /** @param {string} name */
  const toggle = (name) => {
    watched = names.filter((other) => watched.includes(other) !== (other === name));
    showWatched();
    rewatch();
  };
  const boxes = names.map(
    (name) => html`<label class="inline"><input type="checkbox" .checked=${watched.includes(name)}
      ?disabled=${watched.length >= MOST_TABLES && !watched.includes(name)} @change=${() => toggle(name)}>${name}</label>`,
  );
  render(html`<span class="quiet">Tables</span>${boxes}`, find("#watch", HTMLElement));
}

const listRecordings = attempt(async (chosen = recordings.value) => {
  /** @type {Recording[]} */
  const saved = await api("GET", "/recordings");
  const options = saved.map(({ name, id }) => new Option(name, String(id), false, String(id) === chosen));
  recordings.replaceChildren(new Option("Live: the last minute", ""), ...options);
});
const openRecording = attempt(async () => {
  if (recordings.value) tape.load((await api("GET", `/recordings/${recordings.value}`)).samples);
  else tape.goLive();
});

chooser.loaded.listen(() => {
  const names = chooser.current.gestures.map(({ name }) => name);
  if (!watched.length || watched.some((name) => !names.includes(name))) watched = names.slice(0, FIRST_TABLES);
  showWatched();
  retune();
});
link.changed.listen(() => listRecordings());
link.results.listen(({ sample, lanes: views }) => {
  for (const [n, view] of views.entries()) lanes[n].add(view);
  tape.add(sample);
});
stage.switched.listen(() => {
  if (!stage.source) return; // what a stopped camera saw can still be scrubbed through
  for (const lane of lanes) lane.forget();
  recordings.value = "";
  tape.restart();
});
tracking.changed.listen(retune);
tape.moved.listen(repaint);
darkTheme.addEventListener("change", repaint);
addEventListener("resize", repaint);

compare.onchange = () => {
  elements[1].hidden = !compare.checked;
  retune();
};
time.oninput = () => tape.hold(time.valueAsNumber);
recordings.onchange = openRecording;
find("#file", HTMLInputElement).onchange = picked(
  attempt(async ([file]) => tape.load(await readTrack(file, stage, link))),
);

/** @type {Record<string, () => unknown>} */
const buttons = {
  pause: () => (tape.playing ? tape.hold() : tape.resume()),
  back: () => tape.step(-1),
  forward: () => tape.step(1),
  "save-track": () => downloadTrack("track.csv", tape.rows),
  "save-picture": async () => download("tables.png", await pictureOf(find(".lanes", HTMLElement))),
  "save-recording": async () => {
    const { id } = await api("POST", "/recordings", { name: new Date().toLocaleString(), samples: tape.rows });
    await listRecordings(String(id));
    await openRecording();
  },
};
for (const [id, action] of Object.entries(buttons)) find(`#${id}`, HTMLElement).onclick = attempt(action);

const address = new URLSearchParams(location.search);
await listRecordings(address.get("recording") ?? "");
if (recordings.value) await openRecording();
if (recordings.value && address.has("t")) {
  tape.hold(tape.rows.findLastIndex(([t]) => t <= Number(address.get("t")) + MOMENT_S));
}
