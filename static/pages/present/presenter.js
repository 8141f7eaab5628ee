// The presenter's window. Its own script only calls out to this page, which draws it: also after either is reloaded.

import { html, render } from "../../lib/lit.js";
import { redraw } from "../../lib/state.js";
import { recall } from "../../lib/storage.js";
import { stage } from "../../shell/stage.js";
import { link } from "../../stream/link.js";
import { turnVideo } from "../../stream/mounting.js";
import { armingStatus, cue, handStatus } from "./cue.js";
import { laser } from "./laser.js";
import { Projector, restartTimer, slideshow } from "./slideshow.js";

const COVERS = { "": "", blank: "The screen is black.", quit: "The talk has ended." };
const HAND_CLASSES = { seen: "good", trouble: "bad", unseen: "", off: "" };
const LEFT_PRESENT = { isArmed: false, words: "Gestures wait: the main window has left Present" };

let current = new Projector();
let coming = new Projector(1);
/** @type {HTMLElement | undefined} The element in the presenter's window that this page draws into. */
let root;
let signedOut = false;

export function openPresenter() {
  root?.ownerDocument.defaultView?.close();
  if (!window.open("/present/presenter", "_blank", "popup,width=1100,height=760")) {
    throw new Error("The browser blocked the presenter's window. Allow pop-ups for this page.");
  }
}

addEventListener("message", ({ origin, source, data }) => {
  if (origin !== location.origin || data !== "presenter" || signedOut) return;
  const popup = /** @type {Window | null} */ (source);
  const main = popup?.document.querySelector("main");
  if (!popup || !main) return; // it has been closed since it called, or is being reloaded and will call again
  if (root?.ownerDocument !== popup.document) {
    root = popup.document.createElement("div");
    main.replaceChildren(root);
    // A canvas goes blank with the window that it was in, so a new window needs new ones.
    current = new Projector();
    coming = new Projector(1);
    popup.onkeydown = (event) => (event.key === "F5" ? event.preventDefault() : slideshow.onKeyDown(event));
    if (!recall("began", sessionStorage)) restartTimer();
    slideshow.restore();
  }
  redraw();
});

// Whoever uses this tab next may not be who uses it now. After a mere reload, the window is drawn again.
addEventListener("pagehide", () => blank("Waiting for the main window…"));

/**
 * Replaces all that the presenter's window shows by these words.
 * @param {string} words
 */
function blank(words) {
  if (!root?.ownerDocument.defaultView) return;
  root.ownerDocument.defaultView.onkeydown = null;
  root.replaceWith(Object.assign(document.createElement("p"), { className: "card narrow", textContent: words }));
  root = undefined;
}

link.connection.listen((state) => {
  signedOut = state === "refused";
  if (signedOut) blank("This browser is signed out.");
});

function timer() {
  const seconds = Math.floor((Date.now() - recall("began", sessionStorage)) / 1000);
  /** @param {any} click */
  const again = ({ target }) => {
    restartTimer();
    target.blur(); // Space turns slides
  };
  return html`<div class="row">
    <p class="timer grow" role="timer">${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}</p>
    <button @click=${again}>Restart the timer</button>
  </div>`;
}

/**
 * Draws the presenter's window, if it is open.
 * @param {boolean} presenting whether the main window is on Present
 */
export function drawPresenter(presenting) {
  if (!root?.ownerDocument.defaultView) return;
  const hand = handStatus();
  const arming = presenting ? armingStatus() : LEFT_PRESENT;
  const cover = COVERS[slideshow.place.cover];
  render(
    html`<div class="presenter">
      <section class="card">
        <h2>Slide <span role="status" aria-label="Slide">${slideshow.position}</span> <span class="bad">${cover}</span></h2>
        <div class="screen">${current.view()} ${laser.presenterDot}</div>
        <p class="status ${HAND_CLASSES[hand.state]}" role="status" aria-label="Hand">${hand.words}</p>
        <p class="status ${arming.isArmed ? "good" : "doubtful"}" role="status" aria-label="Arming">${arming.words}</p>
        ${timer()}
      </section>
      <section class="card">
        <h2>Next slide</h2>
        <div id="coming" class="screen">${coming.view()}</div>
        <h2>Camera</h2>
        <div class="screen"><video .muted=${true} autoplay playsinline aria-hidden="true" ></video>${cue()}</div>
      </section>
    </div>`,
    root,
  );
  const video = /** @type {HTMLVideoElement} */ (root.querySelector("video"));
  if (video.srcObject !== stage.video.srcObject) video.srcObject = stage.video.srcObject;
  turnVideo(video, stage.mounting.rotate);
}
