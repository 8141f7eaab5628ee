import { painter } from "../lib/dom.js";
import { html, render } from "../vendor/lit-html/lit-html.js";
import { stroke } from "./stroke.js";

/** Each gesture as a stroke to copy, marked as far as the hand has drawn it. */
export class GestureList {
  /** @type {Gesture[]} */
  #gestures = [];
  /** @type {View["progress"]} */
  #progress = [];
  #element;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
  }

  /** @param {Gesture[]} gestures */
  show(gestures) {
    this.#gestures = gestures;
    this.#repaint();
  }

  /** @param {View["progress"]} progress */
  advance(progress) {
    if (JSON.stringify(progress) === JSON.stringify(this.#progress)) return;
    this.#progress = progress;
    this.#repaint();
  }

  #repaint = painter(() => {
    const shares = new Map(this.#progress);
    const items = this.#gestures.flatMap(({ name, stroke: sketch }) =>
      sketch ? [html`<li>${stroke(sketch, `How to make ${name}`, [0, shares.get(name) ?? 0])}${name}</li>`] : [],
    );
    const list = html`<ul class="gestures" tabindex="0" aria-label="Gestures">${items}</ul>`;
    render(items.length ? list : html`<p class="quiet">No gestures yet. Teach the first one.</p>`, this.#element);
  });
}
