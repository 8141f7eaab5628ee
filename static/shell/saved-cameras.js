// The saved cameras, which the server watches. Any page can show one in place of this browser's camera.

import { api } from "../lib/api.js";
import { onClick } from "../lib/controls.js";
import { html } from "../lib/lit.js";
import { ask, refresh } from "../lib/state.js";
import { chooser } from "./chooser.js";
import { stage } from "./stage.js";
import { mayLeave } from "./unsaved.js";

/** @returns {SavedCamera[]} */
export const savedCameras = () => ask("/cameras").value ?? [];

/**
 * @param {number} id
 * @param {object} fields
 */
export async function changeCamera(id, fields) {
  await api("PATCH", `/cameras/${id}`, fields);
  await refresh();
}

/**
 * @param {number} id
 * @param {boolean} on
 */
export async function armCamera(id, on) {
  await api("PUT", `/cameras/${id}/arming`, { on });
  await refresh();
}

/**
 * Shows a saved camera, and chooses the vocabulary that it spots, since that is what is taught and corrected through
 * it.
 * @param {SavedCamera} camera
 */
export async function showCamera(camera) {
  const isKnown = chooser.entries.some(({ key }) => key === camera.vocabulary);
  if (isKnown && camera.vocabulary !== chooser.current.key && mayLeave()) await chooser.choose(camera.vocabulary);
  stage.showSaved(camera);
}

/** Returns the saved camera whose picture is shown, if any is. */
export const shownCamera = () => savedCameras().find(({ id }) => id === stage.savedId);

/** Has the picture follow how the shown camera is mounted, wherever that is changed. Call it before a page is drawn. */
export function followShownCamera() {
  const shown = shownCamera();
  if (shown && !ask("/cameras").busy) stage.followSaved(shown);
}

// What is taught through a camera goes into a starter's copy, which the camera must then spot.
chooser.copied.listen(async ({ from, to }) => {
  const shown = shownCamera();
  if (shown?.vocabulary === from) await changeCamera(shown.id, { vocabulary: to });
});

/** Returns a button for each camera that is watched. They stand beside the one that starts the browser's own camera. */
export function showButtons() {
  const button = (/** @type {SavedCamera} */ camera) =>
    html`<button @click=${onClick(() => showCamera(camera))}>Show ${camera.name}</button>`;
  return savedCameras()
    .filter(({ enabled }) => enabled)
    .map(button);
}

/** Returns a notice if the shown camera spots another vocabulary than the page does. */
export function mismatch() {
  const shown = shownCamera();
  if (!shown || !chooser.loaded || shown.vocabulary === chooser.current.key) return "";
  const { key, name } = chooser.current;
  return html`<div class="row small">
    <p class="quiet grow">With no page open, “${shown.name}” spots another vocabulary than this.</p>
    <button @click=${onClick(() => changeCamera(shown.id, { vocabulary: key }))}>Give it “${name}”</button>
  </div>`;
}
