import { clicks, submits } from "../lib/controls.js";
import { Signal } from "../lib/events.js";
import { html, nothing } from "../lib/lit.js";
import { drawn, redraw } from "../lib/state.js";
import { sentence } from "../lib/words.js";
import { link } from "../stream/link.js";
import { silenceActions } from "../stream/turn.js";
import { picture } from "../widgets/picture.js";
import { sketchOf } from "../widgets/sketch.js";
import { chooser } from "./chooser.js";
import { sound } from "./sounds.js";
import { stage } from "./stage.js";
import { askBeforeLeaving } from "./unsaved.js";
import { Verdict } from "./verdict.js";

const COUNTDOWN_S = 3;
const KEEP_AFTER_S = 5; // so that someone across the room needn't come back to the keyboard
const TAKES = 3;
const GIVE_UP_S = 45; // without a take, or it would record whatever came next

/** @typedef {"idle" | "countdown" | "drawing" | "review" | "saving"} Phase */

/** Records a gesture's takes: a countdown, the take, a look at it, and round again. */
class Teacher {
  /** @type {Signal<string>} A take of this gesture has been saved. */
  taught = new Signal();

  #verdict = new Verdict();
  /** @type {Phase} */
  #phase = "idle";
  #gesture = "";
  #wanted = 0;
  #kept = 0;
  /** @type {{ samples: Row[], problem?: string }} */
  #take = { samples: [] };
  #timer = 0;
  #unsilence = () => {};
  /** @type {Element | null} */
  #cameFrom = null;

  constructor() {
    link.results.listen(({ take }) => take && this.#review(take));
    stage.strokes.listen((take) => take.length > 2 && this.#review(take));
    stage.switched.listen(() => ["countdown", "drawing"].includes(this.#phase) && this.#next());
    link.connection.listen((state) => state === "up" && this.#phase === "drawing" && this.#next());
    chooser.switched.listen(() => this.finish());
    askBeforeLeaving(() => this.hasTake);
  }

  get busy() {
    return this.#phase !== "idle";
  }

  /** Whether the user is at the form for a new gesture's name. */
  get isNaming() {
    return Boolean(document.querySelector("#new-name:is(:focus, :not(:placeholder-shown))"));
  }

  /** Of the last take, once there is no other to come. */
  get verdict() {
    return this.busy ? "" : this.#verdict.text;
  }

  /** Whether one isn't saved yet. */
  get hasTake() {
    return this.#phase === "review" || this.#phase === "saving";
  }

  /** @param {string} gesture */
  async teach(gesture, takes = TAKES) {
    [this.#gesture, this.#wanted, this.#kept, this.#cameFrom] = [gesture, takes, 0, document.activeElement];
    if (!this.busy) this.#unsilence = silenceActions();
    this.#next();
    await drawn();
    stage.canvas.scrollIntoView({ block: "nearest" });
    /** @type {HTMLElement | null} */ (document.querySelector("#stage [name=finish]"))?.focus({ preventScroll: true });
  }

  finish() {
    if (!this.busy) return;
    this.#enter("idle");
    this.#unsilence();
    drawn().then(() => this.#cameFrom instanceof HTMLElement && this.#cameFrom.focus({ preventScroll: true }));
  }

  /** Asks for a new gesture's name. */
  form() {
    const submit = submits((typed, form) => {
      form.reset();
      return this.teach(String(typed.get("gesture")).trim());
    });
    return html`<form class="row" @submit=${submit}>
      <input id="new-name" name="gesture" class="grow" aria-label="Gesture name" placeholder="Name a gesture of your own"
        required maxlength="60" pattern=".*\\S.*" title="A name, such as heart" autocomplete="off" ?disabled=${this.hasTake}>
      <button class="primary" ?disabled=${this.hasTake}>Record</button>
    </form>`;
  }

  /** What stands under the picture while it teaches. */
  panel() {
    if (!this.busy) return nothing;
    const { samples, problem } = this.#take;
    const how = stage.filming
      ? "After the countdown, make the gesture and then hold still. For a pose, just keep holding it."
      : "Draw it on the picture, or start the camera.";
    const review = problem ? html`<span class="bad" role="alert">${problem}</span>` : "Is this what you meant?";
    return html`<div class="row teaching">
      ${this.hasTake ? picture(sketchOf(samples), "The take") : nothing}
      <p class="grow"><strong>${this.#gesture}</strong>${this.#wanted > 1 ? `, take ${this.#kept + 1} of ${this.#wanted}` : ""}
        <br><span class="quiet">${this.hasTake ? review : how}</span></p>
      <button class="primary" ?hidden=${!this.hasTake} @click=${clicks(() => this.#keep())}>${problem ? "Try again" : "Keep"}</button>
      <button ?hidden=${!this.hasTake} ?disabled=${this.#phase === "saving"} @click=${() => this.#next()}>Redo</button>
      <button name="finish" @click=${() => this.finish()}>${this.#kept && !this.hasTake ? "Done" : "Cancel"}</button>
    </div>`;
  }

  /** Of the gesture's takes so far. */
  get #kind() {
    return chooser.current.gestures.find(({ name }) => name === this.#gesture)?.kind ?? null;
  }

  #next() {
    if (!stage.filming) return this.#enter("drawing", "Draw it here");
    this.#enter("countdown");
    this.#count(
      COUNTDOWN_S,
      (left) => `Get ready: ${left}`,
      () => {
        sound("go");
        this.#enter("drawing", this.#kind === "pose" ? "Hold it" : "Go, then hold still");
        this.#timer = setTimeout(() => this.finish(), 1000 * GIVE_UP_S);
      },
    );
  }

  /** @param {Row[]} samples */
  #review(samples) {
    if (this.#phase !== "drawing") return;
    this.#take = { samples };
    this.#enter("review");
    if (!stage.filming) return;
    sound("spotted");
    this.#count(
      KEEP_AFTER_S,
      (left) => `Got it. Saving in ${left}`,
      () => this.#keep(),
    );
  }

  async #keep() {
    if (this.#phase !== "review") return;
    const [gesture, { samples }] = [this.#gesture, this.#take];
    this.#enter("saving");
    try {
      const id = await chooser.change(`Kept a take of “${gesture}”.`, () => [
        "POST",
        `${chooser.path}/takes`,
        { gesture, samples },
      ]);
      this.#verdict.openOnTake(id, gesture);
    } catch (error) {
      this.#take.problem = sentence(/** @type {Error} */ (error).message);
      if (this.busy) this.#enter("review");
      return;
    }
    this.taught.tell(gesture);
    this.#kept += 1;
    if (this.#kept < this.#wanted && this.busy) this.#next();
    else this.finish();
  }

  /**
   * @param {Phase} phase
   * @param {string} prompt
   */
  #enter(phase, prompt = "") {
    clearTimeout(this.#timer);
    this.#phase = phase;
    link.post({ type: "call", event: "record", data: { on: phase === "drawing" && stage.filming, kind: this.#kind } });
    stage.say({ prompt });
    redraw();
  }

  /**
   * @param {number} seconds
   * @param {(left: number) => string} prompt
   * @param {() => void} then
   */
  #count(seconds, prompt, then) {
    if (!seconds) return then();
    if (this.#phase === "countdown") sound("tick");
    stage.say({ prompt: prompt(seconds) });
    this.#timer = setTimeout(() => this.#count(seconds - 1, prompt, then), 1000);
  }
}

export const teacher = new Teacher();
