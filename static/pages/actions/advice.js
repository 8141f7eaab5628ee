// Works out whether gestures fire now and, if they don't, the one thing to do. next-step.js shows the answer.

import { quoted } from "../../lib/words.js";

/** @typedef {{ words: string, button?: string, action?: () => unknown }} Step What to do, maybe by a button. */
/** @typedef {{ headline: string, step: Step, fires: boolean }} Advice */

/**
 * Everything that decides whether gestures fire, and the means of changing it.
 * @typedef {object} Situation
 * @property {Binding[]} bindings
 * @property {boolean} hasListeners whether any program has a token, or Home Assistant or the OSC feed is told
 * @property {Record<string, { on?: boolean, obstacle?: string, why: string, button: string }>} permissions
 * @property {{ isOn: boolean, connection: string, trouble: string, compiling: string }} camera this browser's own
 * @property {SavedCamera} [savedCamera] one that the server watches for this vocabulary, or else the one that is shown
 * @property {{ on: boolean, paused: boolean, wakeGestures?: string[] }} arming
 * @property {string} [afterwards] what a ready-made set-up says to do once its gestures fire
 * @property {Remedies} remedies
 */

/**
 * @typedef {object} Remedies
 * @property {(permission: string) => unknown} allow
 * @property {() => unknown} startCamera
 * @property {() => unknown} arm
 * @property {(id: number) => unknown} armCamera
 * @property {(id: number) => unknown} watch
 */

const NOT_YET = "Gestures don't fire yet.";

/** @type {Advice} What to say until the server has answered. */
export const UNKNOWN = { headline: NOT_YET, step: { words: "" }, fires: false };

/**
 * @param {Situation} situation
 * @returns {Advice}
 */
export function adviceFor(situation) {
  const missing = missingStep(situation);
  if (missing) return { headline: NOT_YET, step: missing, fires: false };
  const hindered = actionsOf(situation).filter((binding) => binding.enabled && hindrance(binding, situation));
  const remedy = hindered.length ? hindrance(hindered[0], situation) : undefined;
  if (remedy) {
    const gestures = quoted([...new Set(hindered.map(({ gesture }) => gesture))]);
    return { headline: `Gestures fire now, but not every action of ${gestures}.`, step: remedy, fires: true };
  }
  const aboutTab = situation.camera.isOn ? "This tab may stay in the background." : "You can close this tab.";
  return { headline: "Gestures fire now.", step: { words: situation.afterwards ?? aboutTab }, fires: true };
}

/**
 * Returns the first thing that keeps every gesture from firing, if anything does.
 * @param {Situation} situation
 * @returns {Step | undefined}
 */
function missingStep(situation) {
  const { camera, savedCamera, hasListeners, remedies } = situation;
  if (camera.connection) return { words: camera.connection };
  const forBindings = hasListeners ? undefined : stepForBindings(situation);
  if (forBindings) return forBindings;
  if (savedCamera && !camera.isOn) return stepForSavedCamera(savedCamera, remedies);
  return stepForOwnCamera(situation);
}

/**
 * Returns why no binding can be carried out, if none can.
 * @param {Situation} situation
 * @returns {Step | undefined}
 */
function stepForBindings(situation) {
  const actions = actionsOf(situation);
  const { wakeGestures } = situation.arming;
  if (!actions.length && wakeGestures?.length) {
    return {
      words: `${quoted(wakeGestures)} wakes the slides on Present. For it to wake anything else, add an action below.`,
    };
  }
  if (!actions.length) return { words: "No gesture has an action yet. Take a set-up, or add an action below." };
  const enabled = actions.filter(({ enabled }) => enabled);
  if (!enabled.length) return { words: "All of these actions are switched off. Switch one on below." };
  const hindrances = enabled.map((binding) => hindrance(binding, situation));
  return hindrances.every(Boolean) ? hindrances[0] : undefined;
}

/**
 * Returns why a saved camera fires nothing, if it doesn't.
 * @param {SavedCamera} camera
 * @param {Remedies} remedies
 * @returns {Step | undefined}
 */
function stepForSavedCamera({ id, name, state, enabled, armed }, remedies) {
  if (!enabled) {
    return { words: `The camera “${name}” isn't being watched.`, button: "Watch it", action: () => remedies.watch(id) };
  }
  if (state !== "Watching.") return { words: `The camera “${name}”: ${state}` };
  if (armed) return undefined;
  return {
    words: `One step is left: the camera “${name}” is disarmed.`,
    button: "Arm it",
    action: () => remedies.armCamera(id),
  };
}

/**
 * Returns why this browser's camera fires nothing, if it doesn't.
 * @param {Situation} situation
 * @returns {Step | undefined}
 */
function stepForOwnCamera({ camera, arming, remedies }) {
  if (!camera.isOn) {
    const words = camera.trouble || "The camera is off.";
    return { words, button: "Turn the camera on", action: remedies.startCamera };
  }
  if (camera.trouble) return { words: camera.trouble };
  if (camera.compiling) return { words: "handspot is getting ready, for the first time." };
  if (arming.paused) return { words: "Another tab has the turn at firing, or is teaching." };
  if (arming.on) return undefined;
  if (arming.wakeGestures?.length) return { words: `Make ${quoted(arming.wakeGestures)} to wake the other gestures.` };
  return {
    words: "One step is left: the actions are disarmed, as after every start of handspot.",
    button: "Arm them",
    action: remedies.arm,
  };
}

/**
 * Returns what keeps a binding that is switched on from being carried out, if anything does.
 * @param {Binding} binding
 * @param {Situation} situation
 * @returns {Step | undefined}
 */
function hindrance({ permission: needed, refusal }, { permissions, remedies }) {
  if (needed) {
    const { on, obstacle, why, button } = permissions[needed];
    if (obstacle) return { words: obstacle };
    if (!on) return { words: why, button, action: () => remedies.allow(needed) };
  }
  return refusal ? { words: refusal } : undefined;
}

/**
 * Returns the bindings that do more than wake the others.
 * @param {Situation} situation
 */
const actionsOf = ({ bindings }) => bindings.filter(({ action }) => action.kind !== "wake");
