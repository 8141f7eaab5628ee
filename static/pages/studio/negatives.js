// The vocabulary's negative examples: motions that must not fire.

import { onClick } from "../../lib/controls.js";
import { html, repeat } from "../../lib/lit.js";
import { ask } from "../../lib/state.js";
import { chooser } from "../../shell/chooser.js";
import { edit } from "../../shell/undo.js";
import { picture } from "../../widgets/picture.js";

export function negatives() {
  if (!chooser.current.negatives) return "";
  /** @type {Take[]} */
  const all = ask(`${chooser.path}/negatives`).value ?? [];
  /** @param {Take} negative */
  const item = ({ id, stroke }) => html`<li>${picture(stroke, "A negative example", { plain: true })}
    <button @click=${onClick(() => edit("Deleted a negative example.", ["PATCH", `/negatives/${id}`, { deleted: true }]))}>Delete</button>
  </li>`;
  return html`<section class="card">
    <h2>Negative examples <span class="quiet">motion that must not fire</span></h2>
    <ul class="plain negatives small" aria-label="Negative examples">${repeat(all, ({ id }) => id, item)}</ul>
  </section>`;
}
