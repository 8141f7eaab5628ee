import { Signal } from "../../lib/events.js";

export const KEPT_S = 60;
const LONGEST_TICK_MS = 200; // so that a busy computer plays slowly, and skips nothing

/** The input, and where in it the inspector stands: at the live end, or held at a frame. */
export class Tape {
  /** @type {Row[]} */
  rows = [];
  /** @type {number | null} The last row of the frame that it is held at. */
  cursor = null;
  /** Whether the rows are whole: a recording, or the last minute of a source that has ended. */
  recorded = false;
  /** Whether the tables of this moment have yet to come. A recording plays on only when they have. */
  waiting = false;
  moved = new Signal();

  /** @type {Row[]} */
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

  get now() {
    return this.rows.at(this.cursor ?? -1)?.[0] ?? 0;
  }

  /** @param {Row[]} frame */
  add(frame) {
    this.#live.push(...frame);
    while (this.#live[0][0] < frame[0][0] - KEPT_S) this.#live.shift();
    if (this.live) this.goLive();
  }

  /** The source has ended, so the server has forgotten it. From now on it is replayed. */
  end() {
    if (this.recorded || !this.#live.length) return;
    const cursor = this.#live.findLastIndex(([t]) => t <= this.now);
    this.#set(this.#live, Math.max(cursor, 0), true);
  }

  /** Another source has started, with its own clock. */
  restart() {
    this.#live = [];
    this.goLive();
  }

  goLive() {
    this.#set(this.#live, null, false);
  }

  /** @param {Row[]} rows */
  load(rows) {
    const eighthSecond = rows.findLastIndex(([t]) => t <= rows[0][0] + 8);
    this.#set(rows, Math.max(eighthSecond, 0), true);
  }

  /** @param {number} index */
  hold(index = this.cursor ?? this.rows.length - 1) {
    if (!this.rows.length) return;
    const [time] = this.rows[Math.max(0, Math.min(index, this.rows.length - 1))];
    const cursor = this.rows.findLastIndex(([t]) => t <= time);
    this.#set(this.live ? [...this.rows] : this.rows, cursor, this.recorded);
  }

  /** @param {1 | -1} way by one frame */
  step(way) {
    const now = this.now;
    this.hold(way > 0 ? (this.cursor ?? this.rows.length) + 1 : this.rows.findLastIndex(([t]) => t < now));
  }

  /** Plays a recording on at its own speed; otherwise goes back to the camera. */
  resume() {
    if (!this.recorded) return this.goLive();
    if (this.cursor === this.rows.length - 1) this.cursor = 0;
    let [reached, tickedAt] = [this.now, performance.now()];
    this.#timer = setInterval(() => {
      if (!this.waiting) reached += Math.min(performance.now() - tickedAt, LONGEST_TICK_MS) / 1000;
      tickedAt = performance.now();
      this.cursor = this.rows.findLastIndex(([t]) => t <= reached);
      if (this.cursor === this.rows.length - 1) this.hold();
      else this.moved.tell();
    }, 33);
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
    this.moved.tell();
  }
}
