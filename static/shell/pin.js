// Whose tables are shown when several hands are in view: the busiest hand's, unless the user has pinned one.

import { html, nothing } from "../lib/lit.js";
import { frameOf, handName, isSeen } from "../lib/rows.js";
import { redraw } from "../lib/state.js";
import { link } from "../stream/link.js";
import { stage } from "./stage.js";

const OFFERED_S = 8; // after a hand has gone, since it may have gone to the mouse

class Pin {
  /** @type {number | null} */
  hand = null;
  /** @type {Map<number, Row>} The last row of each hand that was lately in view with another. */
  #offered = new Map();

  constructor() {
    link.results.listen((result) => this.#hear(result));
    stage.switched.listen(() => this.forget());
  }

  forget() {
    this.hand = null;
    this.#offered.clear();
  }

  /** @param {Row[]} frame the one that is on screen */
  offer(frame) {
    const before = this.#names();
    const hands = frame.filter(isSeen);
    for (const row of hands) if (hands.length > 1 || this.#offered.has(row[4])) this.#offered.set(row[4], row);
    for (const [hand, [t]] of this.#offered) {
      if (Math.abs(frame[0][0] - t) > OFFERED_S && hand !== this.hand) this.#offered.delete(hand);
    }
    if (this.#names() !== before) redraw();
  }

  view() {
    if (this.#offered.size < 2 && this.hand === null) return nothing;
    /** @type {(hand: number | null, name: string) => unknown} */
    const button = (hand, name) =>
      html`<button aria-pressed=${hand === this.hand} @click=${() => (this.hand = hand)}>${name}</button>`;
    return html`<div class="row small pins" role="group" aria-label="Whose tables to show">
      <span class="quiet">Tables of</span> ${button(null, "the busiest hand")}
      ${[...this.#offered].map(([hand, row]) => button(hand, handName(row)))}
    </div>`;
  }

  #names() {
    return [...this.#offered.values()].map(handName).join();
  }

  /**
   * A hand that has been away comes back under a new number, and the server has kept the pin on it.
   * @param {Result} result
   */
  #hear(result) {
    if (stage.showsPast) return;
    const [frame, shown] = [frameOf(result), result.sample];
    const isGone = this.hand !== null && !frame.some((row) => isSeen(row) && row[4] === this.hand);
    if (isGone && isSeen(shown) && shown[4] === result.lanes[0].hand) {
      this.#offered.delete(/** @type {number} */ (this.hand));
      this.#offered.set(shown[4], shown);
      this.hand = shown[4];
      redraw();
    }
    this.offer(frame);
  }
}

export const pin = new Pin();
