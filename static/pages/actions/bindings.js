// A row for each gesture, with what it is bound to.

import { api } from "../../lib/api.js";
import { earlierOf } from "../../lib/bindings.js";
import { checkbox, onClick } from "../../lib/controls.js";
import { html, nothing, repeat } from "../../lib/lit.js";
import { ask, redraw, refresh } from "../../lib/state.js";
import { chooser } from "../../shell/chooser.js";
import { edit } from "../../shell/undo.js";
import { Pager } from "../../widgets/pager.js";
import { picture } from "../../widgets/picture.js";
import { commandTitle } from "../present/commands.js";
import { form } from "./form.js";
import { keyTitle } from "./key-names.js";
import { permission } from "./permissions.js";
import { needsReview, review, reviewOf } from "./review.js";

const SWITCH_WINDOWS_S = 3; // in which the user brings another program to the front, to try a key or the mouse on it

/** @type {Record<string, string>} */
const WHILE_HELD = {
  held: ", again while held",
  turning: ", as a dial that turns",
  across: ", as a dial that moves across",
  up: ", as a dial that moves up",
  apart: ", as a dial between two hands",
};

/** @type {Map<number, number>} The seconds until a binding is tried, by its id. */
const countdowns = new Map();
const pager = new Pager();

/**
 * Carries a binding's action out once, after a countdown if it acts on the program that is in front.
 * @param {Binding} binding
 */
async function tryIt({ id, permission: needed, refusal }) {
  const isOnDesktop = needed === "keys" || needed === "mouse";
  const seconds = isOnDesktop && !refusal ? SWITCH_WINDOWS_S : 0;
  for (let left = seconds; left > 0; left--) {
    countdowns.set(id, left);
    redraw();
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
  countdowns.delete(id);
  await api("POST", `/actions/${id}/try`);
  await refresh("/actions");
}

/**
 * Returns what a binding does, in words. For keys it has their titles, where the server's summary has their names.
 * @param {Binding} binding
 */
function summaryOf({ action, summary }) {
  if (action.kind === "key_dial") return `presses ${keyTitle(String(action.more))} or ${keyTitle(String(action.less))}`;
  return action.kind === "keys" ? `presses ${keyTitle(String(action.keys))}` : summary;
}

/**
 * Returns the line under a binding: its countdown, or why it is refused, or how it last went.
 * @param {Binding} binding
 * @returns {{ text: string, isBad: boolean }}
 */
function statusOf({ id, permission: needed, refusal, tried_at, problem, report }) {
  if (countdowns.has(id)) return { text: `Bring the other program to the front: ${countdowns.get(id)}`, isBad: false };
  const isAllowed = !needed || permission(needed)?.on; // if not, the top line says so
  if (isAllowed && refusal) return { text: refusal, isBad: true };
  const success = report ? "It ran." : "Sent.";
  const text = tried_at ? `${new Date(1000 * tried_at).toLocaleTimeString()}: ${problem || success}` : "";
  return { text, isBad: Boolean(problem) };
}

/**
 * Returns one binding with its controls, or the form while it is being edited.
 * @param {Binding} binding
 */
function line(binding) {
  const { id, gesture, enabled, action, report } = binding;
  if (form.edits(binding)) return html`<li>${form.view()}</li>`;
  const change = (/** @type {string} */ verb, /** @type {object} */ fields) =>
    edit(`${verb} an action of “${gesture}”.`, ["PATCH", `/actions/${id}`, fields]);
  const switchTo = (/** @type {boolean} */ on) => change(on ? "Switched on" : "Switched off", { enabled: on });
  const summary = summaryOf(binding);
  const earlier = earlierOf(binding).map((name) => `“${name}”`);
  const sequence = earlier.length ? `, only after ${earlier.join(", then ")}` : "";
  const status = statusOf(binding);
  return html`<li class="row small" aria-label="${gesture} ${summary}">
    <div class="grow">
      <p class=${enabled ? "" : "quiet"}>${summary}<span class="quiet">${WHILE_HELD[String(action.when)]}${sequence}</span></p>
      <p class="quiet ${status.isBad ? "bad" : ""}" role="status">${status.text}</p>
      <pre class="report" ?hidden=${!report}>${report}</pre>
    </div>
    ${checkbox("On", enabled, (on) => (needsReview(binding) ? review(binding) : switchTo(on)))}
    <button @click=${onClick(() => (needsReview(binding) ? review(binding) : tryIt(binding)))}>Try it</button>
    <button @click=${() => form.open(gesture, binding)}>Edit</button>
    <button @click=${onClick(() => change("Deleted", { deleted: true }))}>Delete</button>
    ${reviewOf(binding, () => switchTo(true))}
  </li>`;
}

/**
 * Returns one gesture with all its bindings.
 * @param {Gesture} gesture
 * @param {Binding[]} bindings
 */
function row({ name, stroke, command }, bindings) {
  const onPresent = command ? `; on Present, ${commandTitle(command)}` : "";
  const nothingYet = bindings.length ? nothing : html`<li class="quiet">no action yet${onPresent}</li>`;
  return html`<li class="bound" aria-label=${name}>
    ${stroke ? picture(stroke, `How to make ${name}`) : html`<span></span>`}
    <strong>${name}</strong>
    <ul class="plain">
      ${repeat(bindings, ({ id }) => id, line)}
      ${form.addsTo(name) ? html`<li>${form.view()}</li>` : nothingYet}
    </ul>
    <span class="small"><button aria-label="Add an action to ${name}" title="Add an action" @click=${() => form.open(name)}>
      ${bindings.length ? "+" : "Add an action"}</button></span>
  </li>`;
}

/** Returns the list of gestures. One that has a binding is shown even if it is on a later page. */
export function rows() {
  /** @type {Binding[]} */
  const bindings = ask(`${chooser.path}/actions`).value ?? [];
  const { gestures } = chooser.current;
  const bound = Map.groupBy(bindings, ({ gesture }) => gesture);
  const shown = gestures.filter(({ name }, n) => n < pager.limit || bound.has(name));
  return html`<section class="card">
    <p class="quiet" ?hidden=${shown.length > 0}>This vocabulary has no gestures yet. Teach one in the <a href="/studio">Studio</a>.</p>
    <ul class="plain" aria-label="Gestures">
      ${repeat(
        shown,
        ({ name }) => name,
        (gesture) => row(gesture, bound.get(gesture.name) ?? []),
      )}
    </ul>
    ${pager.more(gestures.length)}
  </section>`;
}
