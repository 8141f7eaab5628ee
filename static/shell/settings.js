// The settings under the camera: the method, the sensitivity and the tracker, which are saved with the vocabulary, and
// the choice of camera or video.

import { checkbox, fileButton, onChange, options, slider } from "../lib/controls.js";
import { find } from "../lib/dom.js";
import { showingErrors } from "../lib/errors.js";
import { html } from "../lib/lit.js";
import { chooser } from "./chooser.js";
import { mountingFields } from "./mounting.js";
import { savedCameras, showCamera } from "./saved-cameras.js";
import { stage } from "./stage.js";

const { methods = "", trackers = "" } = find("#page", HTMLElement).dataset;
export const METHODS = methods.split(" ");
const SAVED = "saved camera "; // before its id, among the ids of the browser's cameras
export let showsMask = false;

/**
 * Changes the vocabulary's method, sensitivity or tracking.
 * @param {string} what the setting's name, for the notice
 * @param {object} fields
 */
export function changeSetup(what, fields) {
  return chooser.change(`Changed the ${what}.`, () => ["PATCH", chooser.path, fields]);
}

/**
 * Changes some fields of the vocabulary's tracking, and keeps the others.
 * @param {string} what
 * @param {object} fields
 */
const changeTracking = (what, fields) =>
  changeSetup(what, { tracking: { ...chooser.current.setup.tracking, ...fields } });

stage.picks.listen(
  showingErrors(async (colours) => {
    const goesByColour = ["glove", "skin-motion"].includes(chooser.current.setup.tracking.tracker);
    if (goesByColour) await changeTracking("colour", { colours });
  }),
);

/** Returns the slider for the vocabulary's sensitivity. */
export function sensitivity() {
  return slider("Sensitivity", chooser.current.setup.sensitivity, (sensitivity) =>
    changeSetup("sensitivity", { sensitivity }),
  );
}

/**
 * Returns a labelled select.
 * @param {string} label
 * @param {Parameters<typeof options>[0]} choices
 * @param {string} chosen
 * @param {(value: string) => unknown} choose
 */
function choice(label, choices, chosen, choose) {
  return html`<div class="field"><label>${label}
    <select @change=${onChange((select) => choose(select.value))}>${options(choices, chosen)}</select></label></div>`;
}

/** @param {string} id */
function chooseCamera(id) {
  const camera = savedCameras().find((one) => `${SAVED}${one.id}` === id);
  return camera ? showCamera(camera) : stage.startCamera(id);
}

/** Returns the id and the title of each camera that can be chosen. */
function cameraChoices() {
  /** @type {[string, string][]} */
  const cameras = stage.cameras.all.map(({ deviceId, label }) => [deviceId, label || "Camera"]);
  if (!cameras.length && stage.source === "saved") cameras.push(["", "This browser's camera"]);
  if (stage.isLive) {
    for (const { id, name } of savedCameras()) cameras.push([`${SAVED}${id}`, `${name} (saved)`]);
  }
  return cameras;
}

/** @param {Page} page */
export function settings({ choosesMethods }) {
  const { method, tracking } = chooser.current.setup;
  const cameras = cameraChoices();
  const chosenCamera = stage.savedId ? `${SAVED}${stage.savedId}` : stage.cameras.chosen;
  const byHand = tracking.tracker === "hand";
  return html`<div class="fields">
      ${choosesMethods ? "" : choice("Method", METHODS, method, (method) => changeSetup("method", { method }))}
      ${choice("Tracker", trackers.split(" "), tracking.tracker, (tracker) => changeTracking("tracker", { tracker, colours: [] }))}
      ${byHand ? choice("Follow", [["tip", "fingertip"], "palm"], tracking.point, (point) => changeTracking("point", { point })) : ""}
      ${cameras.length ? choice("Camera to use", cameras, chosenCamera, chooseCamera) : ""}
      ${mountingFields()}
    </div>
    <div class="row">
      ${fileButton("Play a video", ([file]) => stage.play(file), { accept: "video/*" })}
      ${checkbox("Mirrored video", stage.mirrored, (on) => (stage.mirrored = on))}
      ${byHand ? "" : checkbox("Show the mask", showsMask, (on) => (showsMask = on))}
      <a href="/actions#cameras">Add a network camera</a> ${stage.meter.element}
    </div>`;
}
