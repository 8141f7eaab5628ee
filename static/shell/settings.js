// The method, the sensitivity and the tracker, which are saved with the vocabulary; and the rest that few need.

import { changes, checkbox, fileButton, options, slider } from "../lib/controls.js";
import { find } from "../lib/dom.js";
import { html } from "../lib/lit.js";
import { attempt } from "../lib/problem.js";
import { chooser } from "./chooser.js";
import { mountingFields } from "./mounting.js";
import { savedCameras, showCamera } from "./saved-cameras.js";
import { stage } from "./stage.js";

const { methods = "", trackers = "" } = find("#page", HTMLElement).dataset;
export const METHODS = methods.split(" ");
const SAVED = "saved camera "; // before its id, among the ids of the browser's cameras
export let showsMask = false;

/**
 * @param {string} what
 * @param {object} fields
 */
export function setUp(what, fields) {
  return chooser.change(`Changed the ${what}.`, () => ["PATCH", chooser.path, fields]);
}

/**
 * @param {string} what
 * @param {object} fields
 */
const track = (what, fields) => setUp(what, { tracking: { ...chooser.current.setup.tracking, ...fields } });

stage.picks.listen(
  attempt(
    (colours) =>
      ["glove", "skin-motion"].includes(chooser.current.setup.tracking.tracker) && track("colour", { colours }),
  ),
);

export function sensitivity() {
  return slider("Sensitivity", chooser.current.setup.sensitivity, (sensitivity) =>
    setUp("sensitivity", { sensitivity }),
  );
}

/**
 * @param {string} label
 * @param {Parameters<typeof options>[0]} choices
 * @param {string} chosen
 * @param {(value: string) => unknown} choose
 */
function choice(label, choices, chosen, choose) {
  return html`<div class="field"><label>${label}
    <select @change=${changes((select) => choose(select.value))}>${options(choices, chosen)}</select></label></div>`;
}

/** @param {string} id */
function chooseCamera(id) {
  const camera = savedCameras().find((one) => `${SAVED}${one.id}` === id);
  return camera ? showCamera(camera) : stage.startCamera(id);
}

/** @param {Page} page */
export function settings({ ownMethods }) {
  const { method, tracking } = chooser.current.setup;
  /** @type {[string, string][]} */
  const cameras = stage.cameras.all.map(({ deviceId, label }) => [deviceId, label || "Camera"]);
  if (!cameras.length && stage.source === "saved") cameras.push(["", "This browser's camera"]);
  for (const { id, name } of stage.isLive ? savedCameras() : []) cameras.push([`${SAVED}${id}`, `${name} (saved)`]);
  const chosenCamera = stage.savedId ? `${SAVED}${stage.savedId}` : stage.cameras.chosen;
  const byHand = tracking.tracker === "hand";
  return html`<div class="fields">
      ${ownMethods ? "" : choice("Method", METHODS, method, (method) => setUp("method", { method }))}
      ${choice("Tracker", trackers.split(" "), tracking.tracker, (tracker) => track("tracker", { tracker, colours: [] }))}
      ${byHand ? choice("Follow", [["tip", "fingertip"], "palm"], tracking.point, (point) => track("point", { point })) : ""}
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
