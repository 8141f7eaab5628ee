import { api } from "../../lib/api.js";
import { changes, clicks, fileButton, saved, submits } from "../../lib/controls.js";
import { html, repeat } from "../../lib/lit.js";
import { ask, drawn, redraw, refresh } from "../../lib/state.js";
import { quoted } from "../../lib/words.js";
import { chooser } from "../../shell/chooser.js";
import { chooseSampleVocabulary, fitsSample, SAMPLE } from "../../shell/sample.js";
import { METHODS } from "../../shell/settings.js";
import { savedLane } from "../../shell/spotting.js";
import { stage } from "../../shell/stage.js";
import { Prompter } from "./prompter.js";
import { results } from "./results.js";
import { Timeline } from "./timeline.js";

/** @import { Outcome } from "./results.js" */

const LABELS = /\.labels\.csv$/i;

const [prompter, timeline] = [new Prompter(), new Timeline()];
/** @type {Map<number | string, boolean>} */
const ticks = new Map();
/** @type {{ of: string, outcomes: Outcome[] }} They are shown for as long as the data and the choice of it are as they were. */
let run = { of: "", outcomes: [] };
let progress = "";

/** The names in a recording's labels that are, or that aren't, gestures of the vocabulary. */
function labelled(/** @type {Recording} */ { labels }, /** @type {boolean} */ known) {
  const names = new Set(chooser.current.gestures.map(({ name }) => name));
  return [...new Set(labels.map(([name]) => name))].filter((name) => name !== "ignore" && names.has(name) === known);
}

/** Until the user says otherwise, those are chosen whose labels name any of the vocabulary's gestures. */
const chosen = (/** @type {Recording} */ recording) => ticks.get(recording.id) ?? labelled(recording, true).length > 0;

/** The sample stands in until the user has a recording of their own. */
const hasSample = (/** @type {Recording[]} */ recordings) =>
  fitsSample() && (ticks.get(SAMPLE) ?? !recordings.some(chosen));

/** @param {Recording[]} recordings */
function chosenIds(recordings) {
  return [...recordings.filter(chosen).map(({ id }) => id), ...(hasSample(recordings) ? [SAMPLE] : [])];
}

/** @param {Recording[]} recordings */
function sampleEntry(recordings) {
  const isChosen = hasSample(recordings);
  return html`<li class="row small">
    <label class="grow">
      <input type="checkbox" .checked=${saved(isChosen)} ?disabled=${!fitsSample()} @change=${changes((box) => ticks.set(SAMPLE, box.checked))}>
      The sample <span class="quiet">our model hand draws 20 digits</span>
    </label>
    <button ?hidden=${fitsSample()} @click=${clicks(chooseSampleVocabulary)}>Choose digits</button>
    <a class="button" href="/inspect?recording=${SAMPLE}">Inspect</a>
  </li>`;
}

/** @param {Recording} recording */
function entry(recording) {
  const { id, name, seconds, labels } = recording;
  const strange = labelled(recording, false);
  const remove = () =>
    confirm(`Delete the recording “${name}”?`) && api("DELETE", `/recordings/${id}`).then(() => refresh());
  const rename = async () => {
    const to = prompt("The recording's new name", name);
    if (to !== null) await api("PATCH", `/recordings/${id}`, { name: to }).then(() => refresh());
  };
  return html`<li class="row small">
    <label class="grow">
      <input type="checkbox" .checked=${saved(chosen(recording))} @change=${changes((box) => ticks.set(id, box.checked))}>
      ${name} <span class="quiet">${Math.round(seconds)} s, ${labels.length} ${labels.length === 1 ? "label" : "labels"}</span>
      <span class="quiet" ?hidden=${labels.length}>Tick it only if it holds no gesture: every detection counts as false.</span>
      <span class="bad" ?hidden=${!strange.length}>${chooser.current.name} has no gesture named ${quoted(strange)}.</span>
    </label>
    <button @click=${clicks(() => timeline.open(id))}>Labels</button>
    <button @click=${clicks(rename)}>Rename</button>
    <a class="button" href="/inspect?recording=${id}">Inspect</a>
    <button @click=${clicks(remove)}>Delete</button>
  </li>`;
}

