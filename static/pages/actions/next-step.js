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
 * @param {Binding[]} bindings
 * @param {Schemas["Keyboard"]} keys
 * @param {boolean} listeners whether any program has a token, or Home Assistant is told
 * @returns {Step | undefined}
 */
function missing(bindings, keys, listeners) {
  const doing = bindings.filter(({ action }) => action.kind !== "wake");
  const enabled = doing.filter(({ enabled }) => enabled);
  const presses = enabled.some(({ action }) => action.kind === "keys");
  const refusal = enabled.find(({ refusal }) => refusal)?.refusal;
  const { trouble } = stage;
  if (stage.says.connection) return [stage.says.connection];
  if (!doing.length && !listeners) return ["No gesture has an action yet. Take a set-up, or add an action below."];
  if (!enabled.length && !listeners) return ["All of these actions are switched off. Switch one on below."];
  if (presses && keys.obstacle) return [keys.obstacle];
  if (presses && !keys.on)
    return ["These gestures press keys in the program that is in front.", "Allow keys", () => allowKeys(true)];
  if (refusal) return [refusal];
  if (stage.source !== "camera")
    return [trouble || "The camera is off.", "Turn the camera on", () => stage.startCamera()];
  if (trouble) return [trouble];
  if (stage.says.compiling) return ["The method is being compiled."];
  if (arming.paused) return ["Another tab has the turn at firing, or is teaching."];
  if (!arming.on && arming.waker) return [`Make ${quoted([arming.waker])} to wake the other gestures.`];
  if (!arming.on)
    return [
      "One step is left: the actions are disarmed, as after every start of handspot.",
      "Arm them",
      () => arming.set(true),
    ];
  return undefined;
}

export function nextStep() {
  const [bindings, keys, tokens] = [ask(`${chooser.path}/actions`).value, keyboard(), ask("/tokens").value];
  const step =
    bindings && keys && tokens
      ? missing(bindings, keys, tokens.length > 0 || Boolean(announced().broker))
      : /** @type {Step} */ ([""]);
  const [words, button, action = () => {}] = step ?? [
    currentSetUp()?.afterwards ?? "This tab may stay in the background.",
  ];
  return html`<section class="card next ${step ? "" : "firing"}"><div class="row">
    <p class="grow" role="status" aria-label="Firing"><strong>${step ? "Gestures don't fire yet." : "Gestures fire now."}</strong> ${words}</p>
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
