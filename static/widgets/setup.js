import { attempt, find } from "../lib/dom.js";
import { Signal } from "../lib/events.js";
import { TrackingChoice } from "./tracking.js";
import { edit } from "./undo.js";

/** The method, sensitivity and tracker. They are saved with the vocabulary; a starter's last until the page is left. */
export class SetupControls {
  /** The spotter must be opened anew. */
  changed = new Signal();

  #method = find("#method", HTMLSelectElement);
  #sensitivity = find("#sensitivity", HTMLInputElement);
  #key = "";
  #chooser;
  #tracking;

  /**
   * @param {Chooser} chooser
   * @param {TrackingChoice} tracking
   */
  constructor(chooser, tracking) {
    this.#chooser = chooser;
    this.#tracking = tracking;
    chooser.loaded.listen(() => {
      const { key, starter, setup } = chooser.current;
      if (!starter || key !== this.#key) {
        this.#method.value = setup.method;
        this.#sensitivity.valueAsNumber = setup.sensitivity;
        tracking.value = setup.tracking;
      }
      this.#key = key;
      this.changed.tell();
    });
    chooser.unsaved = () => this.#value;
    this.#method.onchange = () => this.#save("method");
    this.#sensitivity.onchange = () => this.#save("sensitivity");
    tracking.changed.listen(() => this.#save("tracking"));
  }

  /** The socket's "open" message. */
  get opening() {
    return this.#chooser.opening(this.#value, this.#tracking.showsMask);
  }

  /** @returns {Setup} */
  get #value() {
    const method = /** @type {Setup["method"]} */ (this.#method.value);
    return { method, sensitivity: this.#sensitivity.valueAsNumber, tracking: this.#tracking.value };
  }

  #save = attempt(async (/** @type {keyof Setup} */ field) => {
    const { key, starter, setup } = this.#chooser.current;
    const value = this.#value[field];
    if (starter || JSON.stringify(value) === JSON.stringify(setup[field])) this.changed.tell();
    else await edit(`Changed the ${field}.`, ["PATCH", `/vocabularies/${key}`, { [field]: value }]);
  });
}

/**
 * For pages without these controls: spots as the vocabulary was saved, with the tracker that is chosen below the picture.
 * @param {{ link: Link, stage: Stage, chooser: Chooser }} parts
 * @param {object} [more] for the "open" message
 */
export function spotAsSaved({ link, stage, chooser }, more) {
  const tracking = new TrackingChoice(stage);
  const open = attempt(async () => {
    const opening = chooser.opening({ ...chooser.current.setup, tracking: tracking.value }, tracking.showsMask);
    stage.showLegend((await link.call("open", { ...opening, ...more })).lanes?.[0].legend);
  });
  tracking.startFrom(chooser);
  tracking.changed.listen(open);
  chooser.loaded.listen(open);
}
