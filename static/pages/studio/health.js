// What the check and the user's talk say about the vocabulary, and about each gesture.

import { html } from "../../lib/lit.js";
import { ask } from "../../lib/state.js";
import { sentence, times } from "../../lib/words.js";
import { chooser } from "../../shell/chooser.js";

/**
 * Asks for one of the vocabulary's slow reports. Its value is there only while it is up to date; until then, the
 * placeholder says why it is missing.
 * @param {string} name
 */
function slowReport(name) {
  const { value, busy, problem } = ask(`${chooser.path}/${name}`, true);
  return {
    value: busy || problem ? undefined : value,
    placeholder: problem ? sentence(problem.message) : "Checking…",
    busy,
  };
}

/** @returns {{ value?: Schemas["Report"], placeholder: string, busy: boolean }} */
const check = () => slowReport("check");

/** @returns {{ value?: Schemas["Talk"], placeholder: string, busy: boolean }} */
export const talkReport = () => slowReport("talk");

/**
 * Returns the check's findings about a gesture, with those in which it is confused with another.
 * @param {string} name a gesture's
 */
export function findingsOf(name) {
  const about = (/** @type {Schemas["Finding"]} */ { kind, gesture, other }) =>
    gesture === name || (kind === "confusable" && other === name);
  return check().value?.findings.filter(about) ?? [];
}

/**
 * Returns the line under a gesture's name: how many of its takes fire it, and how often it fires in the user's talk.
 * @param {Gesture} gesture
 */
export function health({ name, stroke }) {
  const report = check();
  const talk = talkReport().value;
  if (!report.value) return statusLine("", report.busy ? report.placeholder : "");
  const [, right = 0, played = 0] = report.value.gestures.find(([gesture]) => gesture === name) ?? [];
  const [, inTalk = 0] = talk?.counts.find(([gesture]) => gesture === name) ?? [];
  const parts = [];
  if (!stroke) parts.push("Has no take to go by");
  else if (played) parts.push(`Fires ${right} of ${played}`);
  if (talk?.recordings.length) parts.push(`${inTalk ? times(inTalk) : "never"} in your talk`);
  const isWell = stroke && right === played && !inTalk && !findingsOf(name).length;
  return statusLine(isWell ? "good" : "doubtful", parts.join("; "));
}

/**
 * @param {string} lamp the class that colours its lamp
 * @param {string} text
 */
function statusLine(lamp, text) {
  return html`<p class="status ${lamp}">${text}</p>`;
}

/** Returns what the check says about the vocabulary as a whole. */
export function summary() {
  const { value, placeholder, busy } = check();
  const percent = (/** @type {number} */ share) => `${Math.round(100 * share)}%`;
  const { findings = [], fire = null, leave_one_out = null } = value ?? {};
  const noun = findings.length > 1 ? "findings" : "finding";
  const parts = [
    findings.length ? `The check has ${findings.length} ${noun}, on the cards.` : "The check finds nothing wrong.",
  ];
  if (fire !== null) parts.push(`Played back, ${percent(fire)} of the takes fire their gesture.`);
  if (leave_one_out !== null) {
    parts.push(`${percent(leave_one_out)} do so when the spotter isn't taught them (leave-one-out).`);
  }
  return html`<p class="quiet" role="status" aria-label="The check" aria-busy=${busy} ?hidden=${!chooser.current.gestures.length}>
    ${value ? parts.join(" ") : placeholder}</p>`;
}
