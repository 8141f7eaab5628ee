// What the user has recorded is kept until it is saved, and leaving asks first.

import { api } from "../lib/api.js";
import { onClick } from "../lib/controls.js";
import { showError } from "../lib/errors.js";
import { downloadLabels, downloadTrack } from "../lib/files.js";
import { html } from "../lib/lit.js";
import { isSeen } from "../lib/rows.js";
import { redraw, refresh } from "../lib/state.js";
import { sentence } from "../lib/words.js";

/** @typedef {{ name: string, samples: Row[], labels?: Label[], talk?: boolean }} NewRecording */

/**
 * The recordings that aren't saved, each with the reason; or with "" while it is first sent.
 * @type {Map<NewRecording, string>}
 */
const recordings = new Map();
/** @type {(() => unknown)[]} Each says whether something would be lost if the tab were closed. */
const guards = [() => recordings.size];
/** @type {(() => unknown)[]} Each says whether something would be lost on going to another page or vocabulary. */
const drafts = [];

/**
 * Has the browser ask before the tab is closed, whenever `hasUnsaved` says so.
 * @param {() => unknown} hasUnsaved
 */
export function askBeforeClosing(hasUnsaved) {
  guards.push(hasUnsaved);
}

/**
 * Asks the user before the tab is closed or the page or vocabulary is changed, whenever `hasUnsaved` says so.
 * @param {() => unknown} hasUnsaved
 */
export function askBeforeLeaving(hasUnsaved) {
  guards.push(hasUnsaved);
  drafts.push(hasUnsaved);
}

/** Returns whether the page or the vocabulary may be changed. If something would be lost, it asks the user. */
export function mayLeave() {
  const wouldLoseWork = drafts.some((hasUnsaved) => hasUnsaved());
  return !wouldLoseWork || confirm("Leave, and lose what you haven't saved yet?");
}

addEventListener("beforeunload", (event) => {
  if (guards.some((hasUnsaved) => hasUnsaved())) event.preventDefault();
});

/**
 * Saves a recording. If that fails, it is kept here, and `unsavedBars` offers to try again.
 * @param {NewRecording} recording
 */
export async function saveRecording(recording) {
  if (!recording.samples.some(isSeen))
    return showError("No hand was seen, so there is nothing to keep. Record it again with a hand in view.");
  recordings.set(recording, recordings.get(recording) ?? "");
  try {
    await api("POST", "/recordings", recording);
    recordings.delete(recording);
    await refresh();
  } catch (error) {
    recordings.set(recording, sentence(/** @type {Error} */ (error).message));
    redraw();
  }
}

/** @param {NewRecording} recording */
function saveAsFiles({ samples, labels }) {
  downloadTrack("recording.csv", samples);
  if (labels) downloadLabels("recording.labels.csv", labels);
}

/** @param {NewRecording} recording */
function discard(recording) {
  if (confirm("Throw this recording away?")) recordings.delete(recording);
}

/** Returns a bar for each recording that couldn't be saved. */
export function unsavedBars() {
  return [...recordings]
    .filter(([, reason]) => reason)
    .map(
      ([recording, reason]) => html`<div class="bar unsaved" role="alert">
        <span><strong>Your recording isn't saved yet.</strong> ${reason}</span>
        <button class="primary" @click=${onClick(() => saveRecording(recording))}>Try again</button>
        <button @click=${() => saveAsFiles(recording)}>Save as a file</button>
        <button @click=${() => discard(recording)}>Discard</button>
      </div>`,
    );
}
