import { html } from "../../lib/lit.js";
import { recall, remember } from "../../lib/memory.js";
import { attempt } from "../../lib/problem.js";
import { redraw } from "../../lib/state.js";
import { keep, kept } from "./kept.js";
import { LESSONS, lesson } from "./lessons.js";
import { openPdf } from "./pdf.js";

/** @import { Deck } from "./pdf.js" */

/** @type {Record<string, Command>} Clickers send these too. */
const KEYS = {
  ...Object.fromEntries(["ArrowRight", "ArrowDown", "PageDown", " ", "Enter"].map((key) => [key, "next"])),
  ...Object.fromEntries(["ArrowLeft", "ArrowUp", "PageUp", "Backspace"].map((key) => [key, "previous"])),
  ...Object.fromEntries(["b", "B", "."].map((key) => [key, "blank"])),
  Home: "first",
  End: "last",
};

/** @typedef {{ number: number, cover: "" | "blank" | "quit", pages: number }} Place Without pages, it is in the lessons. */

/** The presenter's. */
export const restartTimer = () => remember("began", Date.now(), sessionStorage);

/** A deck, and where the talk is in it. Both outlast a reload. */
class Show {
  /** @type {Place} */
  place = recall("place", sessionStorage) ?? { number: 1, cover: "", pages: 0 };
  /** @type {Deck | undefined} */
  deck;

  /** Call it before the first slide is shown. */
  restore = attempt(async () => {
    if (this.deck || !this.place.pages) return;
    const file = await kept();
    if (!file) {
      await this.open(undefined);
      throw new Error("The browser hasn't kept your PDF. Open it again.");
    }
    this.deck ??= await openPdf(file);
    redraw();
  });

  get count() {
    return this.place.pages || LESSONS.length;
  }

  get position() {
    return `${this.place.number} / ${this.count}`;
  }

  /** @param {File | undefined} file a PDF, or none for the lessons */
  async open(file) {
    const [old, deck] = [this.deck, file && (await openPdf(file))];
    this.deck = deck;
    this.#go({ number: 1, cover: "", pages: deck?.count ?? 0 });
    old?.close();
    if (recall("began", sessionStorage)) restartTimer();
    await keep(file).catch(() => {
      throw new Error("The browser has no room to keep this PDF. It is shown, but a reload would lose it.");
    });
  }

  /** @param {Command} command while the screen is covered, any of them only uncovers it */
  do(command) {
    const { number, cover } = this.place;
    if (cover) return this.#go({ cover: "" });
    if (command === "blank" || command === "quit") return this.#go({ cover: command });
    const to = { next: number + 1, previous: number - 1, first: 1, last: this.count, nothing: number }[command];
    this.#go({ number: Math.max(1, Math.min(to, this.count)) });
  }

  /** @param {KeyboardEvent} event from either window */
  press(event) {
    const { key, ctrlKey, metaKey, altKey } = event;
    const control = /** @type {Element} */ (event.target).closest("select, button, a, input")?.localName;
    const itsOwn = control && ([" ", "Enter"].includes(key) || (control === "select" && !key.startsWith("Page")));
    if (!Object.hasOwn(KEYS, key) || ctrlKey || metaKey || altKey || itsOwn) return;
    event.preventDefault();
    this.do(KEYS[key]);
  }

  /** @param {Partial<Place>} change */
  #go(change) {
    this.place = { ...this.place, ...change };
    remember("place", this.place, sessionStorage);
    redraw();
  }
}

export const show = new Show();

/** Shows the current slide, or one further on. Slow pages never arrive out of turn. */
export class Projector {
  /** @type {{ deck?: Deck, number?: number }} */
  #wanted = {};
  /** @type {HTMLElement | undefined} */
  #page;
  #ahead;

  constructor(ahead = 0) {
    this.#ahead = ahead;
  }

  view() {
    const [{ deck }, number] = [show, show.place.number + this.#ahead];
    if (number > show.count) return html`<div class="slide"></div>`;
    if (deck && (deck !== this.#wanted.deck || number !== this.#wanted.number)) this.#load(deck, number);
    return html`<div class="slide">${show.place.pages ? this.#page : lesson(number)}</div>`;
  }

  #load = attempt(async (/** @type {Deck} */ deck, /** @type {number} */ number) => {
    const mine = { deck, number };
    this.#wanted = mine;
    const page = await deck.slide(number).catch(() => undefined);
    if (mine !== this.#wanted) return;
    this.#page = page;
    redraw();
    if (!page) throw new Error(`Page ${number} is damaged, and can't be shown.`);
  });
}
