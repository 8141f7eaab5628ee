// Keeps the server's spotter as the page wants it, and hands its results to that page.

import { latest } from "../lib/events.js";
import { sentence } from "../lib/words.js";
import { link } from "../stream/link.js";
import { chooser } from "./chooser.js";
import { pin } from "./pin.js";
import { showsMask } from "./settings.js";
import { stage } from "./stage.js";

const [COMPILED_YET_MS, ASK_AGAIN_MS] = [500, 5000];

/** @typedef {{ page: Page, opening: Opening, spotters: string, watched: string }} Wish */

/** @type {Wish | undefined} */
let wanted;
/** @type {Wish | undefined} */
let sent;
/** @type {Page | undefined} */
let listener;
let again = 0;
let lost = false; // the connection

/** The method and sensitivity that are saved with the vocabulary. */
export function savedLane() {
  const { method, sensitivity } = chooser.current.setup;
  return { method, settings: { sensitivity }, hand: pin.hand };
}

/**
 * Call it after a page is drawn.
 * @param {Page} page
 */
export function spotFor(page) {
  if (!chooser.loaded) return;
  const { key, revision, setup } = chooser.current;
  /** @type {Opening} */
  const opening = {
    vocabulary: key,
    lanes: [savedLane()],
    tracking: setup.tracking,
    zone: stage.mounting.zone,
    mask: showsMask,
    ...page.opening?.(),
  };
  const spotters = JSON.stringify([revision, opening], (name, value) =>
    ["tables", "hand"].includes(name) ? 0 : value,
  );
  const watched = JSON.stringify({ tables: opening.lanes.map(({ tables }) => tables), hand: pin.hand });
  if (page === wanted?.page && spotters === wanted.spotters && watched === wanted.watched) return;
  wanted = { page, opening, spotters, watched };
  open();
}

const open = latest(async () => {
  const [before, wish] = [sent, /** @type {Wish} */ (wanted)];
  const same = before?.page === wish.page && before.spotters === wish.spotters;
  sent = undefined;
  const answer = same ? link.call("watch", JSON.parse(wish.watched)) : link.call("open", wish.opening);
  /** @type {{ lanes?: Schemas["Past"][], compiling?: string, offline?: boolean, error?: string }} */
  const { lanes, compiling = "", offline, error = "" } = await answer.catch(({ message }) => ({ error: message }));
  stage.say({ compiling, refusal: offline ? "The server isn't answering." : sentence(error) });
  if (lanes) {
    [sent, listener] = [wish, wish.page];
    listener.opened?.(lanes);
    stage.showLegend((lanes.find(({ legend }) => legend.guide) ?? lanes[lanes.length - 1]).legend);
  } else if (!lost) {
    clearTimeout(again);
    again = setTimeout(() => sent || open(), compiling ? COMPILED_YET_MS : ASK_AGAIN_MS);
  }
});

link.results.listen((result) => listener === wanted?.page && listener?.hear?.(result));
link.connection.listen((state) => {
  if (state === "up" && lost && wanted) open();
  if (state !== "up") sent = undefined;
  lost = state !== "up";
});
