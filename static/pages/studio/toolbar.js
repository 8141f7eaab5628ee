import { api } from "../../lib/api.js";
import { attempt } from "../../lib/dom.js";
import { download, picked } from "../../lib/files.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { freeName, nameField } from "../../widgets/controls.js";
import { edit } from "../../widgets/undo.js";

/**
 * What can be done to the vocabulary as a whole.
 * @param {Chooser} chooser
 */
export function toolbar(chooser) {
  const { key, name, starter } = chooser.current;
  const path = `/vocabularies/${key}`;
  const back = { afterUndo: () => chooser.choose(key) };
  const create = (/** @type {string} */ name, /** @type {boolean} */ copy) =>
    attempt(() => chooser.create(freeName(name, chooser.entries), copy));
  const importZip = attempt(async (/** @type {File[]} */ [file]) => {
    const query = new URLSearchParams({
      name: freeName(file.name.replace(/\.zip$/i, "") || "imported", chooser.entries),
    });
    const id = await edit(`Imported ${file.name}.`, ["POST", `/imports?${query}`, file], back);
    if (id) await chooser.choose(String(id)); // an account's download has many
  });
  const rename = (/** @type {string} */ to) => edit(`Renamed “${name}”.`, ["PATCH", path, { name: to }]);
  const remove = attempt(() => edit(`Deleted “${name}”.`, ["PATCH", path, { deleted: true }], back));
  return html`
    ${
      starter
        ? html`<p class="grow"><strong>${name}</strong> is a starter, with synthetic takes. Copy it to make it yours.</p>`
        : nameField("Name of the vocabulary", name, rename)
    }
    <button class=${starter ? "primary" : ""} @click=${create(starter ? `my ${name}` : name, true)}>Copy vocabulary</button>
    <button @click=${create("untitled", false)}>New vocabulary</button>
    <button ?hidden=${starter} @click=${remove}>Delete vocabulary</button>
    <button @click=${attempt(async () => download(`${name}.zip`, await api("GET", `${path}/export`)))}>Export</button>
    <label class="button">Import<input type="file" accept=".zip" class="unseen" @change=${picked(importZip)}></label>`;
}
