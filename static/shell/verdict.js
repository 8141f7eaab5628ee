import { ask } from "../lib/state.js";
import { quoted } from "../lib/words.js";
import { chooser } from "./chooser.js";

/** @typedef {(fired: string[], failing: string[]) => string} Wording Puts the outcome of a playback into words. */

/** What the spotter makes of a take or a negative example that has just been saved. Any later change ends it. */
export class Verdict {
  /** @type {{ version: string, path: string, saved: string, words: Wording } | undefined} */
  #subject;

  /**
   * Has something that was just saved played back, the next time that `text` is read.
   * @param {string} path its path in the API
   * @param {string} saved what to say until it has been played back
   * @param {Wording} words what to say after that
   */
  open(path, saved, words) {
    this.#subject = { version: chooser.version, path, saved, words };
  }

  close() {
    this.#subject = undefined;
  }

  /** The verdict in words, or "" if there is none. Read it while drawing. */
  get text() {
    if (this.#subject?.version !== chooser.version) return "";
    const { path, saved, words } = this.#subject;
    const { value } = ask(`${path}/trial`, true);
    return value ? words(value.fired, value.failing) : saved;
  }

  /**
   * Opens a verdict on whether a new take fires its own gesture, and the other takes still do.
   * @param {number} id
   * @param {string} gesture
   */
  openOnTake(id, gesture) {
    this.open(`/takes/${id}`, `“${gesture}” is saved. Playing it back…`, (fired, failing) => {
      const advice = "The Studio says what to do about it.";
      if (fired.length !== 1 || fired[0] !== gesture)
        return `Played back, that take fires ${quoted(fired) || "nothing"}. ${advice}`;
      if (failing.length) return `Played back, that take fires “${gesture}”, but take ${failing[0]} doesn't. ${advice}`;
      return `“${gesture}” works now. Try it.`;
    });
  }
}
