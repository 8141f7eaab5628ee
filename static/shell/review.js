// A take that waits to be kept: which kind it is taken as, and whether it agrees with the earlier ones.

import { api } from "../lib/api.js";
import { isPair, landmarksOf, sideOf } from "../lib/rows.js";
import { sentence } from "../lib/words.js";
import { chooser } from "./chooser.js";

/** @typedef {Schemas["Review"]["kind"]} Kind */

/**
 * What has been recorded: the take, and how it would be cut as a pose (`hold`) or as anything else (`motion`).
 * @typedef {{ take: Row[], hold?: Row[] | null, motion?: Row[] | null }} Found
 */

/** @type {Record<Kind, string>} */
const MEANINGS = {
  pose: "Taken as a pose, which fires when you hold it.",
  motion: "Taken as a motion, which fires as it ends.",
  stroke: "Taken as a stroke, which fires when you have drawn it.",
};

export class Review {
  /** @type {Kind | undefined} The kind that the take is taken as, once the server has answered. */
  kind;
  /** @type {Kind | undefined} The kind that the user says it is, if they have overruled the server. */
  chosen;
  /** How the take disagrees with the earlier ones, if it does. */
  doubt = "";
  /** Why the take couldn't be judged or saved, if it couldn't. */
  problem = "";

  #found;

  /**
   * @param {Found} found
   * @param {Kind} [chosen]
   */
  constructor(found, chosen) {
    this.#found = found;
    this.chosen = chosen;
  }

  /** The take's rows, cut to suit the kind that the user has chosen. */
  get samples() {
    const { take, hold, motion } = this.#found;
    if (!this.chosen) return take;
    return (this.chosen === "pose" ? hold : motion) ?? take;
  }

  /** A sentence that says which kind the take is taken as. */
  get words() {
    return this.kind ? MEANINGS[this.kind] : "";
  }

  /** A sentence that says which hand the take is of, since there may be several in view. */
  get hand() {
    if (isPair(this.samples)) return "It is of both hands.";
    const lastRow = this.samples.at(-1);
    const side = lastRow && sideOf(lastRow);
    return side ? `It is of a ${side} hand.` : "";
  }

  /** The kinds that the user could make the gesture instead. Without landmarks, it can only be a stroke. */
  get otherKinds() {
    if (!this.kind || !this.#found.take.some(landmarksOf)) return [];
    const kinds = /** @type {Kind[]} */ (Object.keys(MEANINGS));
    // A doubtful take may differ in kind from its gesture, so then its own kind is a choice too.
    return this.doubt ? kinds : kinds.filter((kind) => kind !== this.kind);
  }

  /**
   * Returns whether the take could be of this kind: a hand that was only held has made no motion.
   * @param {Kind} kind
   */
  shows(kind) {
    return kind === "pose" || this.#found.motion !== null;
  }

  /**
   * Asks the server which kind the take is, and whether it agrees with the gesture's earlier takes.
   * @param {string} gesture
   */
  async judge(gesture) {
    const body = { gesture, samples: this.samples, kind: this.chosen ?? null };
    try {
      const { kind, doubt } = await api("POST", `${chooser.path}/reviews`, body);
      if (this.chosen && !this.shows(this.chosen)) {
        this.kind = "pose";
        this.doubt = `Your hand didn't move, so this take is no ${this.chosen}.`;
        this.chosen = undefined;
      } else {
        this.kind = this.chosen ?? kind;
        this.doubt = doubt;
      }
      this.problem = "";
    } catch (error) {
      this.problem = sentence(/** @type {Error} */ (error).message);
    }
  }
}
