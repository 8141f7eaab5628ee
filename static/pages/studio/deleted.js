// What has been deleted lately, and can still be restored.

import { api } from "../../lib/api.js";
import { onClick } from "../../lib/controls.js";
import { html, repeat } from "../../lib/lit.js";
import { ask, refresh } from "../../lib/state.js";
import { edit } from "../../shell/undo.js";
import { picture } from "../../widgets/picture.js";

/** @param {Schemas["Deleted"]} row */
function restorable({ kind, name, within, stroke, restore: { method, path, body } }) {
  const what = name ? `“${name}”` : `a ${kind}`;
  return html`<li class="row small" aria-label="Deleted ${kind} ${name}">
    ${stroke ? picture(stroke, `The deleted ${kind}`, { plain: true }) : ""}
    <span class="grow">${name} <span class="quiet">${kind}${within && ` of ${within}`}</span></span>
    <button @click=${onClick(() => edit(`Restored ${what}.`, [method, path, body]))}>Restore</button>
  </li>`;
}

export function deleted() {
  /** @type {Schemas["Deleted"][]} */
  const rows = ask("/deleted").value ?? [];
  const empty = async () => {
    if (!confirm("Delete all of these for good?")) return;
    await api("DELETE", "/deleted");
    await refresh();
  };
  return html`<section class="card" ?hidden=${!rows.length}>
    <h2>Recently deleted <span class="quiet">kept for seven days</span></h2>
    <ul class="plain scrolls deleted">${repeat(rows, ({ restore }) => restore.path, restorable)}</ul>
    <div class="row small"><button class="bad" @click=${onClick(empty)}>Delete these for good</button></div>
  </section>`;
}
