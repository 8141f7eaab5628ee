// Keeps a tab's PDF in the browser's cache, so that a reload finds it. The first visit after that tab has closed removes it.

import { recall, remember } from "../../lib/memory.js";

const PREFIX = "deck ";
/** @type {CacheStorage | undefined} Only localhost and HTTPS pages have one. */
const storage = globalThis.caches;

if (storage && !recall("deck", sessionStorage)) remember("deck", PREFIX + crypto.randomUUID(), sessionStorage);
const mine = recall("deck", sessionStorage);
navigator.locks?.request(mine, { mode: "shared" }, () => {
  removeOthers();
  return new Promise(() => {}); // for as long as the tab lives
});

async function removeOthers() {
  const { held = [] } = await navigator.locks.query();
  for (const name of (await storage?.keys()) ?? []) {
    if (name.startsWith(PREFIX) && !held.some((lock) => lock.name === name)) await storage?.delete(name);
  }
}

/** @param {File | undefined} file */
export async function keep(file) {
  await storage?.delete(mine);
  if (file) await (await storage?.open(mine))?.put("/deck", new Response(file));
}

export async function kept() {
  const blob = await (await storage?.match("/deck", { cacheName: mine }))?.blob();
  return blob && new File([blob], "that was open");
}
