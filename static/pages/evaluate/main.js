import { api } from "../../lib/api.js";
import { attempt, find, submits } from "../../lib/dom.js";
import { picked, readTrack } from "../../lib/files.js";
import { html, render } from "../../vendor/lit-html/lit-html.js";
import { openPage } from "../../widgets/page.js";
import { spotAsSaved } from "../../widgets/setup.js";
import { Prompter } from "./prompter.js";
import { results } from "./results.js";
import { Timeline } from "./timeline.js";

/** @import { Outcome } from "./results.js" */

const LABELS = /\.labels\.csv$/i;

const { link, stage, chooser } = openPage("digits");
spotAsSaved({ link, stage, chooser });
const names = () => chooser.current.gestures.map(({ name }) => name);
const timeline = new Timeline(find("#timeline", HTMLElement), names);
new Prompter({ element: find("#prompter", HTMLElement), link, stage, chooser });

/** @type {Recording[]} */
let recordings = [];
/** @type {Map<number, boolean>} */
const ticks = new Map();
/** @type {Outcome[]} */
let outcomes = [];

/** The names in a recording's labels that are, or that aren't, gestures of the vocabulary. */
const labelled = (/** @type {Recording} */ { labels }, /** @type {boolean} */ known) =>
  [...new Set(labels.map(([name]) => name))].filter((name) => name !== "ignore" && names().includes(name) === known);

/** Until the user says otherwise, all are chosen but those that were made for another vocabulary. */
const chosen = (/** @type {Recording} */ recording) =>
  ticks.get(recording.id) ?? (labelled(recording, true).length > 0 || !labelled(recording, false).length);

/** @param {Recording} recording */
function entry(recording) {
  const { id, name, seconds, labels } = recording;
  const strange = labelled(recording, false).map((label) => `“${label}”`);
  const inspect = new URLSearchParams({ vocabulary: chooser.current.name, recording: String(id) });
  const remove = () => confirm(`Delete the recording “${name}”?`) && api("DELETE", `/recordings/${id}`);
  return html`<li class="row small">
    <label class="grow">
      <input type="checkbox" .checked=${chosen(recording)} @change=${() => ticks.set(id, !chosen(recording))}>
      ${name} <span class="quiet">${Math.round(seconds)} s, ${labels.length} labels</span>
      <span class="bad" ?hidden=${!strange.length}>${chooser.current.name} has no gesture named ${strange.join(", ")}.</span>
    </label>
    <button @click=${attempt(() => timeline.open(id))}>Labels</button>
    <a class="button" href="/inspect?${inspect}">Inspect</a>
    <button @click=${attempt(remove)}>Delete</button>
  </li>`;
}

chooser.loaded.listen(
  attempt(async () => {
    recordings = await api("GET", "/recordings");
    timeline.closeUnless(recordings);
    const empty = html`<p class="quiet">None yet. They hold the hand's positions, and never pictures.</p>`;
    render(
      recordings.length ? html`<ul class="plain">${recordings.map(entry)}</ul>` : empty,
      find("#recordings", HTMLElement),
    );
  }),
);

find("#files", HTMLInputElement).onchange = picked(
  attempt(async (files) => {
    const stem = (/** @type {File} */ { name }) => name.replace(/(\.labels)?\.[^.]*$/i, "");
    const [labelFiles, tracks] = [true, false].map((wanted) =>
      files.filter(({ name }) => LABELS.test(name) === wanted),
    );
    const alone = labelFiles.find((labels) => !tracks.some((track) => stem(track) === stem(labels)));
    if (alone) throw new Error(`Choose ${alone.name} together with the track or video that it belongs to.`);
    for (const file of tracks) {
      const beside = labelFiles.find((labels) => stem(labels) === stem(file));
      const { labels } = beside ? await api("POST", "/files/labels", beside) : { labels: [] };
      await api("POST", "/recordings", {
        name: stem(file).slice(0, 60),
        samples: await readTrack(file, stage, link),
        labels,
      });
    }
  }),
);

find("#run", HTMLFormElement).onsubmit = submits(async (typed, form) => {
  const [section, progress] = [find("#results", HTMLElement), find("#progress", HTMLElement)];
  const job = { vocabulary: chooser.current.key, recordings: recordings.filter(chosen).map(({ id }) => id) };
  if (!job.recordings.length) throw new Error("Make or choose a recording first.");
  for (const { plot = "" } of outcomes) URL.revokeObjectURL(plot);
  outcomes = [];
  form.inert = true;
  try {
    for (const method of typed.getAll("method")) {
      progress.textContent = `Running ${method}…`;
      outcomes.push(await api("POST", "/evaluation", { ...job, method }));
      section.hidden = false;
      render(results(outcomes), section);
    }
    section.scrollIntoView({ block: "nearest" });
    for (const outcome of outcomes) {
      progress.textContent = `Plotting the errors of ${outcome.method}…`;
      outcome.plot = URL.createObjectURL(await api("POST", "/evaluation/plot", { ...job, method: outcome.method }));
      render(results(outcomes), section);
    }
  } finally {
    form.inert = false;
    progress.textContent = "";
  }
});
