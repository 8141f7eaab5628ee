import { api } from "../../lib/api.js";
import { polyline, prepareCanvas } from "../../lib/canvas.js";
import { onChange, onClick, saved } from "../../lib/controls.js";
import { showError } from "../../lib/errors.js";
import { coalesced } from "../../lib/events.js";
import { downloadLabels, downloadTrack } from "../../lib/files.js";
import { html } from "../../lib/lit.js";
import { clamp } from "../../lib/numbers.js";
import { byHand, isSeen, positionOf, timeOf } from "../../lib/rows.js";
import { redraw, refresh, whenDrawn } from "../../lib/state.js";
import { darkTheme } from "../../lib/theme.js";
import { chooser } from "../../shell/chooser.js";
import { picture } from "../../widgets/picture.js";
import { sketchOf } from "../../widgets/sketch.js";
import { differ, END, GESTURE, grabAt, nearest, START, without } from "./labels.js";

const SPAN_S = 30; // on screen at once
const TICK_S = 5;
const GRIP_PX = 8; // how near to a label's edge a press takes hold of it
const SHORTEST_S = 0.05; // of a label that is dragged

const names = () => chooser.current.gestures.map(({ name }) => name);

/** Corrects a recording's labels: drag an edge, drag in a gap to add one, or type. Every change is saved. */
export class Timeline {
  /** @type {Recording & { samples: Row[] }} */
  #recording = { id: 0, name: "", seconds: 0, labels: [], samples: [] };
  /** @type {Label | undefined} The label whose fields are shown. */
  #chosen;
  /** The time at the timeline's left edge. */
  #from = 0;
  /** @type {Label[]} The labels as the server has them. */
  #saved = [];
  #isSaving = false;

  constructor() {
    addEventListener("resize", () => this.paint());
  }

  get id() {
    return this.#recording.id;
  }

  /** @param {number} id */
  async open(id) {
    this.#recording = await api("GET", `/recordings/${id}`);
    this.#saved = structuredClone(this.#recording.labels);
    this.#from = timeOf(this.#recording.samples[0]);
    this.#choose(this.#recording.labels[0]);
    await whenDrawn();
    document.querySelector("#timeline")?.scrollIntoView({ block: "nearest" });
  }

