import { html } from "../lib/lit.js";

export const PAGE = 24; // gestures; the API's thumbnails come in pages of as many

/** Shows a long list of gestures a page at a time. */
export class Pages {
  count = 1;

  /** @param {number} all how many there are */
  more(all) {
    const left = all - PAGE * this.count;
    return html`<div class="row" ?hidden=${left <= 0}>
      <button @click=${() => (this.count += 1)}>Show more</button> <span class="quiet">of the other ${left}</span>
    </div>`;
  }
}
