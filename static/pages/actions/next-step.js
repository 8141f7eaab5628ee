// The card at the top of Actions, which says whether gestures fire now and, if they don't, the one thing to do.

import { onClick } from "../../lib/controls.js";
import { html } from "../../lib/lit.js";
import { ask } from "../../lib/state.js";
import { arming } from "../../shell/arming.js";
import { chooser } from "../../shell/chooser.js";
import { armCamera, changeCamera, savedCameras, shownCamera } from "../../shell/saved-cameras.js";
import { stage } from "../../shell/stage.js";
import { adviceFor, UNKNOWN } from "./advice.js";
import { announced } from "./brokers.js";
import { feed } from "./osc-feed.js";
import { allow, PERMISSIONS, permission } from "./permissions.js";
import { currentSetUp } from "./ready-made.js";

/** @import { Remedies, Situation } from "./advice.js" */

/** @type {Remedies} */
const REMEDIES = {
  allow: (name) => allow(name, true),
  startCamera: () => stage.startCamera(),
  arm: () => arming.set(true),
  armCamera: (id) => armCamera(id, true),
  watch: (id) => changeCamera(id, { enabled: true }),
};

/**
 * Gathers what the advice depends on, once the server has told it.
 * @returns {Situation | undefined}
 */
function currentSituation() {
  const bindings = ask(`${chooser.path}/actions`).value;
  const tokens = ask("/tokens").value;
  if (!bindings || !tokens) return undefined;
  /** @type {Situation["permissions"]} */
  const permissions = {};
  for (const [name, { why, button }] of Object.entries(PERMISSIONS)) {
    const state = permission(name);
    if (!state) return undefined;
    permissions[name] = { on: state.on, obstacle: state.obstacle, why, button };
  }
  const { connection, compiling } = stage.status;
  const spotting = savedCameras().filter(({ vocabulary }) => vocabulary === chooser.current.key);
  return {
    bindings,
    hasListeners: Boolean(tokens.length || announced().broker || feed()?.on),
    permissions,
    camera: { isOn: stage.source === "camera", connection, trouble: stage.trouble, compiling },
    savedCamera: spotting.find(({ enabled }) => enabled) ?? spotting.find((camera) => camera === shownCamera()),
    arming,
    afterwards: currentSetUp()?.afterwards,
    remedies: REMEDIES,
  };
}

export function nextStep() {
  const situation = currentSituation();
  const { headline, step, fires } = situation ? adviceFor(situation) : UNKNOWN;
  const { words, button, action = () => {} } = step;
  return html`<section class="card next ${fires ? "firing" : ""}"><div class="row">
    <p class="grow" role="status" aria-label="Firing"><strong>${headline}</strong> ${words}</p>
    <button class="primary" ?hidden=${!button} @click=${onClick(action)}>${button}</button>
  </div></section>`;
}
