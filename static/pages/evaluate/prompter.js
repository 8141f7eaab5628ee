import { api } from "../../lib/api.js";
import { attempt, submits } from "../../lib/dom.js";
import { silenceActions } from "../../stream/turn.js";
import { html, render } from "../../vendor/lit-html/lit-html.js";
import { stroke } from "../../widgets/stroke.js";

const READY_MS = 2500; // in which the hand moves freely to the next start, as the papers' non-gestures do
const MARGIN_S = 0.1; // that a cut take has on each side of its motion

/** Makes a labelled recording by asking for the gestures in random order. */
export class Prompter {
  /** @type {Gesture[]} Still to be drawn. */
  #queue = [];
  /** @type {Row[]} */
  #rows = [];
  /** @type {Label[]} */
  #labels = [];
  #drawing = false;
  #timer = 0;
  #unsilence = () => {};
  #parts;

  /** @param {{ element: HTMLElement, link: Link, stage: Stage, chooser: Chooser }} parts */
  constructor(parts) {
    this.#parts = parts;
    parts.link.results.listen(({ sample, take }) => {
      if (this.#queue.length) this.#rows.push(sample);
      if (take) this.#label(take, MARGIN_S);
    });
    // Once the stroke's own samples have come back.
    parts.stage.strokes.listen(
      (take) => take.length > 2 && parts.link.call("record", { on: false }).then(() => this.#label(take, 0)),
    );
    // Another source has another clock.
    parts.stage.switched.listen(() => this.#queue.length && (this.#labels.length ? this.#finish() : this.#begin()));
    this.#render();
  }

  #start = submits((typed) => {
    const rounds = Number(typed.get("rounds"));
    const gestures = this.#parts.chooser.current.gestures.filter(({ stroke }) => stroke);
    if (!gestures.length) throw new Error("This vocabulary has no gestures yet.");
    this.#queue = Array.from({ length: rounds }, () => shuffled(gestures)).flat();
    this.#unsilence = silenceActions();
    this.#begin();
  });

  #begin() {
    [this.#rows, this.#labels] = [[], []];
    this.#ask();
  }

  #ask() {
    const { stage, link } = this.#parts;
    const [{ name, kind }] = this.#queue;
    const handsFree = stage.source === "camera" || stage.source === "file";
    const go = () => {
      this.#drawing = true;
      stage.prompt(`${kind === "stroke" ? "Draw" : "Make"} ${name}`);
      link.call("record", { on: handsFree, kind });
    };
    clearTimeout(this.#timer);
    this.#drawing = false;
    stage.prompt(`Get ready: ${name}`);
    if (handsFree) this.#timer = setTimeout(go, READY_MS);
    else go();
    this.#render();
  }

  /**
   * @param {Row[]} take
   * @param {number} margin
   */
  #label(take, margin) {
    if (!this.#drawing) return;
    const [start, end] = [take[0][0], take[take.length - 1][0]];
    const inset = Math.min(margin, (end - start) / 4);
    this.#labels.push([this.#queue[0].name, start + inset, end - inset]);
    this.#queue.shift();
    if (this.#queue.length) this.#ask();
    else this.#finish();
  }

  #finish = attempt(async () => {
    clearTimeout(this.#timer);
    [this.#queue, this.#drawing] = [[], false];
    this.#unsilence();
    this.#parts.stage.prompt("");
    this.#parts.link.call("record", { on: false });
    this.#render();
    if (!this.#labels.length) return;
    const name = `${this.#parts.chooser.current.name.slice(0, 30)}, ${new Date().toLocaleString()}`;
    const origin = this.#rows[0][0];
    const samples = this.#rows.map(([t, ...rest]) => [t - origin, ...rest]);
    const labels = this.#labels.map(([gesture, start, end]) => [gesture, start - origin, end - origin]);
    await api("POST", "/recordings", { name, samples, labels });
  });

  #render() {
    const [next] = this.#queue;
    const form = html`<form class="row" @submit=${this.#start}>
      <label class="inline">Times to draw each gesture <input name="rounds" type="number" min="1" max="20" value="3" required></label>
      <button class="primary">Prompt me</button>
    </form>`;
    const prompt = () => html`<div class="row review">
      ${stroke(next.stroke ?? [], `How to make ${next.name}`)}
      <p class="grow">Draw <strong id="wanted">${next.name}</strong> and hold still. ${this.#queue.length} to go.</p>
      <button @click=${this.#finish}>Finish</button>
    </div>`;
    render(next ? prompt() : form, this.#parts.element);
  }
}

/**
 * @template T
 * @param {T[]} items
 */
function shuffled(items) {
  return items
    .map((item) => ({ item, key: Math.random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}
