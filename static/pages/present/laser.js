import { checkbox } from "../../lib/controls.js";
import { isPointing } from "../../lib/hand.js";
import { recall, remember } from "../../lib/memory.js";
import { isSeen } from "../../lib/rows.js";
import { stage } from "../../shell/stage.js";

const PALMS_ACROSS = 6; // that the fingertip travels to cross the slide, however far away it is
const MIDDLE = 0.7; // the share of the picture that stands for the slide, where the pointing begins
const SMOOTH_S = 0.06;
const LINGER_S = 0.25; // after the hand has stopped pointing, since a frame or two may be misread

/** @typedef {{ t: number, hand: number, tip: number[], aim: number[], at: number[] }} Beam `aim` and `at` are shares of the slide. */

/** A dot on the slide, while the hand points. */
class Laser {
  /** For the slides, and for the presenter's window. */
  dots = [0, 1].map(() => Object.assign(document.createElement("div"), { className: "laser", hidden: true }));

  /** @type {Beam | undefined} */
  #last;

  constructor() {
    stage.switched.listen(() => this.#show(undefined));
  }

  /**
   * It stays with the hand that began to point.
   * @param {Row[]} frame
   * @param {number} t
   */
  follow(frame, t) {
    const last = this.#last && t - this.#last.t < LINGER_S ? this.#last : undefined;
    const own = frame.filter((row) => isSeen(row) && row[4] === last?.hand);
    const pointing = (own.length ? own : frame).find((row) => isSeen(row) && (!row[5] || isPointing(row[5])));
    if (!pointing || !recall("laser") || !stage.filming) return this.#show(last);
    const [, x, y, size, hand, landmarks] = pointing;
    const tip = landmarks?.slice(24, 26) ?? [Number(x), Number(y)];
    const picture = [stage.aspect, 1];
    const reach = [1, 9 / 16].map((side) => side * PALMS_ACROSS * (size ?? 0.15));
    const aim = tip
      .map((value, axis) =>
        last ? last.aim[axis] + (value - last.tip[axis]) / reach[axis] : 0.5 + (value / picture[axis] - 0.5) / MIDDLE,
      )
      .map((share) => Math.max(0, Math.min(share, 1)));
    const at = aim.map((share, axis) =>
      last ? share + (last.at[axis] - share) * Math.exp((last.t - t) / SMOOTH_S) : share,
    );
    this.#show({ t, hand, tip, aim, at });
  }

  view() {
    return checkbox("Laser dot when I point", Boolean(recall("laser")), (on) => remember("laser", on));
  }

  /** @param {Beam | undefined} state */
  #show(state) {
    this.#last = state;
    for (const dot of this.dots) {
      dot.hidden = !state;
      if (state) Object.assign(dot.style, { left: `${100 * state.at[0]}%`, top: `${100 * state.at[1]}%` });
    }
  }
}

export const laser = new Laser();
