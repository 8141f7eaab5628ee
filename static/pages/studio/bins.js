// Negative examples, and what has been deleted.

import { api } from "../../lib/api.js";
import { clicks } from "../../lib/controls.js";
import { html, repeat } from "../../lib/lit.js";
import { ask, refresh } from "../../lib/state.js";
import { chooser } from "../../shell/chooser.js";
import { edit } from "../../shell/undo.js";
import { picture } from "../../widgets/picture.js";

export function negatives() {
  if (!chooser.current.negatives) return "";
  /** @type {Take[]} */
  const all = ask(`${chooser.path}/negatives`).value ?? [];
  /** @param {Take} negative */
  const item = ({ id, stroke }) => html`<li>${picture(stroke, "A negative example", { plain: true })}
    <button @click=${clicks(() => edit("Deleted a negative example.", ["PATCH", `/negatives/${id}`, { deleted: true }]))}>Delete</button>
  </li>`;
  return html`<section class="card">
    <h2>Negative examples <span class="quiet">motion that must not fire</span></h2>
    <ul class="plain negatives small" aria-label="Negative examples">${repeat(all, ({ id }) => id, item)}</ul>
  </section>`;
}

/** @param {Schemas["Deleted"]} row */
function restorable({ kind, name, within, stroke, restore: { method, path, body } }) {
  return html`<li class="row small" aria-label="Deleted ${kind} ${name}">
    ${stroke ? picture(stroke, `The deleted ${kind}`, { plain: true }) : ""}
    <span class="grow">${name} <span class="quiet">${kind}${within && ` of ${within}`}</span></span>
    <button @click=${clicks(() => edit(`Restored ${name ? `“${name}”` : `a ${kind}`}.`, [method, path, body]))}>Restore</button>
  </li>`;
}

export function deleted() {
  /** @type {Schemas["Deleted"][]} */
  const rows = ask("/deleted").value ?? [];
  const empty = () => confirm("Delete all of these for good?") && api("DELETE", "/deleted").then(() => refresh());
  return html`<section class="card" ?hidden=${!rows.length}>
    <h2>Recently deleted <span class="quiet">kept for seven days</span></h2>
    <ul class="plain scrolls deleted">${repeat(rows, ({ restore }) => restore.path, restorable)}</ul>
    <div class="row small"><button class="bad" @click=${clicks(empty)}>Delete these for good</button></div>
  </section>`;
}
