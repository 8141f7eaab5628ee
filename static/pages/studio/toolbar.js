import { api } from "../../lib/api.js";
import { checkbox, fileButton, nameField, onClick } from "../../lib/controls.js";
import { download } from "../../lib/files.js";
import { html } from "../../lib/lit.js";
import { refresh } from "../../lib/state.js";
import { freeName } from "../../lib/words.js";
import { chooser, copyName } from "../../shell/chooser.js";
import { restore } from "../../shell/restore.js";
import { sensitivity } from "../../shell/settings.js";
import { teacher } from "../../shell/teacher.js";
import { edit } from "../../shell/undo.js";
import { importZip } from "./importing.js";

let showsMore = false;
let restored = ""; // what the last download brought back

/**
 * Makes a vocabulary under a free name like `wanted`: an empty one, or a copy of the one with this key.
 * @param {string} wanted
 * @param {string | null} copy_of
 */
function create(wanted, copy_of) {
  const name = freeName(wanted, chooser.entries);
  return chooser.make(`Made “${name}”.`, ["POST", "/vocabularies", { name, copy_of }]);
}

/** @param {File[]} files */
async function restoreFile([file]) {
  restored = await restore(file);
  await refresh();
}

const hasAccounts = () => Boolean(document.querySelector("header a[href='/account']"));

/** Returns the controls that download and restore all the data. With accounts they are on the Account page instead. */
function allDataControls() {
  const save = async () => download("handspot-data.zip", await api("POST", "/download"));
  return html`<div class="row" ?hidden=${!showsMore || hasAccounts()}>
    <p class="quiet grow">All your vocabularies, recordings and actions, with their passwords:</p>
    <button @click=${onClick(save)}>Download everything</button>
    ${fileButton("Restore a download", restoreFile, { accept: ".zip" })}
  </div>
  <p class="quiet" role="status" aria-label="Restored" ?hidden=${!showsMore || !restored}>${restored}</p>`;
}

/** Returns the controls for the vocabulary as a whole. */
export function toolbar() {
  const { key, name, starter, shared } = chooser.current;
  const { path, copy } = chooser;
  const rename = (/** @type {string} */ to) => edit(`Renamed “${name}”.`, ["PATCH", path, { name: to }]);
  const remove = () => edit(`Deleted “${name}”.`, ["PATCH", path, { deleted: true }], chooser.bookmark());
  const share = (/** @type {boolean} */ on) =>
    edit(`${on ? "Shared" : "Stopped sharing"} “${name}”.`, ["PATCH", path, { shared: on }]);
  const whose = shared ? "Someone shares this with everyone here." : "This is a starter.";
  const whereChangesGo = copy
    ? html`Changes go into your copy, <a href="/studio?${new URLSearchParams({ vocabulary: copy.name })}">${copy.name}</a>.`
    : "Your first change makes your own copy.";
  const aStarter = html`<div class="grow"><h2 class="title">${name}</h2>
    <p class="quiet">${whose} ${whereChangesGo}</p></div>`;
  return html`<div class="row" ?inert=${teacher.hasTake}>
      ${starter ? aStarter : nameField("Name of the vocabulary", name, rename)}
      <button @click=${onClick(() => create("untitled", null))}>New vocabulary</button>
      <button aria-expanded=${showsMore} @click=${() => (showsMore = !showsMore)}>Manage</button>
    </div>
    <div class="row" ?hidden=${!showsMore} ?inert=${teacher.hasTake}>
      ${sensitivity()}
      <button @click=${onClick(() => create(starter ? copyName(name) : name, key))}>Copy vocabulary</button>
      <button @click=${onClick(async () => download(`${name}.zip`, await api("GET", `${path}/export`)))}>Export</button>
      ${fileButton("Import", importZip, { accept: ".zip" })}
      <button class="bad" ?hidden=${starter} @click=${onClick(remove)}>Delete vocabulary</button>
    </div>
    <div class="row" ?hidden=${starter || !hasAccounts()}>
      ${checkbox("Share with everyone on this server", shared, share)}
      <p class="quiet grow">They can use and copy its gestures, and don't see its actions.</p>
    </div>
    ${allDataControls()}`;
}
