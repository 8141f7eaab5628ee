import { fileButton, onClick } from "../../lib/controls.js";
import { find } from "../../lib/dom.js";
import { showingErrors } from "../../lib/errors.js";
import { html } from "../../lib/lit.js";
import { frameOf, handOf, timeOf } from "../../lib/rows.js";
import { arming } from "../../shell/arming.js";
import { chooser } from "../../shell/chooser.js";
import { stage } from "../../shell/stage.js";
import { commandCard } from "./command-card.js";
import { commandOf, objectionTo } from "./commands.js";
import { announce, armingStatus, cue, last } from "./cue.js";
import { FullScreen } from "./fullscreen.js";
import { laser } from "./laser.js";
import { openPresenter } from "./presenter.js";
import { Projector, slideshow } from "./slideshow.js";

const LEAVE_AFTER_MS = 10_000; // from "quit" to leaving full screen, which no gesture could enter again

const projector = new Projector();
const fullScreen = new FullScreen();
const screen = () => find("#screen", HTMLElement);
let leaveTimer = 0;

/**
 * Returns the command of the gesture with this name.
 * @param {string} gesture
 */
function commandFor(gesture) {
  const known = chooser.current.gestures.find(({ name }) => name === gesture);
  return known ? commandOf(known) : "nothing";
}

/**
 * Moves the laser dot, and carries out each spotted gesture's command or says why not.
 * @param {Result} result
 */
function onResult(result) {
  const inFront = frameOf(result).filter((row) => !result.behind?.includes(handOf(row)));
  laser.follow(inFront, timeOf(result.sample));
  for (const { gesture, hand = 0 } of result.lanes[0].detections) {
    const command = commandFor(gesture);
    if (command === "nothing" && result.may_fire && arming.gesturesInWakes.has(gesture)) {
      announce(`${gesture} (wakes the other gestures)`, true);
      continue;
    }
    const why = objectionTo(command, hand, result, { source: stage.source, arming, cover: slideshow.place.cover });
    if (!why) slideshow.do(command);
    announce(why ? `${gesture} (${why})` : gesture, command !== "nothing");
  }
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  if (event.key === "Escape") fullScreen.leave();
  if (event.key !== "F5" || event.ctrlKey) return slideshow.onKeyDown(event);
  event.preventDefault(); // it is a clicker's "start" button
  showingErrors(() => fullScreen.enter(screen()))();
}

// After the mouse has used a control, the focus goes back to the slides, or Space would press that control again.
let byMouse = false;
addEventListener("pointerdown", () => (byMouse = true), { capture: true });
addEventListener("keydown", () => (byMouse = false), { capture: true });
for (const type of ["click", "change"]) {
  addEventListener(type, ({ target }) => {
    const changeWillFollow = type === "click" && target instanceof Element && target.closest("select, label");
    if (!byMouse || changeWillFollow) return;
    const slides = /** @type {HTMLElement | null} */ (document.querySelector("#screen")); // not on other pages
    slides?.focus({ preventScroll: true });
  });
}

/** @param {Event} click */
function advanceInFullScreen({ target }) {
  if (fullScreen.on && !(target instanceof HTMLButtonElement)) slideshow.do("next");
}

function slides() {
  const { cover, pages } = slideshow.place;
  const open = (/** @type {File[]} */ [file]) => slideshow.open(file).finally(() => screen().focus());
  return html`<section class="card slides" aria-label="Slides">
    <div id="screen" class="screen ${fullScreen.fillsWindow ? "filling" : ""}" tabindex="-1" data-cover=${cover}
      @click=${advanceInFullScreen}>
      ${projector.view()} ${laser.slideDot} ${cue()}
      <div class="ended" ?hidden=${cover !== "quit"}>
        <p>The talk has ended.</p>
        <button @click=${() => slideshow.do("quit")}>Go back to it</button>
      </div>
      <button class="leave" aria-label="Leave full screen" @click=${() => fullScreen.leave()}>×</button>
    </div>
    <div class="row">
      <button @click=${() => slideshow.do("previous")}>Previous</button>
      <span id="number" role="status" aria-label="Slide">${slideshow.position}</span>
      <button @click=${() => slideshow.do("next")}>Next</button>
      <span class="grow"></span>
      <button ?hidden=${!pages} @click=${onClick(() => slideshow.open(undefined))}>Close the PDF</button>
      <span class=${pages ? "" : "lead"}>${fileButton("Open a PDF", open, { accept: ".pdf,application/pdf" })}</span>
      <button @click=${onClick(openPresenter)}>Presenter's window</button>
      <button class=${pages ? "primary" : ""} @click=${onClick(() => fullScreen.enter(screen()))}>Full screen</button>
    </div>
  </section>`;
}

function status() {
  const { isArmed, words } = armingStatus();
  const black = slideshow.place.cover === "blank";
  return html`<section class="card">
    <p class="status ${isArmed ? "good" : "doubtful"}" role="status" aria-label="Arming">${words}</p>
    <p class="quiet" role="status" aria-label="Last gesture">${last.text && `Last gesture: ${last.text}`}</p>
    <p class="quiet" ?hidden=${!black}>The screen is black. Press B or an arrow to go on.</p>
    ${laser.view()}
    <p class="quiet">No PDF? <a href="/actions">Turn slides in any program</a>.</p>
  </section>`;
}

/** @type {Page} */
export const present = {
  title: "Present",
  starter: "slides",
  storageKey: "slides' vocabulary",
  firesActions: true,
  armsOwnSlides: true,
  openOptions: () => ({ keys: false }), // they would land in this page, and turn two slides
  enter: slideshow.restore,
  leave: () => fullScreen.leave(),
  onResult,
  playsSoundFor: (gesture) => commandFor(gesture) !== "nothing",
  onKeyDown,
  beside: status,
  view: () => html`${slides()} ${commandCard()}`,
  afterDraw() {
    if (slideshow.place.cover === "quit") {
      leaveTimer ||= setTimeout(() => fullScreen.leave(), LEAVE_AFTER_MS);
    } else {
      clearTimeout(leaveTimer);
      leaveTimer = 0;
    }
  },
};
