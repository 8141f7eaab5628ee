// Whose tables are shown when several hands are in view: the busiest hand's, unless the user has pinned one.

import { html, nothing } from "../lib/lit.js";
import { frameOf, handName, handOf, isSeen, timeOf } from "../lib/rows.js";
import { redraw } from "../lib/state.js";
import { link } from "../stream/link.js";
import { stage } from "./stage.js";

const OFFERED_S = 8; // for which a hand that has gone can still be pinned, since it may have gone to the mouse

/** The pinned hand, and the buttons that offer the others. */
class Pin {
  /** @type {number | null} The pinned hand's number, or null for the busiest hand. */
  hand = null;
  /** @type {Map<number, Row>} The last row of each hand that was lately in view with another. */
  #offered = new Map();

  constructor() {
    link.results.listen((result) => this.#onResult(result));
    stage.switched.listen(() => this.forget());
  }

  forget() {
    this.hand = null;
    this.#offered.clear();
  }

  /**
   * Brings the buttons up to date with the hands of a frame.
   * @param {Row[]} frame the one that is on screen
   */
  offer(frame) {
    const before = this.#names();
    const hands = frame.filter(isSeen);
    for (const row of hands) {
      if (hands.length > 1 || this.#offered.has(handOf(row))) this.#offered.set(handOf(row), row);
    }
    for (const [hand, lastRow] of this.#offered) {
      const secondsAway = Math.abs(timeOf(frame[0]) - timeOf(lastRow));
      if (secondsAway > OFFERED_S && hand !== this.hand) this.#offered.delete(hand);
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

  /** @param {Result} result */
  #onResult(result) {
    if (stage.showsPast) return;
    const frame = frameOf(result);
    const shown = result.sample;
    const isGone = this.hand !== null && !frame.some((row) => isSeen(row) && handOf(row) === this.hand);
    // A hand that has been away comes back under a new number, and the server has kept the pin on it.
    if (isGone && isSeen(shown) && handOf(shown) === result.lanes[0].hand) {
      this.#offered.delete(/** @type {number} */ (this.hand));
      this.#offered.set(handOf(shown), shown);
      this.hand = handOf(shown);
      redraw();
    }
    this.offer(frame);
  }
}

export const pin = new Pin();
