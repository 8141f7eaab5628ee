import { checkbox } from "../../lib/controls.js";
import { recall, remember } from "../../lib/storage.js";
import { stage } from "../../shell/stage.js";
import { lingering, nextBeam } from "./beam.js";

/** @import { Beam } from "./beam.js" */

const makeDot = () => Object.assign(document.createElement("div"), { className: "laser", hidden: true });

/** A dot on the slide, while the hand points. */
class Laser {
  slideDot = makeDot();
  presenterDot = makeDot();

  /** @type {Beam | undefined} */
  #beam;

  constructor() {
    stage.switched.listen(() => this.#show(undefined));
  }

  /**
   * Moves, shows or hides the dot for a new frame.
   * @param {Row[]} frame
   * @param {number} t
   */
  follow(frame, t) {
    const isOn = recall("laser") && stage.filming;
    this.#show(isOn ? nextBeam(this.#beam, frame, t, stage.aspect) : lingering(this.#beam, t));
  }

  view() {
    return checkbox("Laser dot when I point", Boolean(recall("laser")), (on) => remember("laser", on));
  }

  /** @param {Beam | undefined} beam */
  #show(beam) {
    this.#beam = beam;
    for (const element of [this.slideDot, this.presenterDot]) {
      element.hidden = !beam;
      if (!beam) continue;
      const [x, y] = beam.dot;
      Object.assign(element.style, { left: `${100 * x}%`, top: `${100 * y}%` });
    }
  }
}

export const laser = new Laser();
