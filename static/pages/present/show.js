import { attempt } from "../../lib/dom.js";
import { Signal } from "../../lib/events.js";

/** @import { Deck } from "./decks.js" */

/** @type {Record<string, string>} Clickers send these too. */
const KEYS = {
  ...Object.fromEntries(["ArrowRight", "ArrowDown", "PageDown", " ", "Enter"].map((key) => [key, "next"])),
  ...Object.fromEntries(["ArrowLeft", "ArrowUp", "PageUp", "Backspace"].map((key) => [key, "previous"])),
  Home: "first",
  End: "last",
  b: "quit",
  ".": "quit",
};
export const COMMANDS = ["next", "previous", "first", "last", "quit"];

/** A deck, and where the talk is in it. */
export class Show {
  number = 1;
  ended = false;
  moved = new Signal();

  /** @param {Deck} deck */
  constructor(deck) {
    this.deck = deck;
  }

  get position() {
    return `${this.number} / ${this.deck.count}`;
  }

  /** @param {Deck} deck */
  open(deck) {
    const old = this.deck;
    [this.deck, this.number, this.ended] = [deck, 1, false];
    this.moved.tell();
    old.close();
  }

  /** @param {string} command one of COMMANDS; after "quit", any of them only undoes it */
  do(command) {
    const { number, deck } = this;
    const to = { next: number + 1, previous: number - 1, first: 1, last: deck.count }[command];
    if (this.ended || to === undefined) this.ended = !this.ended;
    else this.number = Math.max(1, Math.min(to, deck.count));
    this.moved.tell();
  }

  /** @param {KeyboardEvent} event from either window */
  press = (event) => {
    const { key, ctrlKey, metaKey, altKey } = event;
    const control = /** @type {Element} */ (event.target).closest("select, button, a, input")?.localName;
    const itsOwn = control && ([" ", "Enter"].includes(key) || (control === "select" && !key.startsWith("Page")));
    if (!Object.hasOwn(KEYS, key) || ctrlKey || metaKey || altKey || itsOwn) return;
    event.preventDefault();
    this.do(KEYS[key]);
  };

  /**
   * A function that puts the current slide, or one further on, in an element. Slow pages never arrive out of turn.
   * @param {Element} element
   * @param {number} ahead
   */
  projector(element, ahead = 0) {
    let asked = 0;
    return attempt(async () => {
      const [mine, number] = [++asked, this.number + ahead];
      try {
        const slides = number > this.deck.count ? [] : [await this.deck.slide(number)];
        if (mine === asked) element.replaceChildren(...slides);
      } catch {
        if (mine !== asked) return;
        element.replaceChildren();
        throw new Error(`Page ${number} is damaged, and can't be shown.`);
      }
    });
  }
}
