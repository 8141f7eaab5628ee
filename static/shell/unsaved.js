// What the user has recorded is kept until it is saved, and leaving asks first.

import { api } from "../lib/api.js";
import { clicks } from "../lib/controls.js";
import { downloadLabels, downloadTrack } from "../lib/files.js";
import { html } from "../lib/lit.js";
import { complain } from "../lib/problem.js";
import { isSeen } from "../lib/rows.js";
import { redraw, refresh } from "../lib/state.js";
import { sentence } from "../lib/words.js";

/** @typedef {{ name: string, samples: Row[], labels?: Label[], talk?: boolean }} NewRecording */

/** @type {Map<NewRecording, string>} With the reason why it isn't saved, or none while it is being sent. */
const recordings = new Map();
/** @type {(() => unknown)[]} Each says whether there is something that would be lost with the tab. */
const guards = [() => recordings.size];
/** @type {(() => unknown)[]} And these, with the page or its vocabulary too. */
const drafts = [];

/** @param {() => unknown} hasUnsaved */
export function askBeforeClosing(hasUnsaved) {
  guards.push(hasUnsaved);
}

/** @param {() => unknown} hasUnsaved */
export function askBeforeLeaving(hasUnsaved) {
  guards.push(hasUnsaved);
  drafts.push(hasUnsaved);
}

export const mayLeave = () => !drafts.some((has) => has()) || confirm("Leave, and lose what you haven't saved yet?");

addEventListener("beforeunload", (event) => guards.some((has) => has()) && event.preventDefault());

/** @param {NewRecording} recording */
export async function saveRecording(recording) {
  if (!recording.samples.some(isSeen))
    return complain("No hand was seen, so there is nothing to keep. Record it again with a hand in view.");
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

export function unsavedBars() {
  return [...recordings]
    .filter(([, reason]) => reason)
    .map(
      ([recording, reason]) => html`<div class="bar unsaved" role="alert">
        <span><strong>Your recording isn't saved yet.</strong> ${reason}</span>
        <button class="primary" @click=${clicks(() => saveRecording(recording))}>Try again</button>
        <button @click=${() => saveAsFiles(recording)}>Save as a file</button>
        <button @click=${() => confirm("Throw this recording away?") && recordings.delete(recording)}>Discard</button>
      </div>`,
    );
}
