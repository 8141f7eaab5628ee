import { api } from "../../lib/api.js";
import { oncePerRepaint } from "../../lib/canvas.js";
import { checkbox, fileButton, onChange, onClick, options } from "../../lib/controls.js";
import { find } from "../../lib/dom.js";
import { showingErrors } from "../../lib/errors.js";
import { download, downloadTrack } from "../../lib/files.js";
import { html } from "../../lib/lit.js";
import { frameOf } from "../../lib/rows.js";
import { ask, redraw, refresh } from "../../lib/state.js";
import { darkTheme } from "../../lib/theme.js";
import { chooser } from "../../shell/chooser.js";
import { pin } from "../../shell/pin.js";
import { chooseSampleVocabulary, SAMPLE } from "../../shell/sample.js";
import { stage } from "../../shell/stage.js";
import { Lane } from "./lane.js";
import { Panel } from "./panel.js";
import { pictureOf } from "./picture.js";
import { probe } from "./probe.js";
import { Tape } from "./tape.js";

const FIRST_TABLES = 10;
const MOST_TABLES = 12;
const TRAIL_S = 2; // of a recording's path, on the camera's picture
const MOMENT_S = 3; // the tape is held this long after a moment that the address names, so that its motion is in view

// The input is one of these, or else a recording's id.
const LIVE = "";
const FILE = "file";

const tape = new Tape();
const lanes = [new Lane("shape"), new Lane("hmm")];
const panels = ["First method", "Second method"].map((label, n) => new Panel(lanes[n], tape, label));
let compares = false; // both lanes are shown
let failed = false; // the last replay has failed; it is tried again only when the user does something
let working = false; // the tables that belong on screen are being worked out
let input = LIVE;
/** @type {string[]} The gestures whose tables are on screen. */
let watched = [];

/** Returns the lanes that are on screen. */
const shown = () => lanes.slice(0, compares ? 2 : 1);
const isStored = () => input !== LIVE && input !== FILE;

const replay = showingErrors(async (/** @type {Lane} */ lane) => {
  try {
    if (await lane.fetch(tape, chooser.current.key, watched)) repaint();
  } catch (error) {
    failed = true;
    tape.hold();
    throw error;
  }
});

/** Paints the moment at which the tape stands, and asks for the tables that are missing. */
const repaint = oncePerRepaint(() => {
  if (!panels[0].element.isConnected) return;
  shown().forEach((lane, n) => {
    panels[n].paint();
    if (!tape.live && chooser.loaded && !failed) replay(lane);
  });
  tape.waiting = !shown().every((lane) => lane.isReady(tape));
  working = tape.waiting && !stage.trouble && !failed;
  find("#working", HTMLElement).textContent = working ? "Working out the tables…" : "";
  stage.showPast(tape.live ? [] : tape.rows.filter(([t]) => tape.now - TRAIL_S < t && t <= tape.now));
  if (!tape.live && tape.rows.length) pin.offer(tape.rows.filter(([t]) => t === tape.now));
  const time = find("#time", HTMLInputElement);
  time.max = String(Math.max(tape.rows.length - 1, 0));
  time.valueAsNumber = tape.cursor ?? tape.rows.length;
  find("#clock", HTMLElement).textContent = tape.live ? "live" : `${tape.now.toFixed(2)} s`;
  find("#pause", HTMLElement).textContent = tape.playing ? "Pause" : "Resume";
});
tape.moved.listen(repaint);
for (const type of ["click", "input"]) addEventListener(type, () => (failed = false), { capture: true });
darkTheme.addEventListener("change", repaint);
addEventListener("resize", repaint);
stage.switched.listen(() => {
  if (!stage.source) return tape.end();
  for (const lane of lanes) lane.forget();
  input = LIVE;
  tape.restart();
});
stage.drawing.listen(() => openInput(LIVE));
chooser.switched.listen(() => (watched = []));

/**
 * Puts the live input or a recording on the tape.
 * @param {string} chosen
 */
async function openInput(chosen) {
  if (chosen === LIVE) {
    tape.goLive();
    if (!stage.source) tape.end();
  } else {
    const { samples } = await api("GET", `/recordings/${chosen}`);
    tape.load(samples);
  }
  if (chosen === SAMPLE) await chooseSampleVocabulary();
  if (chosen !== input) pin.forget();
  input = chosen;
  redraw();
}

/** Puts the recording that is on screen in the address, so that a reload opens that one and no other. */
function writeAddress() {
  const address = new URL(location.href);
  address.searchParams.delete("t");
  if (isStored()) address.searchParams.set("recording", input);
  else address.searchParams.delete("recording");
  if (address.href !== location.href) history.replaceState(null, "", address);
}

async function playSample() {
  await openInput(SAMPLE);
  tape.hold(0);
  tape.resume();
}

/** @param {File[]} files */
async function openFile([file]) {
  tape.load(await stage.readTrack(file));
  pin.forget();
  input = FILE;
}

