import { html } from "../lib/lit.js";

export const PAGE_SIZE = 24; // gestures; the API's thumbnails come in pages of as many

/** Shows a long list of gestures a page at a time. */
export class Pager {
  /** How many pages are shown. */
  count = 1;

  constructor(size = PAGE_SIZE) {
    this.size = size;
  }

  /** How many gestures the shown pages have room for. */
  get limit() {
    return this.size * this.count;
  }

  /**
   * Returns the button that shows another page. It is hidden once all are shown.
   * @param {number} all how many gestures there are
   */
  more(all) {
    const left = all - this.limit;
    return html`<div class="row" ?hidden=${left <= 0}>
      <button @click=${() => (this.count += 1)}>Show more</button> <span class="quiet">of the other ${left}</span>
    </div>`;
  }
}
