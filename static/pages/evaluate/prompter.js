import { onClick, onSubmit } from "../../lib/controls.js";
import { html } from "../../lib/lit.js";
import { frameOf, timeOf } from "../../lib/rows.js";
import { redraw } from "../../lib/state.js";
import { chooser } from "../../shell/chooser.js";
import { sound } from "../../shell/sounds.js";
import { stage } from "../../shell/stage.js";
import { askBeforeClosing, saveRecording } from "../../shell/unsaved.js";
import { silenceActions } from "../../stream/action-lock.js";
import { link } from "../../stream/link.js";
import { picture } from "../../widgets/picture.js";
import { GESTURE, labelOf } from "./labels.js";

const READY_MS = 2500; // in which the hand moves freely to the next start, as the papers' non-gestures do
const MARGIN_S = 0.1; // that a cut take has on each side of its motion

const WORDS = {
  stroke: { verb: "Draw", how: " and hold still" },
  motion: { verb: "Make", how: " once, and then pause" },
  pose: { verb: "Hold", how: " until the next is asked for" },
  wave: { verb: "Wave", how: " a few times, and then pause" },
};

/**
 * Returns how to ask for a gesture: the verb before its name, and the words after it.
 * @param {Gesture} gesture
 */
function wordsFor({ kind, waves, paired }) {
  const { verb, how } = WORDS[waves ? "wave" : (kind ?? "stroke")];
  return { verb, how: paired ? ` with both hands${how}` : how };
}

/** Makes a labelled recording by asking for the gestures in random order. */
export class Prompter {
  /** @type {Gesture[]} The gestures that are still to be made, beginning with the one that is asked for. */
  #queue = [];
  /** @type {Row[]} */
  #rows = [];
  /** @type {Label[]} */
  #labels = [];
  /** @type {Gesture | undefined} The gesture of the last label, while it can be redone. */
  #last;
  /** Whether a take is expected now, and not only being announced. */
  #drawing = false;
  #timer = 0;
  #unsilence = () => {};

  constructor() {
    stage.strokes.listen(async (take) => {
      if (!this.#drawing || take.length <= 2) return;
      await link.call("record", { on: false }); // by its answer, the stroke's own samples have come back
      this.#label(take, 0);
    });
    // Another source has another clock, so the recording can't go on.
    stage.switched.listen(() => {
      if (!this.#queue.length) return;
      if (this.#labels.length) this.finish();
      else this.#begin();
    });
    chooser.switched.listen(() => this.finish());
    link.connection.listen((state) => {
      if (state === "up" && this.#queue.length) this.#ask(); // a new connection isn't recording
    });
    askBeforeClosing(() => this.#labels.length);
  }

  /** @param {Result} result */
  onResult(result) {
    if (this.#queue.length) this.#rows.push(...frameOf(result));
    if (result.take) this.#label(result.take, MARGIN_S);
  }

  #start = onSubmit((typed) => {
    const rounds = Number(typed.get("rounds"));
    const gestures = chooser.current.gestures.filter(({ stroke }) => stroke);
    if (!gestures.length) throw new Error("This vocabulary has no gestures yet.");
    this.#queue = Array.from({ length: rounds }, () => shuffled(gestures)).flat();
    this.#unsilence = silenceActions();
    this.#begin();
  });

  #begin() {
    this.#rows = [];
    this.#labels = [];
    this.#last = undefined;
    this.#ask();
  }

  /** Asks for the first gesture in the queue: after a pause before a camera, and otherwise at once. */
  #ask() {
    const [gesture] = this.#queue;
    const { name, kind } = gesture;
    const handsFree = stage.filming;
    const go = () => {
      this.#drawing = true;
      stage.setStatus({ prompt: `${wordsFor(gesture).verb} ${name}` });
      if (handsFree) sound("go");
      link.post({ type: "call", event: "record", data: { on: handsFree, gesture: name, kind } });
    };
    clearTimeout(this.#timer);
    this.#drawing = false;
    link.post({ type: "call", event: "record", data: { on: false } });
    stage.setStatus({ prompt: `Get ready: ${name}` });
    if (handsFree) this.#timer = setTimeout(go, READY_MS);
    else go();
    redraw();
  }

  /**
   * Labels a take as the gesture that was asked for, and goes on.
   * @param {Row[]} take
   * @param {number} margin
   */
  #label(take, margin) {
    if (!this.#drawing) return;
    this.#labels.push(labelOf(this.#queue[0].name, take, margin));
    this.#last = this.#queue[0];
    this.#goOn();
  }

  #goOn() {
    if (this.#queue.length === 1) return this.finish();
    this.#queue.shift();
    this.#ask();
  }

  /** Asks for the last gesture again. What was made of it counts neither as a gesture nor as a false alarm. */
  #redo() {
    const label = this.#labels.at(-1);
    if (!label || !this.#last) return;
    label[GESTURE] = "ignore";
    this.#queue.unshift(this.#last);
    this.#last = undefined;
    this.#ask();
  }

  /** Whether the box in which to draw is of any use. */
  get wantsGuide() {
    const gestures = this.#queue.length ? this.#queue.slice(0, 1) : chooser.current.gestures;
    return gestures.some(({ kind }) => kind === "stroke");
  }

  /** Stops asking, and saves the recording if it has any label. Its times then start at zero. */
  async finish() {
    if (!this.#queue.length) return;
    clearTimeout(this.#timer);
    this.#queue = [];
    this.#drawing = false;
    this.#unsilence();
    stage.setStatus({ prompt: "" });
    link.post({ type: "call", event: "record", data: { on: false } });
    redraw();
    if (!this.#labels.length) return;
    const name = `${chooser.current.name.slice(0, 30)}, ${new Date().toLocaleString()}`;
    const origin = timeOf(this.#rows[0]);
    /** @type {Row[]} */
    const samples = this.#rows.map(([t, ...rest]) => [t - origin, ...rest]);
    /** @type {Label[]} */
    const labels = this.#labels.map(([gesture, start, end]) => [gesture, start - origin, end - origin]);
    this.#labels = [];
    await saveRecording({ name, samples, labels });
  }

  view() {
    const [next] = this.#queue;
    const form = html`<form class="row" @submit=${this.#start}>
      <label class="inline">Times to make each gesture <input name="rounds" type="number" min="1" max="20" value="3" required></label>
      <button class="primary" ?disabled=${!chooser.loaded}>Prompt me</button>
    </form>`;
    const prompt = () => html`<div class="row teaching">
      ${picture(next.stroke ?? [], `How to make ${next.name}`)}
      <p class="grow">${wordsFor(next).verb} <strong id="wanted">${next.name}</strong>${wordsFor(next).how}. ${this.#queue.length} to go.<br>
        <span class="quiet" ?hidden=${!stage.legend?.guide || !this.wantsGuide}>Fill the box on the picture, since the cdp methods go by position.</span></p>
      <button ?disabled=${!this.#last} title="Ask for the last one again" @click=${onClick(() => this.#redo())}>Redo</button>
      <button @click=${onClick(() => this.#goOn())}>Skip</button>
      <button @click=${onClick(() => this.finish())}>Finish</button>
    </div>`;
    return next ? prompt() : form;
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
