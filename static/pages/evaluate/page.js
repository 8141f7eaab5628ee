import { api } from "../../lib/api.js";
import { fileButton, onChange, onClick, onSubmit, saved } from "../../lib/controls.js";
import { html, repeat } from "../../lib/lit.js";
import { ask, redraw, refresh, whenDrawn } from "../../lib/state.js";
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

const prompter = new Prompter();
const timeline = new Timeline();
/**
 * Whether each recording is chosen, by its id, for those that the user has ticked or unticked.
 * @type {Map<number | string, boolean>}
 */
const ticks = new Map();
/**
 * The last comparison. It is shown for as long as its key is still that of the data and the chosen recordings.
 * @type {{ key: string, outcomes: Outcome[] }}
 */
let comparison = { key: "", outcomes: [] };
let progress = "";

const comparisonKey = (/** @type {(number | string)[]} */ ids) => `${chooser.version} ${ids}`;

/**
 * Returns the names in a recording's labels: those that are gestures of the vocabulary, and those that aren't.
 * @param {Recording} recording
 */
function namesIn({ labels }) {
  const gestures = new Set(chooser.current.gestures.map(({ name }) => name));
  const names = [...new Set(labels.map(([name]) => name))].filter((name) => name !== "ignore");
  return { known: names.filter((name) => gestures.has(name)), unknown: names.filter((name) => !gestures.has(name)) };
}

/**
 * Returns whether a recording is chosen. Until the user says otherwise, it is if its labels name any gesture.
 * @param {Recording} recording
 */
const chosen = (recording) => ticks.get(recording.id) ?? namesIn(recording).known.length > 0;

/**
 * Returns whether the sample is chosen. Until the user says otherwise, it is if none of their recordings is.
 * @param {Recording[]} recordings
 */
const hasSample = (recordings) => fitsSample() && (ticks.get(SAMPLE) ?? !recordings.some(chosen));

/** @param {Recording[]} recordings */
function chosenIds(recordings) {
  const ids = recordings.filter(chosen).map(({ id }) => id);
  return hasSample(recordings) ? [...ids, SAMPLE] : ids;
}

/** @param {Recording[]} recordings */
function sampleEntry(recordings) {
  const isChosen = hasSample(recordings);
  return html`<li class="row small">
    <label class="grow">
      <input type="checkbox" .checked=${saved(isChosen)} ?disabled=${!fitsSample()} @change=${onChange((box) => ticks.set(SAMPLE, box.checked))}>
      The sample <span class="quiet">our model hand draws 20 digits</span>
    </label>
    <button ?hidden=${fitsSample()} @click=${onClick(chooseSampleVocabulary)}>Choose digits</button>
    <a class="button" href="/inspect?recording=${SAMPLE}">Inspect</a>
  </li>`;
}

/** @param {Recording} recording */
function entry(recording) {
  const { id, name, seconds, labels } = recording;
  const unknownNames = namesIn(recording).unknown;
  const remove = async () => {
    if (!confirm(`Delete the recording “${name}”?`)) return;
    await api("DELETE", `/recordings/${id}`);
    await refresh();
  };
  const rename = async () => {
    const newName = prompt("The recording's new name", name);
    if (newName === null) return;
    await api("PATCH", `/recordings/${id}`, { name: newName });
    await refresh();
  };
  return html`<li class="row small">
    <label class="grow">
      <input type="checkbox" .checked=${saved(chosen(recording))} @change=${onChange((box) => ticks.set(id, box.checked))}>
      ${name} <span class="quiet">${Math.round(seconds)} s, ${labels.length} ${labels.length === 1 ? "label" : "labels"}</span>
      <span class="quiet" ?hidden=${labels.length}>Tick it only if it holds no gesture: every detection counts as false.</span>
      <span class="bad" ?hidden=${!unknownNames.length}>${chooser.current.name} has no gesture named ${quoted(unknownNames)}.</span>
    </label>
    <button @click=${onClick(() => timeline.open(id))}>Labels</button>
    <button @click=${onClick(rename)}>Rename</button>
    <a class="button" href="/inspect?recording=${id}">Inspect</a>
    <button @click=${onClick(remove)}>Delete</button>
  </li>`;
}

/**
 * Makes a recording of each track or video, with the labels in the file of the same name, if that is among them.
 * @param {File[]} files
 */
async function addFiles(files) {
  const stem = (/** @type {File} */ { name }) => name.replace(/(\.labels)?\.[^.]*$/i, "");
  const labelFiles = files.filter(({ name }) => LABELS.test(name));
  const tracks = files.filter(({ name }) => !LABELS.test(name));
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
 * Returns what to evaluate: each chosen method, and after it the same as its paper has it, if that is wanted.
 * @param {FormData} typed
 */
function jobsOf(typed) {
  /** @type {Method[]} */
  const methods = ask("/methods").value ?? [];
  const hasPaper = (/** @type {unknown} */ method) =>
    methods.some(({ name, presets }) => name === method && presets.paper);
  /** @type {{ method: FormDataEntryValue, preset?: string }[]} */
  const jobs = [];
  for (const method of typed.getAll("method")) {
    jobs.push({ method });
    if (typed.has("paper") && hasPaper(method)) jobs.push({ method, preset: "paper" });
  }
  return jobs;
}

/**
 * Evaluates the chosen methods on the chosen recordings, one after another, and then fetches their plots.
 * @param {Recording[]} recordings
 * @param {FormData} typed
 */
async function compare(recordings, typed) {
  const ids = chosenIds(recordings);
  if (!ids.length) throw new Error("Make or choose a recording first.");
  const jobs = jobsOf(typed).map((job) => ({ ...job, vocabulary: chooser.current.key, recordings: ids }));
  if (!jobs.length) throw new Error("Choose a method first.");
  for (const { plot = "" } of comparison.outcomes) URL.revokeObjectURL(plot);
  await refresh(); // a label may just have changed
  comparison = { key: comparisonKey(ids), outcomes: [] };
  try {
    for (const job of jobs) {
      report(`Running ${job.method}…`);
      comparison.outcomes.push(await api("POST", "/evaluation", job));
    }
    await whenDrawn();
    document.querySelector("#results")?.scrollIntoView({ block: "nearest" });
    for (const [n, outcome] of comparison.outcomes.entries()) {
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
  const isCurrent = comparison.key === comparisonKey(chosenIds(recordings ?? []));
  const hasResults = isCurrent && comparison.outcomes.length > 0;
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
      <form class="row" @submit=${onSubmit((typed) => compare(recordings ?? [], typed))}>
        ${METHODS.map(box)}
        <label class="inline"><input type="checkbox" name="paper" ?disabled=${!ask("/methods").value}>also as in the papers</label>
        <button class="primary">Evaluate</button>
      </form>
      <p class="quiet" role="status">${progress}</p>
    </section>
    ${hasResults ? html`<section id="results" class="card" aria-label="Results">${results(comparison.outcomes)}</section>` : ""}`;
}

/** @type {Page} */
export const evaluate = {
  title: "Evaluate",
  starter: "digits",
  choosesMethods: true,
  // The second lane is there only for its guide box.
  openOptions: () => ({ lanes: [savedLane(), { method: "cdp", settings: {} }] }),
  onResult: (result) => prompter.onResult(result),
  leave: () => prompter.finish(),
  afterDraw() {
    timeline.paint();
    stage.showGuide(prompter.wantsGuide);
  },
  view,
};
