import { api } from "../../lib/api.js";
import { chooser } from "../../shell/chooser.js";
import { pin } from "../../shell/pin.js";
import { WINDOW_S } from "../../widgets/trace.js";
import { KEPT_S } from "./tape.js";

/** @import { Tape } from "./tape.js" */
/** @typedef {Schemas["Past"] & { from: number, to: number }} Reel Views that cover a span of time. */

const LEAD_IN_S = 120; // replayed before what is shown; no spotter remembers more
const AHEAD_S = 2; // before the tables run out, the next are asked for
const MOST_REPLAYED = 2400; // samples; the server's limit is a little higher

/** One method on the tape: what the user has chosen for it, and what it made of each sample. */
export class Lane {
  /** @type {Record<string, Setting["default"]>} */
  settings = {};
  /** @type {Map<string, number>} Which of a gesture's models its table shows. */
  models = new Map();
  /** @type {Reel | undefined} */
  #live;
  /** @type {Reel | undefined} */
  #held;
  /** @type {Row[] | undefined} The rows that `#held` is of. */
  #heldRows;
  #choices = "";
  #version = 0;
  #fetching = false;

  /** @param {string} method */
  constructor(method) {
    this.method = method;
  }

  /** The vocabulary's sensitivity, and what the user has set here. */
  get values() {
    return { sensitivity: chooser.current.setup.sensitivity, ...this.settings };
  }

  /** @param {string[]} gestures */
  choice(gestures) {
    /** @type {[string, number][]} */
    const tables = gestures.map((gesture) => [gesture, this.models.get(gesture) ?? 0]);
    return { method: this.method, settings: this.values, tables, hand: pin.hand };
  }

  /**
   * Call it whenever the page is drawn. What was worked out for other choices is taken off the screen at once.
   * @param {string[]} gestures
   */
  follow(gestures) {
    const choices = JSON.stringify([chooser.version, this.choice(gestures)]);
    if (choices === this.#choices) return;
    this.#choices = choices;
    this.#version += 1;
    this.forget();
    this.#held &&= { legend: this.#held.legend, views: [], from: Infinity, to: -Infinity };
  }

  /** @param {Schemas["Past"]} answer of the socket, after a change */
  restart({ legend, views }) {
    this.#live = { legend, views, from: views.length ? views[0].t : -Infinity, to: Infinity };
  }

  /** What is held must be replayed. It stays on screen until then. */
  outdate() {
    this.#version += 1;
    if (this.#held) this.#held.to = -Infinity;
  }

  forget() {
    if (this.#live) this.restart({ legend: this.#live.legend, views: [] });
  }

  /** @param {View} view */
  add(view) {
    const views = this.#live?.views ?? [];
    views.push(view);
    while (views[0].t < view.t - KEPT_S) views.shift();
  }

  /** @param {Tape} tape */
  reel(tape) {
    if (tape.live) return this.#live;
    if (tape.rows !== this.#heldRows) {
      this.outdate();
      this.#heldRows = tape.rows;
      this.#held = tape.isLatest && this.#live ? { ...this.#live, views: [...this.#live.views] } : undefined;
      if (tape.recorded) this.outdate(); // the server has forgotten a source that has ended, so its views may be none
    }
    return this.#held;
  }

  /**
   * Whether it has the tables of the moment that is on screen.
   * @param {Tape} tape
   */
  isReady(tape) {
    const reel = this.reel(tape);
    return Boolean(reel && tape.now <= reel.to);
  }

  /**
   * Replays the tape on the server, unless the window that is on screen is at hand.
   * @param {Tape} tape
   * @param {string} vocabulary
   * @param {string[]} gestures
   * @returns {Promise<boolean>} whether there is anything new
   */
  async fetch(tape, vocabulary, gestures) {
    const [reel, { rows, now, cursor }, version] = [this.reel(tape), tape, this.#version];
    if (cursor === null || this.#fetching) return false;
    const back = (/** @type {number} */ seconds, /** @type {number} */ samples) =>
      Math.max(now - seconds, rows[Math.max(cursor - samples, 0)][0]);
    const next = rows[Math.min(cursor + MOST_REPLAYED / 12, rows.length - 1)][0];
    const needed = tape.playing ? (rows.findLast(([t]) => t <= Math.min(now + AHEAD_S, next))?.[0] ?? now) : now;
    if (reel && reel.from <= back(WINDOW_S, MOST_REPLAYED / 3) && needed <= reel.to) return false;
    const from = back(2 * WINDOW_S, MOST_REPLAYED / 2);
    const samples = rows
      .slice(0, cursor + MOST_REPLAYED / 2)
      .filter(([t]) => from - LEAD_IN_S <= t && t <= now + WINDOW_S);
    const ends = tape.recorded && samples.at(-1) === rows.at(-1);
    this.#fetching = true;
    try {
      const answer = await api("POST", "/replay", {
        vocabulary,
        lane: this.choice(gestures),
        samples,
        since: from,
        ends,
      });
      if (version === this.#version) this.#held = { ...answer, from, to: samples[samples.length - 1][0] };
    } finally {
      this.#fetching = false;
    }
    return true;
  }
}
