// Makes a vocabulary of a folder or a zip. Its videos and photographs are tracked here, so they stay in this browser;
// the server gets a zip with their tracks in their places, and reads that as it does any other.

import { fileButton, onClick } from "../../lib/controls.js";
import { Interruption, showingErrors } from "../../lib/errors.js";
import { trackFile } from "../../lib/files.js";
import { html } from "../../lib/lit.js";
import { isSeen } from "../../lib/rows.js";
import { redraw } from "../../lib/state.js";
import { freeName } from "../../lib/words.js";
import { chooser } from "../../shell/chooser.js";
import { summaryOf } from "../../shell/restore.js";
import { stage } from "../../shell/stage.js";
import { askBeforeLeaving } from "../../shell/unsaved.js";
import { isMedia, isReadByServer, membersOfFolder, membersOfZip, trackPathFor, zipOf } from "./members.js";

/** @import { Member } from "./members.js" */

/**
 * How far the import has got, while one runs.
 * @type {{ done: number, all: number, path: string, stopped: boolean } | undefined}
 */
let progress;
/** @type {string[]} What the last import left out, or what the last download brought back. */
let notes = [];
let isDragging = false;

askBeforeLeaving(() => progress);

export function stopImporting() {
  if (!progress) return;
  progress.stopped = true;
  stage.stop();
}

/**
 * Tracks the videos and photographs among some members, one after another.
 * @param {Member[]} members
 * @returns {Promise<{ tracks: Member[], skipped: string[] }>} what the server gets, and why anything is left out
 */
async function trackMedia(members) {
  const media = members.filter(isMedia);
  const tracks = members.filter(isReadByServer);
  const skipped = [];
  const state = { done: 0, all: media.length, path: "", stopped: false };
  progress = state;
  for (const { path, read } of media) {
    state.path = path;
    redraw();
    /** @type {Row[]} */
    let rows = [];
    /** @type {string | undefined} */
    let failure;
    let wasInterrupted = false;
    try {
      const file = await read();
      if (!state.stopped) rows = await stage.readTrack(file);
    } catch (/** @type {any} */ error) {
      failure = (error.cause ?? error).message;
      wasInterrupted = error.cause instanceof Interruption;
    }
    if (state.stopped || stage.trouble || wasInterrupted) {
      throw new Error(`Nothing was imported. ${stage.trouble || "It was stopped."}`);
    }
    if (failure !== undefined) skipped.push(`${path}: ${failure}`);
    else if (!rows.some(isSeen)) skipped.push(`${path}: no hand is seen in it`);
    else tracks.push({ path: trackPathFor(path, tracks), read: async () => trackFile(path, rows) });
    state.done += 1;
  }
  return { tracks, skipped };
}

/**
 * Makes a vocabulary of the files of a folder or zip, and notes what was left out.
 * @param {string} title of the folder or zip
 * @param {Member[]} members
 * @param {File} [zip] the zip that holds them, if one does
 */
async function importMembers(title, members, zip) {
  if (progress) throw new Error("Wait until this import has finished, or stop it.");
  notes = [];
  try {
    const hasMedia = members.some(isMedia);
    const readyZip = hasMedia ? undefined : zip; // with nothing to track, it is sent as it is
    const { tracks, skipped } = readyZip ? { tracks: [], skipped: [] } : await trackMedia(members);
    notes = skipped.map((why) => `Left out ${why}.`);
    if (hasMedia && !tracks.length) throw new Error(`Nothing in ${title} can be used. The first: ${skipped[0]}.`);
    const name = freeName(title.replace(/\.zip$/i, "").trim() || "imported", chooser.entries);
    const query = new URLSearchParams({ name, skip_unusable: String(hasMedia) });
    const file = readyZip ?? new File([await zipOf(tracks)], title);
    const answer = await chooser.make(`Imported ${title}.`, ["POST", `/imports?${query}`, file]);
    if (!answer.id) notes = [summaryOf(answer)];
    for (const why of answer.unusable ?? []) notes.push(`Left out ${why.replace(/\.csv:/, ":")}.`);
    if (answer.left_out?.length)
      notes.push(`Left out, since they lay in no gesture's folder: ${answer.left_out.join(", ")}.`);
  } finally {
    progress = undefined;
    redraw();
  }
}

/** @param {File[]} files */
export async function importZip([zip]) {
  await importMembers(zip.name, await membersOfZip(zip), zip);
}

/** @param {File[]} files those of a folder, with their paths */
function importFolder(files) {
  const members = files.map((file) => ({ path: file.webkitRelativePath, read: async () => file }));
  return importMembers(members[0].path.split("/")[0], members);
}

const importDropped = showingErrors(async (/** @type {DataTransferItem[]} */ items) => {
  const [zip] = items.flatMap((item) => item.getAsFile() ?? []).filter(({ name }) => /\.zip$/i.test(name));
  const entries = items.flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (zip && items.length === 1) return importZip([zip]);
  if (!entries.some(({ isDirectory }) => isDirectory))
    throw new Error("Drop a folder or one zip, which holds a folder of videos or photographs for each gesture.");
  const members = (await Promise.all(entries.map(membersOfFolder))).flat();
  return importMembers(entries.length === 1 ? entries[0].name : "imported", members);
});

for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(type, (event) => {
    if (location.pathname !== "/studio" || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const isOver = type === "dragover";
    if (isOver !== isDragging) redraw();
    isDragging = isOver;
    if (type === "drop") importDropped([...event.dataTransfer.items]);
  });
}

/**
 * Returns the import's progress while one runs, and otherwise the hint to drop a folder, with the last import's notes.
 */
export function importing() {
  if (!progress) {
    return html`<div class="row small drop ${isDragging ? "dragging" : ""}">
      <p class="quiet grow">Or drop a folder or a zip here, with a folder of videos or photographs for each gesture. It
        becomes a new vocabulary.</p>
      ${fileButton("Choose a folder", importFolder, { folder: true })}
    </div>
    <div class="quiet scrolls" role="status" aria-label="Imported" tabindex="0" ?hidden=${!notes.length}>
      ${notes.map((note) => html`<p>${note}</p>`)}</div>`;
  }
  const { done, all, path } = progress;
  return html`<div class="row small" role="group" aria-label="Importing">
    <progress aria-label="Clips done" max=${all} value=${done}></progress>
    <p class="grow" role="status">${done < all ? `Following the hand in ${done + 1} of ${all}: ${path}` : "Saving…"}</p>
    <button @click=${onClick(stopImporting)}>Stop importing</button>
  </div>`;
}
