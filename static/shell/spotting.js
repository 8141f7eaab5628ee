// Keeps the server's spotter as the page wants it, and hands its results to that page.

import { coalesced } from "../lib/events.js";
import { sentence } from "../lib/words.js";
import { link } from "../stream/link.js";
import { chooser } from "./chooser.js";
import { pin } from "./pin.js";
import { showsMask } from "./settings.js";
import { stage } from "./stage.js";

const ASK_WHILE_COMPILING_MS = 500;
const ASK_AFTER_FAILURE_MS = 5000;

/**
 * What a page wants of the spotter. The two texts are JSON, so that they can be compared.
 * @typedef {object} SpotterRequest
 * @property {Page} page
 * @property {OpenMessage} message
 * @property {string} spotters the part that needs new spotters if it changes
 * @property {string} watched the tables and the hand that are shown, which running spotters can change
 */

/** @type {SpotterRequest | undefined} The latest request. */
let wanted;
/** @type {SpotterRequest | undefined} The request that the server is known to be working to. */
let accepted;
/** @type {Page | undefined} The page whose request the server last accepted, and so whose results are coming. */
let listener;
let retryTimer = 0;
let isDisconnected = false;

/** Returns a lane with the method and sensitivity that are saved with the vocabulary. */
export function savedLane() {
  const { method, sensitivity } = chooser.current.setup;
  return { method, settings: { sensitivity }, hand: pin.hand };
}

/**
 * Tells the server if the page wants something else of the spotter than before. Call it after the page is drawn.
 * @param {Page} page
 */
export function spotFor(page) {
  if (!chooser.loaded) return;
  const { key, revision, setup } = chooser.current;
  /** @type {OpenMessage} */
  const message = {
    vocabulary: key,
    lanes: [savedLane()],
    tracking: setup.tracking,
    zone: stage.mounting.zone,
    mask: showsMask,
    ...page.openOptions?.(),
  };
  /** @type {(name: string, value: unknown) => unknown} */
  const withoutWatched = (name, value) => (["tables", "hand"].includes(name) ? 0 : value);
  const spotters = JSON.stringify([revision, message], withoutWatched);
  const watched = JSON.stringify({ tables: message.lanes.map(({ tables }) => tables), hand: pin.hand });
  if (page === wanted?.page && spotters === wanted.spotters && watched === wanted.watched) return;
  wanted = { page, message, spotters, watched };
  sendWanted();
}

/** Sends the latest request, and tries again later if the server has no spotter for it. */
const sendWanted = coalesced(async () => {
  const request = /** @type {SpotterRequest} */ (wanted);
  const keepsSpotters = accepted?.page === request.page && accepted.spotters === request.spotters;
  accepted = undefined;
  const answer = keepsSpotters ? link.call("watch", JSON.parse(request.watched)) : link.call("open", request.message);
  /** @type {{ lanes?: Schemas["Past"][], compiling?: string, offline?: boolean, error?: string }} */
  const { lanes, compiling = "", offline, error = "" } = await answer.catch(({ message }) => ({ error: message }));
  stage.setStatus({ compiling, refusal: offline ? "The server isn't answering." : sentence(error) });
  if (lanes) {
    accepted = request;
    listener = request.page;
    listener.onOpened?.(lanes);
    const { legend } = lanes.find(({ legend }) => legend.guide) ?? lanes[lanes.length - 1];
    stage.showLegend(legend);
  } else if (!isDisconnected) {
    clearTimeout(retryTimer);
    retryTimer = setTimeout(retry, compiling ? ASK_WHILE_COMPILING_MS : ASK_AFTER_FAILURE_MS);
  }
});

function retry() {
  if (!accepted) sendWanted();
}

link.results.listen((result) => {
  if (listener === wanted?.page) listener?.onResult?.(result);
});
link.connection.listen((state) => {
  if (state === "up" && isDisconnected && wanted) sendWanted();
  if (state !== "up") accepted = undefined;
  isDisconnected = state !== "up";
});
