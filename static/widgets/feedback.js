import { attempt, submits } from "../lib/dom.js";
import { html, render } from "../vendor/lit-html/lit-html.js";
import { sketchOf } from "./stroke.js";
import { edit } from "./undo.js";

const MARGIN_S = 0.15;
const KEPT_S = 60;

/** Learning from use: turns the last motion into a negative example, or into a take of what was meant. */
export class Feedback {
  /** @type {Row[]} */
  #rows = [];
  /** @type {{ gesture: string, samples: Row[] } | undefined} The last detection, unless it has been judged. */
  #fired;
  /** @type {[number, number] | null} Its span, while it is the last thing that the hand drew. */
  #around = null;
  #parts;

  /** @param {{ element: HTMLElement, link: Link, stage: Stage, chooser: Chooser }} parts */
  constructor(parts) {
    this.#parts = parts;
    parts.link.results.listen(({ sample, lanes: [{ detections, near_miss }] }) => {
      this.#rows.push(sample);
      while (this.#rows[0][0] < sample[0] - KEPT_S) this.#rows.shift();
      if (near_miss) this.#around = null;
      for (const { gesture, start, end } of detections) {
        this.#fired = { gesture, samples: this.#rows.filter(([t]) => start - MARGIN_S <= t && t <= end + MARGIN_S) };
        this.#around = [start, end];
        this.#render();
      }
    });
    parts.stage.strokes.listen(([[start]]) => {
      if (this.#around && this.#around[1] < start) this.#around = null;
    });
    parts.stage.switched.listen(() => {
      [this.#rows, this.#around] = [[], null];
    });
    parts.chooser.loaded.listen(() => this.#render());
  }

  #wrong = attempt(async () => {
    if (!this.#fired) return;
    const { gesture, samples } = this.#fired;
    await this.#parts.chooser.addNegative(`This motion won't fire “${gesture}” again.`, samples);
    this.#fired = undefined;
    this.#render();
  });

  #meant = submits(async (typed) => {
    const gesture = typed.get("gesture");
    const { kind } = this.#parts.chooser.current.gestures.find(({ name }) => name === gesture) ?? {};
    const { samples } = await this.#parts.link.call("motion", { around: this.#around, kind });
    if (!samples) throw new Error("The server isn't answering.");
    const key = await this.#parts.chooser.editable();
    const said = `Added this as a take of “${gesture}”.`;
    await edit(said, ["POST", `/vocabularies/${key}/takes`, { gesture, samples }], { sketch: sketchOf(samples) });
  });

  #render() {
    const { gestures } = this.#parts.chooser.current;
    render(
      html`<form class="row small" @submit=${this.#meant} ?hidden=${!gestures.length}>
        <button type="button" ?disabled=${!this.#fired} @click=${this.#wrong}
          title="Keeps the last detection's motion from firing again.">That was wrong</button>
        <button>I meant this one:</button>
        <select name="gesture" aria-label="The gesture I meant">
          ${gestures.map(({ name }) => html`<option value=${name}>${name}</option>`)}
        </select>
      </form>`,
      this.#parts.element,
    );
  }
}
