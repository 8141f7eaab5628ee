import { ask } from "../lib/state.js";
import { quoted } from "../lib/words.js";
import { chooser } from "./chooser.js";

/** What the spotter makes of a take or a negative example that has just been saved. Any later change ends it. */
export class Verdict {
  /** @type {{ about: string, path: string, saved: string, words: (fired: string[], failing: string[]) => string } | undefined} */
  #case;

  /**
   * @param {string} path of what was saved
   * @param {string} saved what to say until it has been played back
   * @param {(fired: string[], failing: string[]) => string} words and then
   */
  open(path, saved, words) {
    this.#case = { about: chooser.version, path, saved, words };
  }

  close() {
    this.#case = undefined;
  }

  get text() {
    if (this.#case?.about !== chooser.version) return "";
    const { value } = ask(`${this.#case.path}/trial`, true);
    return value ? this.#case.words(value.fired, value.failing) : this.#case.saved;
  }

  /**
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
