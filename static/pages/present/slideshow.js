import { showingErrors } from "../../lib/errors.js";
import { html } from "../../lib/lit.js";
import { redraw } from "../../lib/state.js";
import { recall, remember } from "../../lib/storage.js";
import { commandOfKey, placeAfter } from "./commands.js";
import { openPdf } from "./pdf.js";
import { cachedPdf, cachePdf } from "./pdf-cache.js";
import { TUTORIAL, tutorialSlide } from "./tutorial.js";

/** @import { Place } from "./commands.js" */
/** @import { Deck } from "./pdf.js" */

/** Sets the timer in the presenter's window back to zero. */
export const restartTimer = () => remember("began", Date.now(), sessionStorage);

/** A deck, and where the talk is in it. Both outlast a reload. */
class Slideshow {
  /** @type {Place} */
  place = recall("place", sessionStorage) ?? { number: 1, cover: "", pages: 0 };
  /** @type {Deck | undefined} The user's PDF, once it is open. */
  deck;

  /** Opens the PDF again that was open before a reload. Call it before the first slide is shown. */
  restore = showingErrors(async () => {
    if (this.deck || !this.place.pages) return;
    const file = await cachedPdf();
    if (!file) {
      await this.open(undefined);
      throw new Error("The browser hasn't kept your PDF. Open it again.");
    }
    this.deck ??= await openPdf(file);
    redraw();
  });

  get count() {
    return this.place.pages || TUTORIAL.length;
  }

  get position() {
    return `${this.place.number} / ${this.count}`;
  }

  /** @param {File | undefined} file a PDF, or none for the tutorial */
  async open(file) {
    const old = this.deck;
    const deck = file ? await openPdf(file) : undefined;
    this.deck = deck;
    this.#go({ number: 1, cover: "", pages: deck?.count ?? 0 });
    old?.close();
    if (recall("began", sessionStorage)) restartTimer();
    await cachePdf(file).catch(() => {
      throw new Error("The browser has no room to keep this PDF. It is shown, but a reload would lose it.");
    });
  }

  /** @param {Command} command */
  do(command) {
    this.#go(placeAfter(this.place, command, this.count));
  }

  /**
   * Carries out a key's command, if it has one.
   * @param {KeyboardEvent} event from either window
   */
  onKeyDown(event) {
    const control = /** @type {Element} */ (event.target).closest("select, button, a, input");
    const command = commandOfKey(event, control?.localName);
    if (!command) return;
    event.preventDefault();
    this.do(command);
  }

  /** @param {Place} place */
  #go(place) {
    this.place = place;
    remember("place", this.place, sessionStorage);
    redraw();
  }
}

export const slideshow = new Slideshow();

/** Shows the current slide, or one further on. Slow pages never arrive out of turn. */
export class Projector {
  /** @type {{ deck?: Deck, number?: number }} The page that was last asked for. */
  #wanted = {};
  /** @type {HTMLElement | undefined} The page that has last been rendered, which stays until the next one is ready. */
  #page;
  #ahead;

  constructor(ahead = 0) {
    this.#ahead = ahead;
  }

  view() {
    const { deck } = slideshow;
    const number = slideshow.place.number + this.#ahead;
    if (number > slideshow.count) return html`<div class="slide"></div>`;
    if (deck && (deck !== this.#wanted.deck || number !== this.#wanted.number)) this.#load(deck, number);
    return html`<div class="slide">${slideshow.place.pages ? this.#page : tutorialSlide(number)}</div>`;
  }

  #load = showingErrors(async (/** @type {Deck} */ deck, /** @type {number} */ number) => {
    const request = { deck, number };
    this.#wanted = request;
    const page = await deck.slide(number).catch(() => undefined);
    if (request !== this.#wanted) return;
    this.#page = page;
    redraw();
    if (!page) throw new Error(`Page ${number} is damaged, and can't be shown.`);
  });
}
