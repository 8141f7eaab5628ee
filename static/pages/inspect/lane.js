import { api } from "../../lib/api.js";
import { timeOf } from "../../lib/rows.js";
import { chooser } from "../../shell/chooser.js";
import { pin } from "../../shell/pin.js";
import { WINDOW_S } from "../../widgets/trace.js";
import { KEPT_S } from "./tape.js";

/** @import { Tape } from "./tape.js" */
/** @typedef {Schemas["Past"] & { from: number, to: number }} ViewRange The views from one time to another. */

const LEAD_IN_S = 120; // replayed before what is shown; no spotter remembers more
const AHEAD_S = 2; // while the tape plays, the next tables are asked for this long before these run out
const MOST_REPLAYED = 2400; // samples; the server's limit is a little higher

/** One method on the tape: what the user has chosen for it, and what it made of each sample. */
export class Lane {
  /** @type {Record<string, Setting["default"]>} The parameters that the user has set here. */
  settings = {};
  /** @type {Map<string, number>} Which of a gesture's models its table shows. */
  models = new Map();
  /** @type {ViewRange | undefined} The views that have come over the socket. */
  #live;
  /**
   * The views for a tape that isn't live: a copy of the live ones, or what a replay has given.
   * @type {ViewRange | undefined}
   */
  #held;
  /** @type {Row[] | undefined} The rows that `#held` is of. */
  #heldRows;
  /** The JSON of all that the views depend on, by which a change is noticed. */
  #choices = "";
  /** Counts the changes, so that a replay that one has overtaken is thrown away. */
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

  /**
   * Returns this lane as the server is told of it, with a table for each of these gestures.
   * @param {string[]} gestures
   */
  choice(gestures) {
    /** @type {[string, number][]} */
    const tables = gestures.map((gesture) => [gesture, this.models.get(gesture) ?? 0]);
    return { method: this.method, settings: this.values, tables, hand: pin.hand };
  }

  /**
   * Takes the views off the screen at once if they were worked out for other choices. Call it whenever the page is
   * drawn.
   * @param {string[]} gestures
   */
  follow(gestures) {
    const choices = JSON.stringify([chooser.version, this.choice(gestures)]);
    if (choices === this.#choices) return;
    this.#choices = choices;
    this.#version += 1;
    this.forget();
    if (this.#held) this.#held = { legend: this.#held.legend, views: [], from: Infinity, to: -Infinity };
  }

  /**
   * Starts the live views anew.
   * @param {Schemas["Past"]} answer of the socket, after a change
   */
  restart({ legend, views }) {
    this.#live = { legend, views, from: views.length ? views[0].t : -Infinity, to: Infinity };
  }

  /** Marks the held views as needing a replay. They stay on screen until then. */
  outdate() {
    this.#version += 1;
    if (this.#held) this.#held.to = -Infinity;
  }

  /** Empties the live views. */
  forget() {
    if (this.#live) this.restart({ legend: this.#live.legend, views: [] });
  }

  /**
   * Adds a live view, and drops those that are older than the tape keeps.
   * @param {View} view
   */
  add(view) {
    const views = this.#live?.views ?? [];
    views.push(view);
    while (views[0].t < view.t - KEPT_S) views.shift();
  }

  /**
   * Returns the views that go with the tape's rows, if there are any yet.
   * @param {Tape} tape
   */
  viewsFor(tape) {
    if (tape.live) return this.#live;
    if (tape.rows !== this.#heldRows) {
      this.outdate();
      this.#heldRows = tape.rows;
      const live = tape.isLatest ? this.#live : undefined;
      this.#held = live && { ...live, views: [...live.views] };
      if (tape.recorded) this.outdate(); // the server has forgotten a source that has ended, so its views may be none
    }
    return this.#held;
  }

  /**
   * Returns whether the lane has the tables of the moment that is on screen.
   * @param {Tape} tape
   */
  isReady(tape) {
    const range = this.viewsFor(tape);
    return Boolean(range && tape.now <= range.to);
  }

  /**
   * Replays the tape on the server, unless the window that is on screen is at hand.
   * @param {Tape} tape
   * @param {string} vocabulary
   * @param {string[]} gestures
   * @returns {Promise<boolean>} whether there is anything new
   */
  async fetch(tape, vocabulary, gestures) {
    const range = this.viewsFor(tape);
    const version = this.#version;
    const { rows, now, cursor } = tape;
    if (cursor === null || this.#fetching) return false;
    // Each span is limited in rows as well as in seconds, since a fast mouse gives very many rows a second.
    const timeBefore = (/** @type {number} */ seconds, /** @type {number} */ mostRows) =>
      Math.max(now - seconds, timeOf(rows[Math.max(cursor - mostRows, 0)]));
    const timeAfter = (/** @type {number} */ seconds, /** @type {number} */ mostRows) => {
      const limit = Math.min(now + seconds, timeOf(rows[Math.min(cursor + mostRows, rows.length - 1)]));
      const lastRow = rows.findLast(([t]) => t <= limit);
      return lastRow ? timeOf(lastRow) : now;
    };
    const neededFrom = timeBefore(WINDOW_S, MOST_REPLAYED / 3);
    const neededTo = tape.playing ? timeAfter(AHEAD_S, MOST_REPLAYED / 12) : now;
    if (range && range.from <= neededFrom && neededTo <= range.to) return false;
    // More than is needed is replayed, so that a small move of the tape needs no other replay.
    const from = timeBefore(2 * WINDOW_S, MOST_REPLAYED / 2);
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
      if (version === this.#version) this.#held = { ...answer, from, to: timeOf(samples[samples.length - 1]) };
    } finally {
      this.#fetching = false;
    }
    return true;
  }
}
