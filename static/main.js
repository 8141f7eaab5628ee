// Draws the page that the address names. Links between the pages load nothing, so the camera runs on.

import { find } from "./lib/dom.js";
import { cache, html, render } from "./lib/lit.js";
import { drawWith, queryError, redraw, refresh, whenDrawn } from "./lib/state.js";
import { sentence } from "./lib/words.js";
import { actions } from "./pages/actions/page.js";
import { evaluate } from "./pages/evaluate/page.js";
import { inspect } from "./pages/inspect/page.js";
import { live } from "./pages/live/page.js";
import { present } from "./pages/present/page.js";
import { drawPresenter } from "./pages/present/presenter.js";
import { studio } from "./pages/studio/page.js";
import { arming } from "./shell/arming.js";
import { cameraCard } from "./shell/camera-card.js";
import { chooser } from "./shell/chooser.js";
import { pin } from "./shell/pin.js";
import { followShownCamera } from "./shell/saved-cameras.js";
import { sound, soundSwitch } from "./shell/sounds.js";
import { spotFor } from "./shell/spotting.js";
import { stage } from "./shell/stage.js";
import { teacher } from "./shell/teacher.js";
import { undoBar } from "./shell/undo.js";
import { mayLeave, unsavedBars } from "./shell/unsaved.js";
import { link } from "./stream/link.js";

/** @type {Record<string, Page>} */
const PAGES = {
  "/": live,
  "/studio": studio,
  "/actions": actions,
  "/present": present,
  "/inspect": inspect,
  "/evaluate": evaluate,
};

let page = PAGES[location.pathname];

/** Draws the header's controls and the current page, and then opens the spotter that the page wants. */
function draw() {
  chooser.follow(page);
  arming.follow(page);
  followShownCamera();
  const refused = queryError();
  render(html`${arming.view()} ${soundSwitch()}`, find("#switches", HTMLElement));
  render(chooser.view(), find("#chooser", HTMLElement));
  render(
    html`<h1 class="unseen" tabindex="-1">${page.title}</h1>
      ${refused ? html`<p class="card bad" role="alert">${sentence(refused.message)}</p>` : ""}
      <div class="page ${page.title.toLowerCase()}">
        <div class="beside">${cameraCard(page)} ${cache(page.beside?.())}</div>
        <div class="content">${cache(page.view())}</div>
      </div>
      <div class="bars">${unsavedBars()} ${undoBar()}</div>`,
    find("#page", HTMLElement),
  );
  page.afterDraw?.();
  drawPresenter(page === present);
  spotFor(page);
}

/** Switches to the page that the address names. */
function arrive() {
  page = PAGES[location.pathname];
  document.title = `${page.title} · handspot`;
  for (const anchor of document.querySelectorAll("header nav a")) {
    anchor.ariaCurrent = anchor.getAttribute("href") === location.pathname ? "page" : null;
  }
  page.enter?.();
  redraw();
}

/** Ends whatever is going on in the current page. */
function leave() {
  teacher.finish();
  pin.forget();
  page.leave?.();
  find("#more", HTMLElement).togglePopover(false);
}

addEventListener("click", (event) => {
  const anchor = event.target instanceof Element ? event.target.closest("a") : null;
  const hasModifier = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (hasModifier || anchor?.origin !== location.origin || !Object.hasOwn(PAGES, anchor.pathname)) return;
  event.preventDefault();
  if (!mayLeave()) return;
  leave();
  if (anchor.pathname === location.pathname) history.replaceState(null, "", anchor.href);
  else history.pushState(null, "", anchor.href);
  chooser.readAddress();
  arrive();
  scrollTo(0, 0);
  find("h1", HTMLElement).focus({ preventScroll: true });
  if (anchor.hash) whenDrawn().then(() => document.getElementById(anchor.hash.slice(1))?.scrollIntoView());
});
addEventListener("popstate", () => {
  if (!mayLeave()) {
    // The browser has changed the address already, so it is put back.
    const currentPath = Object.keys(PAGES).find((path) => PAGES[path] === page);
    history.pushState(null, "", currentPath);
    return;
  }
  leave();
  arrive();
});
addEventListener("keydown", (event) => page.onKeyDown?.(event));
link.results.listen(({ lanes: [{ detections }] }) => {
  if (!teacher.busy && detections.some(({ gesture }) => page.playsSoundFor?.(gesture) ?? true)) sound("spotted");
});
link.changed.listen(() => refresh());
link.news.listen(({ event }) => {
  if (event === "acted") refresh("/actions", "/home-assistant", "/osc-feed", "/cameras");
});

chooser.readAddress();
drawWith(draw);
arrive();
addEventListener("load", () => stage.resume()); // a video without a frame yet would hold the loading up
