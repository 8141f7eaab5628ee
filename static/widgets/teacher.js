import { attempt, submits } from "../lib/dom.js";
import { silenceActions } from "../stream/turn.js";
import { html, render } from "../vendor/lit-html/lit-html.js";
import { sketchOf, stroke } from "./stroke.js";
import { edit } from "./undo.js";

const COUNTDOWN_S = 3;
const KEEP_AFTER_S = 5; // so that someone across the room needn't come back to the keyboard
const TAKES = 3;

/** Records a gesture's takes: a countdown, the take, a look at it, and round again. */
export class Teacher {
  /** @type {"idle" | "countdown" | "drawing" | "review" | "saving"} */
  #phase = "idle";
  #gesture = "";
  #vocabulary = "";
  #kept = 0;
  /** @type {Row[]} */
  #take = [];
  #timer = 0;
  #unsilence = () => {};
  #parts;

  /** @param {{ element: HTMLElement, link: Link, stage: Stage, chooser: Chooser }} parts */
  constructor(parts) {
    this.#parts = parts;
    parts.link.results.listen(({ take }) => take && this.#review(take));
    parts.stage.strokes.listen((take) => take.length > 2 && this.#review(take));
    parts.stage.switched.listen(() => ["countdown", "drawing"].includes(this.#phase) && this.#next());
    parts.link.connection.listen((state) => state === "up" && this.#phase === "drawing" && this.#next());
    parts.chooser.loaded.listen(() => {
      const { key, starter } = parts.chooser.current;
      if (this.busy && this.#phase !== "saving" && key !== this.#vocabulary) this.#finish();
      if (this.#phase === "saving" && !starter) this.#vocabulary = key;
      this.#render();
    });
    this.#render();
  }

  get busy() {
    return this.#phase !== "idle";
  }

  /** @param {string} gesture */
  teach(gesture) {
    this.#gesture = gesture;
    this.#vocabulary = this.#parts.chooser.current.key;
    this.#kept = 0;
    if (!this.busy) this.#unsilence = silenceActions();
    this.#next();
    this.#parts.element.querySelector("button:not([hidden])")?.closest("button")?.focus();
  }

  /** Of the gesture's takes so far. */
  get #kind() {
    return this.#parts.chooser.current.gestures.find(({ name }) => name === this.#gesture)?.kind ?? null;
  }

  get #handsFree() {
    return ["camera", "file"].includes(this.#parts.stage.source);
  }

  #next() {
    if (!this.#handsFree) return this.#enter("drawing", "Draw it here");
    this.#enter("countdown");
    this.#count(COUNTDOWN_S, String, () =>
      this.#enter("drawing", this.#kind === "pose" ? "Hold it" : "Go, then hold still"),
    );
  }

  /** @param {Row[]} take */
  #review(take) {
    if (this.#phase !== "drawing") return;
    this.#take = take;
    this.#enter("review");
    if (this.#handsFree) this.#count(KEEP_AFTER_S, (left) => `Keeping it in ${left}`, this.#keep);
  }

  #keep = attempt(async () => {
    this.#enter("saving");
    try {
      this.#vocabulary = await this.#parts.chooser.editable();
      const body = { gesture: this.#gesture, samples: this.#take };
      await edit(`Kept a take of “${this.#gesture}”.`, ["POST", `/vocabularies/${this.#vocabulary}/takes`, body]);
    } catch (error) {
      this.#enter("review");
      throw error;
    }
    this.#kept += 1;
    if (this.#kept < TAKES && this.busy) this.#next();
    else this.#finish();
  });

  #finish() {
    this.#enter("idle");
    this.#unsilence();
    this.#parts.element.querySelector("input")?.focus({ preventScroll: true });
  }

  /**
   * @param {"idle" | "countdown" | "drawing" | "review" | "saving"} phase
   * @param {string} prompt
   */
  #enter(phase, prompt = "") {
    clearTimeout(this.#timer);
    this.#phase = phase;
    const data = { on: phase === "drawing" && this.#handsFree, kind: this.#kind };
    this.#parts.link.post({ type: "call", event: "record", data });
    this.#parts.stage.prompt(prompt);
    this.#render();
  }

  /**
   * @param {number} seconds
   * @param {(left: number) => string} prompt
   * @param {() => void} then
   */
  #count(seconds, prompt, then) {
    if (!seconds) return then();
    this.#parts.stage.prompt(prompt(seconds));
    this.#timer = setTimeout(() => this.#count(seconds - 1, prompt, then), 1000);
  }

  #render() {
    render(this.busy ? this.#recording() : this.#form(), this.#parts.element);
  }

  #form() {
    const { gestures, starter } = this.#parts.chooser.current;
    const submit = submits((typed) => this.teach(String(typed.get("gesture")).trim()));
    const learned = `“${this.#gesture}” works now. Try it.`;
    const hint = `One take is enough, and three are better.${starter ? " They go into your own copy of this starter." : ""}`;
    return html`<form class="row" @submit=${submit}>
        <input name="gesture" class="grow" aria-label="Gesture name" placeholder="Gesture name" list="known-gestures"
          required maxlength="60" pattern=".*\\S.*" autocomplete="off">
        <datalist id="known-gestures">${gestures.map(({ name }) => html`<option value=${name}></option>`)}</datalist>
        <button class="primary">Record</button>
      </form>
      <p class="quiet hint" role="status">${this.#kept ? learned : hint}</p>`;
  }

  #recording() {
    const reviewing = this.#phase === "review";
    const how = this.#handsFree
      ? "Hold your hand as the gesture starts. After the countdown, make it and hold still. For a pose, just keep holding it."
      : "Draw it on the picture, or start the camera.";
    return html`<div class="row review">
      ${reviewing ? stroke(sketchOf(this.#take), "The take") : ""}
      <div class="grow">
        <p><strong>${this.#gesture}</strong>, take ${this.#kept + 1} of ${TAKES}</p>
        <p class="quiet">${reviewing ? "Is this what you meant?" : how}</p>
        <div class="row hint">
          <button class="primary" ?hidden=${!reviewing} @click=${this.#keep}>Keep</button>
          <button ?hidden=${!reviewing} @click=${() => this.#next()}>Redo</button>
          <button @click=${() => this.#finish()}>${this.#kept && !reviewing ? "Done" : "Cancel"}</button>
        </div>
      </div>
    </div>`;
  }
}
