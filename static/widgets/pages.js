import { html } from "../lib/lit.js";

export const PAGE = 24; // gestures; the API's thumbnails come in pages of as many

/** Shows a long list of gestures a page at a time. */
export class Pages {
  count = 1;

  constructor(size = PAGE) {
    this.size = size;
  }

  /** @param {number} all how many there are */
  more(all) {
    const left = all - this.size * this.count;
    return html`<div class="row" ?hidden=${left <= 0}>
      <button @click=${() => (this.count += 1)}>Show more</button> <span class="quiet">of the other ${left}</span>
    </div>`;
  }
}
