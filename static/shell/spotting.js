// Keeps the server's spotter as the page wants it, and hands its results to that page.

import { latest } from "../lib/events.js";
import { attempt } from "../lib/problem.js";
import { link } from "../stream/link.js";
import { chooser } from "./chooser.js";
import { showsMask } from "./settings.js";
import { stage } from "./stage.js";

const ASK_AGAIN_MS = 500;

/** @typedef {{ page: Page, opening: Opening, spotters: string, tables: string }} Wish */

/** @type {Wish | undefined} */
let wanted;
/** @type {Wish | undefined} */
let sent;
/** @type {Page | undefined} */
let listener;
let lost = false; // the connection

/**
 * Call it after a page is drawn.
 * @param {Page} page
 */
export function spotFor(page) {
  if (!chooser.loaded) return;
  const { key, revision, setup } = chooser.current;
  const lanes = [{ method: setup.method, settings: { sensitivity: setup.sensitivity } }];
  /** @type {Opening} */
  const opening = { vocabulary: key, lanes, tracking: setup.tracking, mask: showsMask, ...page.opening?.() };
  const spotters = JSON.stringify([revision, opening], (name, value) => (name === "tables" ? Boolean(value) : value));
  const tables = JSON.stringify(opening.lanes.map(({ tables }) => tables));
  if (page === wanted?.page && spotters === wanted.spotters && tables === wanted.tables) return;
  wanted = { page, opening, spotters, tables };
  open();
}

const open = attempt(
  latest(async () => {
    const [before, wish] = [sent, /** @type {Wish} */ (wanted)];
    const same = before?.spotters === wish.spotters && wish.opening.lanes[0].tables;
    sent = undefined;
    const answer = same ? link.call("watch", { tables: JSON.parse(wish.tables) }) : link.call("open", wish.opening);
    /** @type {{ lanes?: Schemas["Past"][], compiling?: string }} */
    const { lanes, compiling } = await answer;
    stage.say({ compiling: compiling ?? "" });
    if (compiling) setTimeout(() => sent || open(), ASK_AGAIN_MS);
    if (!lanes) return;
    [sent, listener] = [wish, wish.page];
    listener.opened?.(lanes);
    stage.showLegend((lanes.find(({ legend }) => legend.guide) ?? lanes[lanes.length - 1]).legend);
  }),
);

link.results.listen((result) => listener === wanted?.page && listener?.hear?.(result));
link.connection.listen((state) => {
  if (state === "up" && lost && wanted) open();
  if (state !== "up") sent = undefined;
  lost = state !== "up";
});
