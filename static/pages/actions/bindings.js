// A row for each gesture, with what it is bound to.

import { api } from "../../lib/api.js";
import { earlierOf } from "../../lib/bindings.js";
import { checkbox, clicks } from "../../lib/controls.js";
import { html, nothing, repeat } from "../../lib/lit.js";
import { ask, redraw, refresh } from "../../lib/state.js";
import { chooser } from "../../shell/chooser.js";
import { edit } from "../../shell/undo.js";
import { PAGE, Pages } from "../../widgets/pages.js";
import { picture } from "../../widgets/picture.js";
import { titleOf as commandTitle } from "../present/commands.js";
import { form } from "./form.js";
import { titleOf } from "./keys.js";
import { permission } from "./permissions.js";
import { needsReview, review, reviewOf } from "./review.js";

const SWITCH_WINDOWS_S = 3; // before a key or the mouse is tried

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
const pages = new Pages();

/** @param {Binding} binding */
async function tryIt({ id, permission: needed, refusal }) {
  const isOnDesktop = needed === "keys" || needed === "mouse";
  for (let left = isOnDesktop && !refusal ? SWITCH_WINDOWS_S : 0; left > 0; left--) {
    countdowns.set(id, left);
    redraw();
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
  countdowns.delete(id);
  await api("POST", `/actions/${id}/try`);
  await refresh("/actions");
}

/** @param {Binding} binding */
function summaryOf({ action, summary }) {
  if (action.kind === "key_dial") return `presses ${titleOf(String(action.more))} or ${titleOf(String(action.less))}`;
  return action.kind === "keys" ? `presses ${titleOf(String(action.keys))}` : summary;
}

/** @param {Binding} binding */
function line(binding) {
  const { id, gesture, enabled, action, refusal, tried_at, problem, report } = binding;
  if (form.edits(binding)) return html`<li>${form.view()}</li>`;
  const change = (/** @type {string} */ verb, /** @type {object} */ fields) =>
    edit(`${verb} an action of “${gesture}”.`, ["PATCH", `/actions/${id}`, fields]);
  const switchTo = (/** @type {boolean} */ on) => change(on ? "Switched on" : "Switched off", { enabled: on });
  const summary = summaryOf(binding);
  const earlier = earlierOf(binding).map((name) => `“${name}”`);
  const sequence = earlier.length ? `, only after ${earlier.join(", then ")}` : "";
  const last = tried_at
    ? `${new Date(1000 * tried_at).toLocaleTimeString()}: ${problem || (report ? "It ran." : "Sent.")}`
    : "";
  const countdown = countdowns.has(id) && `Bring the other program to the front: ${countdowns.get(id)}`;
  const isAllowed = !binding.permission || permission(binding.permission)?.on; // if not, the top line says so
  const wrong = (isAllowed && refusal) || problem;
  return html`<li class="row small" aria-label="${gesture} ${summary}">
    <div class="grow">
      <p class=${enabled ? "" : "quiet"}>${summary}<span class="quiet">${WHILE_HELD[String(action.when)]}${sequence}</span></p>
      <p class="quiet ${wrong && !countdown ? "bad" : ""}" role="status">${countdown || (isAllowed && refusal) || last}</p>
      <pre class="report" ?hidden=${!report}>${report}</pre>
    </div>
    ${checkbox("On", enabled, (on) => (needsReview(binding) ? review(binding) : switchTo(on)))}
    <button @click=${clicks(() => (needsReview(binding) ? review(binding) : tryIt(binding)))}>Try it</button>
    <button @click=${() => form.open(gesture, binding)}>Edit</button>
    <button @click=${clicks(() => change("Deleted", { deleted: true }))}>Delete</button>
    ${reviewOf(binding, () => switchTo(true))}
  </li>`;
}

/**
 * @param {Gesture} gesture
 * @param {Binding[]} bindings
 */
function row({ name, stroke, command }, bindings) {
  const nothingYet = html`<li class="quiet">no action yet${command ? `; on Present, ${commandTitle(command)}` : ""}</li>`;
  return html`<li class="bound" aria-label=${name}>
    ${stroke ? picture(stroke, `How to make ${name}`) : html`<span></span>`}
    <strong>${name}</strong>
    <ul class="plain">
      ${repeat(bindings, ({ id }) => id, line)}
      ${form.addsTo(name) ? html`<li>${form.view()}</li>` : bindings.length ? nothing : nothingYet}
    </ul>
    <span class="small"><button aria-label="Add an action to ${name}" title="Add an action" @click=${() => form.open(name)}>
      ${bindings.length ? "+" : "Add an action"}</button></span>
  </li>`;
}

export function rows() {
  /** @type {Binding[]} */
  const bindings = ask(`${chooser.path}/actions`).value ?? [];
  const [{ gestures }, bound] = [chooser.current, Map.groupBy(bindings, ({ gesture }) => gesture)];
  const shown = gestures.filter(({ name }, n) => n < PAGE * pages.count || bound.has(name));
  return html`<section class="card">
    <p class="quiet" ?hidden=${shown.length > 0}>This vocabulary has no gestures yet. Teach one in the <a href="/studio">Studio</a>.</p>
    <ul class="plain" aria-label="Gestures">
      ${repeat(
        shown,
        ({ name }) => name,
        (gesture) => row(gesture, bound.get(gesture.name) ?? []),
      )}
    </ul>
    ${pages.more(gestures.length)}
  </section>`;
}
