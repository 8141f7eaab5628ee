// Whether gestures fire now and, if they don't, the one thing to do.

import { api } from "../../lib/api.js";
import { checkbox, clicks } from "../../lib/controls.js";
import { html } from "../../lib/lit.js";
import { ask, refresh } from "../../lib/state.js";
import { quoted } from "../../lib/words.js";
import { arming } from "../../shell/arming.js";
import { chooser } from "../../shell/chooser.js";
import { stage } from "../../shell/stage.js";
import { announced } from "./brokers.js";
import { currentSetUp } from "./ready-made.js";

/** @typedef {[words: string, button?: string, action?: () => unknown]} Step */

/** @returns {Schemas["Keyboard"] | undefined} */
const keyboard = () => ask("/keys").value;

/** @param {boolean} on */
async function allowKeys(on) {
  await api("PUT", "/keys", { on });
  await refresh();
}

/**
 * What keeps a binding that is switched on from being carried out.
 * @param {Binding} binding
 * @param {Schemas["Keyboard"]} keys
 * @returns {Step | undefined}
 */
function hindrance({ action, refusal }, keys) {
  if (action.kind === "keys" && keys.obstacle) return [keys.obstacle];
  if (action.kind === "keys" && !keys.on)
    return ["These gestures press keys in the program that is in front.", "Allow keys", () => allowKeys(true)];
  return refusal ? [refusal] : undefined;
}

/** @param {Binding[]} bindings */
const thatAct = (bindings) => bindings.filter(({ action }) => action.kind !== "wake");

/**
 * What keeps every gesture from firing.
 * @param {Binding[]} bindings
 * @param {Schemas["Keyboard"]} keys
 * @param {boolean} listeners whether any program has a token, or Home Assistant is told
 * @returns {Step | undefined}
 */
function missing(bindings, keys, listeners) {
  const enabled = thatAct(bindings).filter(({ enabled }) => enabled);
  const { trouble } = stage;
  if (stage.says.connection) return [stage.says.connection];
  if (!thatAct(bindings).length && !listeners && arming.wakers?.length)
    return [`${quoted(arming.wakers)} wakes the slides on Present. For it to wake anything else, add an action below.`];
  if (!thatAct(bindings).length && !listeners)
    return ["No gesture has an action yet. Take a set-up, or add an action below."];
  if (!enabled.length && !listeners) return ["All of these actions are switched off. Switch one on below."];
  if (!listeners && enabled.every((binding) => hindrance(binding, keys))) return hindrance(enabled[0], keys);
  if (stage.source !== "camera")
    return [trouble || "The camera is off.", "Turn the camera on", () => stage.startCamera()];
  if (trouble) return [trouble];
  if (stage.says.compiling) return ["The method is being compiled."];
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
  const [bindings, keys, tokens] = [ask(`${chooser.path}/actions`).value, keyboard(), ask("/tokens").value];
  if (!bindings || !keys || !tokens) return ["Gestures don't fire yet.", [""], false];
  const step = missing(bindings, keys, tokens.length > 0 || Boolean(announced().broker));
  if (step) return ["Gestures don't fire yet.", step, false];
  const hindered = thatAct(bindings).filter((binding) => binding.enabled && hindrance(binding, keys));
  const gestures = quoted([...new Set(hindered.map(({ gesture }) => gesture))]);
  const mend = hindered.length ? hindrance(hindered[0], keys) : undefined;
  if (mend) return [`Gestures fire now, but not every action of ${gestures}.`, mend, true];
  return ["Gestures fire now.", [currentSetUp()?.afterwards ?? "This tab may stay in the background."], true];
}

export function nextStep() {
  const [headline, [words, button, action = () => {}], fires] = standing();
  return html`<section class="card next ${fires ? "firing" : ""}"><div class="row">
    <p class="grow" role="status" aria-label="Firing"><strong>${headline}</strong> ${words}</p>
    <button class="primary" ?hidden=${!button} @click=${clicks(action)}>${button}</button>
  </div></section>`;
}

export function keySwitch() {
  const { on = false, obstacle = "" } = keyboard() ?? {};
  return html`<div class="row">
    ${checkbox("Let gestures press keys", on, allowKeys)}
    <p class="quiet grow">${obstacle || "They go to whichever program is in front."}</p>
  </div>`;
}
