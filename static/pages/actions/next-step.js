// Whether gestures fire now and, if they don't, the one thing to do.

import { clicks } from "../../lib/controls.js";
import { html } from "../../lib/lit.js";
import { ask } from "../../lib/state.js";
import { quoted } from "../../lib/words.js";
import { arming } from "../../shell/arming.js";
import { chooser } from "../../shell/chooser.js";
import { armCamera, savedCameras } from "../../shell/saved-cameras.js";
import { stage } from "../../shell/stage.js";
import { announced } from "./brokers.js";
import { feed } from "./osc-feed.js";
import { allow, PERMISSIONS, permission } from "./permissions.js";
import { currentSetUp } from "./ready-made.js";

/** @typedef {[words: string, button?: string, action?: () => unknown]} Step */

/**
 * What keeps a binding that is switched on from being carried out.
 * @param {Binding} binding
 * @returns {Step | undefined}
 */
function hindrance({ permission: needed, refusal }) {
  const state = needed ? permission(needed) : undefined;
  if (state?.obstacle) return [state.obstacle];
  if (needed && !state?.on) return [PERMISSIONS[needed].why, PERMISSIONS[needed].button, () => allow(needed, true)];
  return refusal ? [refusal] : undefined;
}

/** @param {Binding[]} bindings */
const thatAct = (bindings) => bindings.filter(({ action }) => action.kind !== "wake");

/** The saved camera that spots this vocabulary, if any does. */
const watcherOf = () => savedCameras().find(({ vocabulary, enabled }) => enabled && vocabulary === chooser.current.key);

/**
 * @param {SavedCamera} camera
 * @returns {Step | undefined}
 */
function missingOf({ id, name, state, armed }) {
  if (state !== "Watching.") return [`The camera “${name}”: ${state}`];
  return armed
    ? undefined
    : [`One step is left: the camera “${name}” is disarmed.`, "Arm it", () => armCamera(id, true)];
}

/**
 * What keeps every gesture from firing.
 * @param {Binding[]} bindings
 * @param {boolean} listeners whether any program has a token, or Home Assistant or the OSC feed is told
 * @returns {Step | undefined}
 */
function missing(bindings, listeners) {
  const enabled = thatAct(bindings).filter(({ enabled }) => enabled);
  const { trouble } = stage;
  if (stage.says.connection) return [stage.says.connection];
  if (!thatAct(bindings).length && !listeners && arming.wakers?.length)
    return [`${quoted(arming.wakers)} wakes the slides on Present. For it to wake anything else, add an action below.`];
  if (!thatAct(bindings).length && !listeners)
    return ["No gesture has an action yet. Take a set-up, or add an action below."];
  if (!enabled.length && !listeners) return ["All of these actions are switched off. Switch one on below."];
  if (!listeners && enabled.every(hindrance)) return hindrance(enabled[0]);
  const watcher = watcherOf();
  if (watcher && stage.source !== "camera") return missingOf(watcher);
  if (stage.source !== "camera")
    return [trouble || "The camera is off.", "Turn the camera on", () => stage.startCamera()];
  if (trouble) return [trouble];
  if (stage.says.compiling) return ["handspot is getting ready, for the first time."];
  if (arming.paused) return ["Another tab has the turn at firing, or is teaching."];
  if (!arming.on && arming.wakers?.length) return [`Make ${quoted(arming.wakers)} to wake the other gestures.`];
  if (!arming.on)
    return [
      "One step is left: the actions are disarmed, as after every start of handspot.",
      "Arm them",
      () => arming.set(true),
    ];
  return undefined;
}

/** @returns {[headline: string, step: Step, fires: boolean]} */
function standing() {
  const bindings = ask(`${chooser.path}/actions`).value;
  const tokens = ask("/tokens").value;
  if (!bindings || !tokens || !Object.keys(PERMISSIONS).map(permission).every(Boolean))
    return ["Gestures don't fire yet.", [""], false];
  const step = missing(bindings, Boolean(tokens.length || announced().broker || feed()?.on));
  if (step) return ["Gestures don't fire yet.", step, false];
  const hindered = thatAct(bindings).filter((binding) => binding.enabled && hindrance(binding));
  const gestures = quoted([...new Set(hindered.map(({ gesture }) => gesture))]);
  const mend = hindered.length ? hindrance(hindered[0]) : undefined;
  if (mend) return [`Gestures fire now, but not every action of ${gestures}.`, mend, true];
  const aboutTab = stage.source === "camera" ? "This tab may stay in the background." : "You can close this tab.";
  return ["Gestures fire now.", [currentSetUp()?.afterwards ?? aboutTab], true];
}

export function nextStep() {
  const [headline, [words, button, action = () => {}], fires] = standing();
  return html`<section class="card next ${fires ? "firing" : ""}"><div class="row">
    <p class="grow" role="status" aria-label="Firing"><strong>${headline}</strong> ${words}</p>
    <button class="primary" ?hidden=${!button} @click=${clicks(action)}>${button}</button>
  </div></section>`;
}
