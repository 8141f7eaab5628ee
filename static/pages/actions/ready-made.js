// The ready-made set-ups: vocabularies that come with their actions.

import { onClick } from "../../lib/controls.js";
import { html } from "../../lib/lit.js";
import { ask } from "../../lib/state.js";
import { chooser } from "../../shell/chooser.js";
import { mayLeave } from "../../shell/unsaved.js";

/** @typedef {Schemas["ShownReadyMade"]} ReadyMade */

/** @returns {ReadyMade[]} */
const all = () => ask("/ready-made").value ?? [];

/** Returns the set-up that the current vocabulary is named after, if any. */
export const currentSetUp = () => all().find(({ title }) => title === chooser.current.name);

/**
 * Chooses a set-up's vocabulary, which is made the first time.
 * @param {ReadyMade} setUp
 */
function take({ name, title }) {
  const made = chooser.entries.find((entry) => entry.name === title);
  return made ? chooser.choose(made.key) : chooser.make(`Made “${title}”.`, ["POST", "/ready-made", { name }]);
}

export function readyMade() {
  /** @param {ReadyMade} setUp */
  const tile = (setUp) => {
    const choose = onClick(() => mayLeave() && take(setUp));
    return html`<button aria-pressed=${setUp === currentSetUp()} @click=${choose}>
    <strong>${setUp.title}</strong> <span class="quiet">${setUp.about}</span></button>`;
  };
  return html`<div class="row ready" role="group" aria-label="Ready-made set-ups">${all().map(tile)}</div>`;
}
