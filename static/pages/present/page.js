import { clicks, fileButton } from "../../lib/controls.js";
import { find } from "../../lib/dom.js";
import { html } from "../../lib/lit.js";
import { attempt } from "../../lib/problem.js";
import { frameOf } from "../../lib/rows.js";
import { arming } from "../../shell/arming.js";
import { chooser } from "../../shell/chooser.js";
import { stage } from "../../shell/stage.js";
import { commandOf, commands } from "./commands.js";
import { announce, armed, cue, last } from "./cue.js";
import { FullScreen } from "./fullscreen.js";
import { laser } from "./laser.js";
import { openPresenter } from "./presenter.js";
import { Projector, show } from "./show.js";

const LEAVE_AFTER_MS = 10_000; // from "quit" to leaving full screen, which no gesture could enter again

const [projector, fullScreen] = [new Projector(), new FullScreen()];
const screen = () => find("#screen", HTMLElement);
let leaving = 0;

/** @param {string} gesture */
function commandFor(gesture) {
  const known = chooser.current.gestures.find(({ name }) => name === gesture);
  return known ? commandOf(known) : "nothing";
}

/**
 * Why a gesture turns no slide, if it doesn't.
 * @param {Command} command
 * @param {number} hand that made it
 * @param {Result} result
 */
function objection(command, hand, { meant, behind, woken }) {
  if (stage.source === "file") return "a video turns no slides";
  if (command === "nothing") return "does nothing; choose what it does under the slides";
  if (!arming.on) return "disarmed";
  if (stage.source === "camera" && !meant) return "paused in this tab";
  if (woken && !woken.includes(hand) && arming.isOnlyWoken) return "not made by the one who woke the gestures";
  if (behind?.includes(hand)) return "made by someone further back";
  return show.place.cover === "quit" && command !== "quit" ? "the talk has ended" : "";
}

/** @param {Result} result */
function hear(result) {
  laser.follow(
    frameOf(result).filter(([, , , , hand]) => !result.behind?.includes(hand)),
    result.sample[0],
  );
  for (const { gesture, hand = 0 } of result.lanes[0].detections) {
    const command = commandFor(gesture);
    if (command === "nothing" && result.meant && arming.wakers?.includes(gesture)) {
      announce(`${gesture} (wakes the other gestures)`, true);
      continue;
    }
    const why = objection(command, hand, result);
    if (!why) show.do(command);
    announce(why ? `${gesture} (${why})` : gesture, command !== "nothing");
  }
}

/** @param {KeyboardEvent} event */
function press(event) {
  if (event.key === "Escape") fullScreen.leave();
  if (event.key !== "F5" || event.ctrlKey) return show.press(event);
  event.preventDefault(); // it is a clicker's "start" button
  attempt(() => fullScreen.enter(screen()))();
}

// What the mouse has used gives the keys back to the slides, or Space would press it again.
let byMouse = false;
for (const type of ["pointerdown", "keydown"])
  addEventListener(type, () => (byMouse = type === "pointerdown"), { capture: true });
for (const type of ["click", "change"]) {
  addEventListener(type, ({ target }) => {
    const changesNext = type === "click" && target instanceof Element && target.closest("select, label");
    if (byMouse && !changesNext)
      /** @type {HTMLElement | null} */ (document.querySelector("#screen"))?.focus({ preventScroll: true });
  });
}

function slides() {
  const { cover, pages } = show.place;
  const open = (/** @type {File[]} */ [file]) => show.open(file).finally(() => screen().focus());
  return html`<section class="card slides" aria-label="Slides">
    <div id="screen" class="screen ${fullScreen.fillsWindow ? "filling" : ""}" tabindex="-1" data-cover=${cover}
      @click=${(/** @type {Event} */ { target }) => fullScreen.on && !(target instanceof HTMLButtonElement) && show.do("next")}>
      ${projector.view()} ${laser.dots[0]} ${cue()}
      <div class="ended" ?hidden=${cover !== "quit"}>
        <p>The talk has ended.</p>
        <button @click=${() => show.do("quit")}>Go back to it</button>
      </div>
      <button class="leave" aria-label="Leave full screen" @click=${() => fullScreen.leave()}>×</button>
    </div>
    <div class="row">
      <button @click=${() => show.do("previous")}>Previous</button>
      <span id="number" role="status" aria-label="Slide">${show.position}</span>
      <button @click=${() => show.do("next")}>Next</button>
      <span class="grow"></span>
      <button ?hidden=${!pages} @click=${clicks(() => show.open(undefined))}>Close the PDF</button>
      <span class=${pages ? "" : "lead"}>${fileButton("Open a PDF", open, { accept: ".pdf,application/pdf" })}</span>
      <button @click=${clicks(openPresenter)}>Presenter's window</button>
      <button class=${pages ? "primary" : ""} @click=${clicks(() => fullScreen.enter(screen()))}>Full screen</button>
    </div>
  </section>`;
}

function status() {
  const [isArmed, words] = armed();
  const black = show.place.cover === "blank";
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
  shelf: "slides' vocabulary",
  acts: true,
  ownSlides: true,
  opening: () => ({ keys: false }), // they would land in this page, and turn two slides
  enter: show.restore,
  leave: () => fullScreen.leave(),
  hear,
  heeds: (gesture) => commandFor(gesture) !== "nothing",
  press,
  beside: status,
  view: () => html`${slides()} ${commands()}`,
  drawn() {
    if (show.place.cover === "quit") leaving ||= setTimeout(() => fullScreen.leave(), LEAVE_AFTER_MS);
    else {
      clearTimeout(leaving);
      leaving = 0;
    }
  },
};
