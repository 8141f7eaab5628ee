import { Signal } from "../../lib/events.js";
import { clamp } from "../../lib/numbers.js";
import { timeOf } from "../../lib/rows.js";

export const KEPT_S = 60; // of the live input
const FIRST_SHOWN_S = 8; // a recording opens this far in, so that the charts are full
const TICK_MS = 33;
const LONGEST_TICK_MS = 200; // so that a busy computer plays slowly, and skips nothing

/** The input, and where in it the inspector stands: at the live end, or held at a frame. */
export class Tape {
  /** @type {Row[]} */
  rows = [];
  /**
   * The index of the last row of the frame at which the tape is held, or null while it is live.
   * @type {number | null}
   */
  cursor = null;
  /** Whether the rows are whole: a recording, or the last minute of a source that has ended. */
  recorded = false;
  /** Whether the tables of this moment have yet to come. A recording plays on only when they have. */
  waiting = false;
  /** The rows or the cursor have changed. */
  moved = new Signal();

  /** @type {Row[]} The last minute of the live input, which goes on coming while the tape is held. */
  #live = [];
  #timer = 0;

  get live() {
    return this.cursor === null;
  }

  /** Whether the rows are what the page has seen live. */
  get isLatest() {
    return !this.recorded || this.rows === this.#live;
  }

  get playing() {
    return this.live || this.#timer !== 0;
  }

  /** The time of the frame at which the tape stands. */
  get now() {
    const row = this.rows.at(this.cursor ?? -1);
    return row ? timeOf(row) : 0;
  }

  /**
   * Adds a live frame, and drops what is too old.
   * @param {Row[]} frame
   */
  add(frame) {
    this.#live.push(...frame);
    while (timeOf(this.#live[0]) < timeOf(frame[0]) - KEPT_S) this.#live.shift();
    if (this.live) this.goLive();
  }

  /**
   * Turns the live input into a recording. Its source has ended, so the server has forgotten it, and it must be
   * replayed.
   */
  end() {
    if (this.recorded || !this.#live.length) return;
    const cursor = this.#live.findLastIndex(([t]) => t <= this.now);
    this.#set(this.#live, Math.max(cursor, 0), true);
  }

  /** Forgets the live input, since another source has started with its own clock. */
  restart() {
    this.#live = [];
    this.goLive();
  }

  goLive() {
    this.#set(this.#live, null, false);
  }

  /**
   * Puts a recording on the tape, and holds it a little way in.
   * @param {Row[]} rows
   */
  load(rows) {
    const cursor = rows.findLastIndex(([t]) => t <= timeOf(rows[0]) + FIRST_SHOWN_S);
    this.#set(rows, Math.max(cursor, 0), true);
  }

  /**
   * Stops the tape at the frame that has this row. Live rows are copied, so that they stay as they are.
   * @param {number} index
   */
  hold(index = this.cursor ?? this.rows.length - 1) {
    if (!this.rows.length) return;
    const time = timeOf(this.rows[clamp(index, 0, this.rows.length - 1)]);
    const cursor = this.rows.findLastIndex(([t]) => t <= time);
    this.#set(this.live ? [...this.rows] : this.rows, cursor, this.recorded);
  }

  /**
   * Holds the tape one frame later or earlier.
   * @param {1 | -1} direction
   */
  step(direction) {
    const { now } = this;
    if (direction > 0) this.hold((this.cursor ?? this.rows.length) + 1);
    else this.hold(this.rows.findLastIndex(([t]) => t < now));
  }

  /** Plays a recording on at its own speed; otherwise goes back to the camera. */
  resume() {
    if (!this.recorded) return this.goLive();
    if (this.cursor === this.rows.length - 1) this.cursor = 0;
    let reached = this.now;
    let tickedAt = performance.now();
    this.#timer = setInterval(() => {
      if (!this.waiting) reached += Math.min(performance.now() - tickedAt, LONGEST_TICK_MS) / 1000;
      tickedAt = performance.now();
      this.cursor = this.rows.findLastIndex(([t]) => t <= reached);
      if (this.cursor === this.rows.length - 1) this.hold();
      else this.moved.emit();
    }, TICK_MS);
  }

  /**
   * @param {Row[]} rows
   * @param {number | null} cursor
   * @param {boolean} recorded
   */
  #set(rows, cursor, recorded) {
    clearInterval(this.#timer);
    Object.assign(this, { rows, cursor, recorded });
    this.#timer = 0;
    this.moved.emit();
  }
}
