// A take that waits to be kept: which kind it is taken as, and whether it agrees with the earlier ones.

import { api } from "../lib/api.js";
import { isPair } from "../lib/rows.js";
import { sentence } from "../lib/words.js";
import { chooser } from "./chooser.js";

/** @typedef {Schemas["Review"]["kind"]} Kind */
/** @typedef {{ take: Row[], hold?: Row[] | null, motion?: Row[] | null }} Found */

/** @type {Record<Kind, string>} */
const MEANINGS = {
  pose: "Taken as a pose, which fires when you hold it.",
  motion: "Taken as a motion, which fires as it ends.",
  stroke: "Taken as a stroke, which fires when you have drawn it.",
};

export class Review {
  /** @type {Kind | undefined} Once the server has said. */
  kind;
  /** @type {Kind | undefined} If the user has overruled that. */
  chosen;
  /** How it disagrees with the earlier takes, if it does. */
  doubt = "";
  /** Why it couldn't be judged or saved. */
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

  get samples() {
    const { take, hold, motion } = this.#found;
    if (!this.chosen) return take;
    return (this.chosen === "pose" ? hold : motion) ?? take;
  }

  get words() {
    return this.kind ? MEANINGS[this.kind] : "";
  }

  /** Which hand it is of, since there may be several in view. */
  get hand() {
    if (isPair(this.samples)) return "It is of both hands.";
    const side = this.samples.at(-1)?.[6];
    return side ? `It is of a ${side} hand.` : "";
  }

  /** Those that its gesture could be instead. Without landmarks, it can only be a stroke. */
  get otherKinds() {
    const kinds = /** @type {Kind[]} */ (Object.keys(MEANINGS));
    return this.kind && this.#found.take.some((row) => row[5])
      ? kinds.filter((kind) => this.doubt || kind !== this.kind)
      : [];
  }

  /**
   * Whether it could be of this kind: a hand that was only held has made no motion.
   * @param {Kind} kind
   */
  shows(kind) {
    return kind === "pose" || this.#found.motion !== null;
  }

  /** @param {string} gesture */
  async judge(gesture) {
    const body = { gesture, samples: this.samples, kind: this.chosen ?? null };
    try {
      const { kind, doubt } = await api("POST", `${chooser.path}/reviews`, body);
      const isAsChosen = this.chosen && this.shows(this.chosen);
      this.kind = isAsChosen ? this.chosen : this.chosen ? "pose" : kind;
      this.doubt = this.chosen && !isAsChosen ? `Your hand didn't move, so this take is no ${this.chosen}.` : doubt;
      if (!isAsChosen) this.chosen = undefined;
      this.problem = "";
    } catch (error) {
      this.problem = sentence(/** @type {Error} */ (error).message);
    }
  }
}