  /**
   * Sends the labels that have changed, and no others, so that another tab's changes stand. A change that is refused is
   * taken back.
   */
  #save = coalesced(async () => {
    const recording = this.#recording;
    const sent = structuredClone(recording.labels);
    const change = { remove: without(this.#saved, sent), add: without(sent, this.#saved) };
    if (!change.remove.length && !change.add.length) return;
    this.#isSaving = true;
    try {
      await api("PATCH", `/recordings/${recording.id}`, change);
      if (recording === this.#recording) this.#saved = sent;
    } catch (error) {
      showError(error, document.querySelector("#timeline .row") ?? undefined);
      if (recording === this.#recording) this.#show(this.#saved);
    }
    await refresh("/recordings");
    this.#isSaving = false;
    redraw();
  });

  /**
   * Shows the labels as the server has them, unless the user is in the middle of a change.
   * @param {Label[]} labels
   */
  #follow(labels) {
    const isEditing = this.#isSaving || differ(this.#recording.labels, this.#saved);
    if (!isEditing && differ(labels, this.#saved)) this.#show(labels);
  }

  /**
   * Shows the labels as they are saved, and chooses the one that stands for the chosen one among them.
   * @param {Label[]} labels
   */
  #show(labels) {
    this.#saved = structuredClone(labels);
    this.#recording.labels = structuredClone(labels);
    this.#choose(nearest(this.#recording.labels, this.#chosen ?? ["", 0, 0]));
  }

  /** The seconds that are on screen. */
  get #span() {
    return Math.max(Math.min(SPAN_S, this.#recording.seconds), 0.1);
  }

  /**
   * Chooses a label, and scrolls to it if it is out of view.
   * @param {Label | undefined} label
   */
  #choose(label) {
    this.#chosen = label;
    if (label) {
      const [, start, end] = label;
      if (end < this.#from || start > this.#from + this.#span) this.#from = start - 2;
    }
    redraw();
  }

  /**
   * Adds a label with the chosen one's gesture, and returns it.
   * @param {number} start
   * @param {number} end
   */
  #add(start, end) {
    /** @type {Label} */
    const label = [this.#chosen?.[GESTURE] ?? names()[0] ?? "ignore", start, end];
    this.#recording.labels.push(label);
    return label;
  }

  /**
   * Chooses the label under a press, and lets the pointer drag its edge or draw a new label. That is saved on release.
   * @param {PointerEvent} down
   */
  #drag(down) {
    const canvas = /** @type {HTMLCanvasElement} */ (down.target);
    const perPixel = this.#span / canvas.clientWidth;
    const timeAt = (/** @type {PointerEvent} */ event) => this.#from + clamp(event.offsetX * perPixel, 0, this.#span);
    const grabbed = grabAt(this.#recording.labels, timeAt(down), GRIP_PX * perPixel);
    const { anchor } = grabbed;
    let { label } = grabbed;
    this.#choose(label ?? this.#chosen);
    if (anchor === undefined) return;
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = (move) => {
      const start = Math.min(anchor, timeAt(move));
      const end = Math.max(anchor, timeAt(move));
      if (end - start < SHORTEST_S) return;
      label ??= this.#add(start, end);
      label[START] = start;
      label[END] = end;
      this.#choose(label);
    };
    canvas.onlostpointercapture = () => {
      canvas.onpointermove = canvas.onlostpointercapture = null;
      this.#save();
    };
  }

  /**
   * Returns a listener that makes a change to the labels, and saves it.
   * @param {() => Label | undefined} change returns the label to choose
   */
  #edit(change) {
    return () => {
      this.#choose(change());
      this.#save();
    };
  }

  /** @param {Recording} listed the same one, as the server last told of it */
  view(listed) {
    this.#follow(listed.labels);
    const { name } = listed;
    const { samples, labels, seconds } = this.#recording;
    labels.sort((a, b) => a[START] - b[START]);
    const at = this.#chosen ? labels.indexOf(this.#chosen) : -1;
    const origin = timeOf(samples[0]);
    const scroll = (/** @type {any} */ event) => (this.#from = origin + event.target.valueAsNumber);
    const middle = () => this.#from + this.#span / 2;
    return html`<section id="timeline" class="card" aria-label="Labels">
        <h2>Labels of ${name} <span class="quiet">drag an edge, or drag in a gap to add one</span></h2>
        <canvas class="timeline" role="img" aria-label="The hand's x and y through time, with the labels"
          @pointerdown=${(/** @type {PointerEvent} */ event) => this.#drag(event)}></canvas>
        <input type="range" aria-label="Scroll the timeline" min="0" max=${seconds - this.#span} step="0.1"
          ?hidden=${seconds <= SPAN_S} .value=${this.#from - origin} @input=${scroll}>
        <div class="row teaching">${this.#chosen && this.#fields(this.#chosen)}</div>
        <div class="row">
          <button ?disabled=${at < 1} @click=${() => this.#choose(labels[at - 1])}>Previous label</button>
          <button ?disabled=${at + 1 >= labels.length} @click=${() => this.#choose(labels[at + 1])}>Next label</button>
          <button @click=${this.#edit(() => this.#add(middle(), middle() + 1))}>Add a label</button>
          <button @click=${() => downloadTrack(`${name}.csv`, samples)}>Save track</button>
          <button @click=${() => downloadLabels(`${name}.labels.csv`, labels)}>Save labels</button>
        </div>
      </section>`;
  }

  /**
   * Returns a picture of a label's motion, and the fields that change the label.
   * @param {Label} label
   */
  #fields(label) {
    const { labels, samples } = this.#recording;
    const sketch = sketchOf(samples.filter(([t]) => label[START] <= t && t <= label[END]));
    const set = (/** @type {number} */ field, /** @type {string | number} */ value) =>
      this.#edit(() => Object.assign(label, { [field]: value }))();
    const time = (/** @type {string} */ title, /** @type {1 | 2} */ field) => {
      const typed = onChange(({ valueAsNumber }) => {
        if (Number.isNaN(valueAsNumber)) throw new Error("give a time in seconds, such as 2.5");
        set(field, valueAsNumber);
      });
      return html`<label class="inline">${title}
        <input type="number" step="any" .value=${saved(label[field].toFixed(2))} @change=${typed}></label>`;
    };
    const remove = this.#edit(() => {
      const at = labels.indexOf(label);
      labels.splice(at, 1);
      return labels[at] ?? labels.at(-1);
    });
    const choices = [...new Set([...names(), "ignore", label[GESTURE]])];
    return html`${sketch.length ? picture(sketch, "The labelled motion", { plain: true }) : ""}
      <label class="inline">Gesture <select @change=${onChange((select) => set(GESTURE, select.value))}>
        ${choices.map((name) => html`<option .selected=${name === label[GESTURE]} value=${name}>${name}</option>`)}
      </select></label>
      ${time("Start", START)} ${time("End", END)}
      <button @click=${onClick(remove)}>Remove label</button>`;
  }

  /** Draws the labels, each hand's x and y through time, and the seconds. */
  paint() {
    const canvas = document.querySelector("canvas.timeline");
    if (!(canvas instanceof HTMLCanvasElement)) return;
    const { ctx, width, height } = prepareCanvas(canvas);
    const x = (/** @type {number} */ t) => ((t - this.#from) / this.#span) * width;
    ctx.font = "600 13px system-ui";
    for (const label of this.#recording.labels) {
      const [gesture, start, end] = label;
      ctx.fillStyle = label === this.#chosen ? "#ffc85799" : "#ffc85738";
      ctx.fillRect(x(start), 0, x(end) - x(start), height);
      ctx.fillStyle = darkTheme.matches ? "#fff" : "#000";
      ctx.fillText(gesture, x(start) + 4, 15);
    }
    const isInView = (/** @type {Row} */ [t]) => x(t) >= 0 && x(t) <= width;
    const seen = this.#recording.samples.filter((row) => isSeen(row) && isInView(row));
    const values = seen.flatMap(positionOf);
    const low = Math.min(...values) - 0.1; // which leaves room for the labels' names
    const high = Math.max(...values) + 0.03;
    const y = (/** @type {number} */ value) => (height * (value - low)) / (high - low);
    for (const [axis, colour] of ["#2a9d94", "#8a7fd7"].entries()) {
      for (const hand of byHand(seen)) {
        const line = hand.map((row) => [x(timeOf(row)), y(positionOf(row)[axis])]);
        polyline(ctx, line, colour, 1.5);
      }
      ctx.fillStyle = colour;
      ctx.fillText("xy"[axis], width - 28 + 14 * axis, 15);
    }
    ctx.font = "11px system-ui";
    ctx.fillStyle = getComputedStyle(canvas).color;
    for (let t = TICK_S * Math.ceil(this.#from / TICK_S); x(t) < width; t += TICK_S) {
      ctx.fillRect(x(t), height - 12, 1, 12);
      ctx.fillText(`${t} s`, x(t) + 3, height - 3);
    }
  }
}
