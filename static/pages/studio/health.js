// What the check and the user's talk say about the vocabulary, and about each gesture.

import { html } from "../../lib/lit.js";
import { ask } from "../../lib/state.js";
import { sentence, times } from "../../lib/words.js";
import { chooser } from "../../shell/chooser.js";

/**
 * An answer that takes a while, once it is of the vocabulary as it now is.
 * @param {string} name
 */
function advice(name) {
  const { value, busy, problem } = ask(`${chooser.path}/${name}`, true);
  return {
    value: busy || problem ? undefined : value,
    excuse: problem ? sentence(problem.message) : "Checking…",
    busy,
  };
}

/** @returns {{ value?: Schemas["Report"], excuse: string, busy: boolean }} */
const check = () => advice("check");

/** @returns {{ value?: Schemas["Talk"], excuse: string, busy: boolean }} */
export const talkReport = () => advice("talk");

/** @param {string} name a gesture's */
export function findingsOf(name) {
  const about = (/** @type {Schemas["Finding"]} */ { kind, gesture, other }) =>
    gesture === name || (kind === "confusable" && other === name);
  return check().value?.findings.filter(about) ?? [];
}

/** @param {Gesture} gesture */
export function health({ name, stroke }) {
  const [report, talk] = [check(), talkReport().value];
  const [, right = 0, played = 0] = report.value?.gestures.find(([gesture]) => gesture === name) ?? [];
  const inTalk = talk?.counts.find(([gesture]) => gesture === name)?.[1] ?? 0;
  const parts = [
    !stroke ? "Has no take to go by" : played && `Fires ${right} of ${played}`,
    talk?.recordings.length && `${inTalk ? times(inTalk) : "never"} in your talk`,
  ];
  const well = stroke && right === played && !inTalk && !findingsOf(name).length;
  const line = report.value ? parts.filter(Boolean).join("; ") : report.busy && report.excuse;
  return html`<p class="status ${report.value ? (well ? "good" : "doubtful") : ""}">${line || ""}</p>`;
}

export function summary() {
  const { value, excuse, busy } = check();
  const percent = (/** @type {number} */ share) => `${Math.round(100 * share)}%`;
  const { findings = [], fire = null, leave_one_out = null } = value ?? {};
  const parts = [
    findings.length
      ? `The check has ${findings.length} ${findings.length > 1 ? "findings" : "finding"}, on the cards.`
      : "The check finds nothing wrong.",
    fire !== null && `Played back, ${percent(fire)} of the takes fire their gesture.`,
    leave_one_out !== null && `${percent(leave_one_out)} do so when the spotter isn't taught them (leave-one-out).`,
  ];
  return html`<p class="quiet" role="status" aria-label="The check" aria-busy=${busy} ?hidden=${!chooser.current.gestures.length}>
    ${value ? parts.filter(Boolean).join(" ") : excuse}</p>`;
}