/** Saves the tables as a picture. It waits for any that are being worked out, since they are blank until then. */
async function savePicture() {
  const tables = find(".lanes", HTMLElement);
  do {
    await new Promise(requestAnimationFrame);
    if (!tables.isConnected) return; // the user has left the page
  } while (working);
  download("tables.png", await pictureOf(tables));
}

async function keepAsRecording() {
  const rows = [...tape.rows];
  const { id } = await api("POST", "/recordings", { name: new Date().toLocaleString(), samples: rows });
  await refresh();
  tape.load(rows);
  input = String(id);
}

/** Returns the card on which the input is chosen and saved. */
function inputs() {
  const listed = ask("/recordings");
  /** @type {Recording[]} */
  const recordings = listed.value ?? [];
  const isGone = isStored() && input !== SAMPLE && !recordings.some(({ id }) => String(id) === input);
  if (isGone && listed.value && !listed.busy) openInput(LIVE); // it has been deleted
  /** @type {[string, string][]} */
  const choices = [[LIVE, "Live: the last minute"]];
  if (input === FILE) choices.push([FILE, "The file"]);
  choices.push([SAMPLE, "The sample: 20 digits"]);
  for (const { id, name } of recordings) choices.push([String(id), name]);
  return html`<section id="input" class="card small">
    <h2>Input</h2>
    <div class="row">
      <select class="grow" aria-label="Input" @change=${onChange((select) => openInput(select.value))}>${options(choices, input)}</select>
      ${fileButton("Open a file", openFile)}
      <button class=${tape.rows.length ? "" : "primary"} @click=${onClick(playSample)}>Play the sample</button>
    </div>
    <div class="row">
      <button @click=${() => downloadTrack("track.csv", tape.rows)}>Save track</button>
      <button @click=${onClick(savePicture)}>Save picture</button>
      <button ?disabled=${isStored()} @click=${onClick(keepAsRecording)}>Keep as a recording</button>
    </div>
  </section>`;
}

/** Returns a checkbox for each gesture's table. */
function tableChoice() {
  const names = chooser.current.gestures.map(({ name }) => name);
  if (!watched.length || watched.some((name) => !names.includes(name))) watched = names.slice(0, FIRST_TABLES);
  /** @param {string} name */
  const toggle = (name) => {
    if (watched.includes(name)) watched = names.filter((other) => other !== name && watched.includes(other));
    else watched = names.filter((other) => other === name || watched.includes(other));
  };
  /** The last table can't be taken away, and none can be added beyond the most. */
  const isFixed = (/** @type {string} */ name) =>
    watched.includes(name) ? watched.length === 1 : watched.length === MOST_TABLES;
  const box = (/** @type {string} */ name) => html`<label class="inline"><input type="checkbox"
    .checked=${watched.includes(name)} ?disabled=${isFixed(name)} @change=${() => toggle(name)}>${name}</label>`;
  return html`<div id="watch" class="row" role="group" aria-label="Tables to show">
    <span class="quiet">Tables</span>${names.map(box)}</div>`;
}

function view() {
  /** @type {Method[] | undefined} */
  const methods = ask("/methods").value;
  return html`<section class="card" aria-label="Time and tables">
      <div class="row">
        <button id="pause" @click=${() => (tape.playing ? tape.hold() : tape.resume())}>Pause</button>
        <button aria-label="Step back" @click=${() => tape.step(-1)}>‹</button>
        <button aria-label="Step forward" @click=${() => tape.step(1)}>›</button>
        <input id="time" class="grow" type="range" min="0" max="0" value="0" aria-label="Time"
          @input=${(/** @type {any} */ { target }) => tape.hold(target.valueAsNumber)}>
        <span id="clock" class="quiet">live</span>
        ${checkbox("Compare two methods", compares, (on) => (compares = on))}
      </div>
      ${tableChoice()} ${pin.view()}
      <p id="working" class="quiet" role="status" aria-label="Tables"></p>
    </section>
    <div class="lanes">${methods && shown().map((_, n) => panels[n].view(methods))}</div>`;
}

/** @type {Page} */
export const inspect = {
  title: "Inspect",
  starter: "digits",
  choosesMethods: true,
  openOptions: () => ({ lanes: shown().map((lane) => lane.choice(watched)) }),
  onOpened(pasts) {
    failed = false;
    for (const lane of lanes) lane.outdate();
    for (const [n, past] of pasts.entries()) lanes[n].restart(past);
    repaint();
  },
  onResult(result) {
    for (const [n, view] of result.lanes.entries()) lanes[n].add(view);
    tape.add(frameOf(result));
  },
  enter: showingErrors(async () => {
    const { recording, t } = Object.fromEntries(new URLSearchParams(location.search));
    if (recording) await openInput(recording);
    if (recording && t) tape.hold(tape.rows.findLastIndex(([time]) => time <= Number(t) + MOMENT_S));
  }),
  leave() {
    if (!tape.live) tape.hold();
    stage.showPast([]);
  },
  afterDraw() {
    for (const lane of shown()) lane.follow(watched);
    writeAddress();
    repaint();
  },
  beside: () => html`${inputs()} ${probe()}`,
  view,
};
