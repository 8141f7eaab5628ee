// Keeps a tab's PDF in the browser's cache, so that a reload finds it. Each tab has a cache of its own, and holds a
// lock of the same name. The first visit after a tab has closed removes its cache.

import { recall, remember } from "../../lib/storage.js";

const PREFIX = "deck ";
/** @type {CacheStorage | undefined} Only localhost and HTTPS pages have one. */
const storage = globalThis.caches;

if (storage && !recall("deck", sessionStorage)) remember("deck", PREFIX + crypto.randomUUID(), sessionStorage);
const cacheName = recall("deck", sessionStorage);
navigator.locks?.request(cacheName, { mode: "shared" }, () => {
  removeOthers();
  return new Promise(() => {}); // for as long as the tab lives
});

/** Removes the caches whose tabs have closed. */
async function removeOthers() {
  const { held = [] } = await navigator.locks.query();
  for (const name of (await storage?.keys()) ?? []) {
    if (name.startsWith(PREFIX) && !held.some((lock) => lock.name === name)) await storage?.delete(name);
  }
}

/**
 * Replaces this tab's cached PDF, or with none removes it.
 * @param {File | undefined} file
 */
export async function cachePdf(file) {
  if (!storage) return;
  await storage.delete(cacheName);
  if (!file) return;
  const cache = await storage.open(cacheName);
  await cache.put("/deck", new Response(file));
}

/** Returns this tab's cached PDF, if there is one. Its name is made to be read in "The file … is damaged". */
export async function cachedPdf() {
  const response = await storage?.match("/deck", { cacheName });
  if (!response) return undefined;
  return new File([await response.blob()], "that was open");
}
