/** @import { Show } from "./show.js" */

/** The presenter's window. It has no script of its own: the slides page fills it in. */
export class Presenter {
  /** @type {Window | null} */
  #window = null;
  #began = 0;
  #parts;

  /** @param {{ show: Show, stage: Stage }} parts */
  constructor(parts) {
    this.#parts = parts;
    addEventListener("pagehide", () => this.#window?.close());
  }

  get cue() {
    return this.#window?.closed ? null : (this.#window?.document.querySelector("#cue") ?? null);
  }

  open() {
    this.#window?.close();
    const popup = window.open("/present/presenter", "_blank", "popup,width=1000,height=720");
    if (!popup) throw new Error("The browser blocked the presenter's window. Allow pop-ups for this page.");
    this.#window = popup;
    this.#began ||= Date.now();
    popup.addEventListener("load", () => this.#fill(popup));
  }

  /** @param {Window} popup */
  #fill(popup) {
    const { show, stage } = this.#parts;
    // Another window's elements aren't instances of this one's classes, so `find` would refuse them.
    const part = (/** @type {string} */ selector) => /** @type {any} */ (popup.document.querySelector(selector));
    const projectors = [show.projector(part("#slide")), show.projector(part("#coming"), 1)];
    const turn = () => {
      part("#number").textContent = show.position + (show.ended ? ", ended" : "");
      for (const project of projectors) project();
    };
    const mirror = () => {
      part("video").srcObject = stage.camera;
    };
    const listening = [show.moved.listen(turn), stage.switched.listen(mirror)];
    popup.addEventListener("pagehide", () => {
      for (const stop of listening) stop();
    });
    popup.addEventListener("keydown", show.press);
    popup.addEventListener("keydown", (event) => event.key === "F5" && event.preventDefault());
    popup.setInterval(() => {
      const seconds = Math.floor((Date.now() - this.#began) / 1000);
      part("#timer").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    }, 250);
    part("#restart").onclick = () => {
      this.#began = Date.now();
      part("#restart").blur(); // Space turns slides
    };
    turn();
    mirror();
  }
}
