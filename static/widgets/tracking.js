import { find } from "../lib/dom.js";
import { Signal } from "../lib/events.js";

/** The choice of a tracker, below the picture. */
export class TrackingChoice {
  changed = new Signal();

  #root = find("#tracking", HTMLElement);
  #tracker = find("[name=tracker]", HTMLSelectElement, this.#root);
  #point = find("[name=point]", HTMLSelectElement, this.#root);
  #mask = find("[name=mask]", HTMLInputElement, this.#root);
  /** @type {string[]} */
  #colours = [];

  /** @param {Stage} stage */
  constructor(stage) {
    this.#root.addEventListener("change", ({ target }) => {
      this.value = { ...this.value, colours: target === this.#tracker ? [] : this.#colours };
      this.changed.tell();
    });
    stage.picks.listen((colours) => {
      if (!["glove", "skin-motion"].includes(this.#tracker.value)) return;
      this.#colours = colours;
      this.changed.tell();
    });
  }

  /** @type {Tracking} */
  get value() {
    return /** @type {Tracking} */ ({ tracker: this.#tracker.value, point: this.#point.value, colours: this.#colours });
  }

  set value({ tracker, point, colours }) {
    [this.#tracker.value, this.#point.value, this.#colours] = [tracker, point, colours];
    this.#point.parentElement?.toggleAttribute("hidden", tracker !== "hand");
    this.#mask.parentElement?.toggleAttribute("hidden", tracker === "hand");
  }

  get showsMask() {
    return this.#mask.checked;
  }

  /**
   * Takes each vocabulary's tracker when it is chosen or saved anew, without saving changes to it.
   * @param {Chooser} chooser
   */
  startFrom(chooser) {
    let taken = "";
    chooser.loaded.listen(() => {
      const saved = JSON.stringify([chooser.current.key, chooser.current.setup.tracking]);
      if (saved !== taken) this.value = chooser.current.setup.tracking;
      taken = saved;
    });
  }
}