/** @param {File[]} files */
async function addFiles(files) {
  const stem = (/** @type {File} */ { name }) => name.replace(/(\.labels)?\.[^.]*$/i, "");
  const [labelFiles, tracks] = [true, false].map((wanted) => files.filter(({ name }) => LABELS.test(name) === wanted));
  const alone = labelFiles.find((labels) => !tracks.some((track) => stem(track) === stem(labels)));
  if (alone) throw new Error(`Choose ${alone.name} together with the track or video that it belongs to.`);
  for (const file of tracks) {
    const beside = labelFiles.find((labels) => stem(labels) === stem(file));
    const { labels } = beside ? await api("POST", "/files/labels", beside) : { labels: [] };
    await api("POST", "/recordings", { name: stem(file).slice(0, 60), samples: await stage.readTrack(file), labels });
  }
  await refresh();
}

/** @param {string} text */
function report(text) {
  progress = text;
  redraw();
}

/**
 * Each chosen method, and beside it the same as its paper has it, if that is wanted.
 * @param {FormData} typed
 */
function jobsOf(typed) {
  /** @type {Method[]} */
  const methods = ask("/methods").value ?? [];
  const hasPaper = (/** @type {unknown} */ method) =>
    methods.some(({ name, presets }) => name === method && presets.paper);
  return typed
    .getAll("method")
    .flatMap((method) => [
      { method },
      ...(typed.has("paper") && hasPaper(method) ? [{ method, preset: "paper" }] : []),
    ]);
}

/**
 * @param {Recording[]} recordings
 * @param {FormData} typed
 */
async function compare(recordings, typed) {
  const ids = chosenIds(recordings);
  if (!ids.length) throw new Error("Make or choose a recording first.");
  const jobs = jobsOf(typed).map((job) => ({ ...job, vocabulary: chooser.current.key, recordings: ids }));
  if (!jobs.length) throw new Error("Choose a method first.");
  for (const { plot = "" } of run.outcomes) URL.revokeObjectURL(plot);
  await refresh(); // a label may just have changed
  run = { of: `${chooser.version} ${ids}`, outcomes: [] };
  try {
    for (const job of jobs) {
      report(`Running ${job.method}…`);
      run.outcomes.push(await api("POST", "/evaluation", job));
    }
    await drawn();
    document.querySelector("#results")?.scrollIntoView({ block: "nearest" });
    for (const [n, outcome] of run.outcomes.entries()) {
      report(`Plotting the errors of ${outcome.title}…`);
      outcome.plot = URL.createObjectURL(await api("POST", "/evaluation/plot", jobs[n]));
    }
  } finally {
    report("");
  }
}

function view() {
  /** @type {Recording[] | undefined} */
  const recordings = ask("/recordings").value;
  const box = (/** @type {string} */ method) =>
    html`<label class="inline"><input type="checkbox" name="method" value=${method} checked>${method}</label>`;
  const edited = recordings?.find(({ id }) => id === timeline.id);
  const current = run.of === `${chooser.version} ${chosenIds(recordings ?? [])}` && run.outcomes.length;
  return html`<section class="card">
      <h2>1. Record</h2>
      ${prompter.view()}
      <div class="row">
        ${fileButton("Add from files", addFiles, { multiple: true })}
        <span class="quiet grow">Tracks or videos, each with its NAME.labels.csv if it has one.</span>
      </div>
    </section>
    <section class="card">
      <h2>2. Choose recordings, and check their labels</h2>
      <p class="quiet" ?hidden=${recordings?.length !== 0}>None of your own yet. They hold the hand's positions, and never pictures.</p>
      <ul class="plain">${repeat(recordings ?? [], ({ id }) => id, entry)} ${sampleEntry(recordings ?? [])}</ul>
    </section>
    ${edited ? timeline.view(edited) : ""}
    <section class="card">
      <h2>3. Compare the methods</h2>
      <form class="row" @submit=${submits((typed) => compare(recordings ?? [], typed))}>
        ${METHODS.map(box)}
        <label class="inline"><input type="checkbox" name="paper" ?disabled=${!ask("/methods").value}>also as in the papers</label>
        <button class="primary">Evaluate</button>
      </form>
      <p class="quiet" role="status">${progress}</p>
    </section>
    ${current ? html`<section id="results" class="card" aria-label="Results">${results(run.outcomes)}</section>` : ""}`;
}

/** @type {Page} */
export const evaluate = {
  title: "Evaluate",
  starter: "digits",
  ownMethods: true,
  // The second is there for its guide box.
  opening: () => ({ lanes: [savedLane(), { method: "cdp", settings: {} }] }),
  hear: (result) => prompter.hear(result),
  leave: () => prompter.finish(),
  drawn() {
    timeline.paint();
    stage.showGuide(prompter.wantsGuide);
  },
  view,
};
