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
import { Review } from "./review.js";
import { sound } from "./sounds.js";
import { stage } from "./stage.js";
import { askBeforeLeaving } from "./unsaved.js";
import { Verdict } from "./verdict.js";

const COUNTDOWN_S = 3;
const KEEP_AFTER_S = 5; // so that someone across the room needn't come back to the keyboard
const TAKES = 3;
const GIVE_UP_S = 45; // without a take, or it would record whatever came next

/** @import { Found, Kind } from "./review.js" */
/** @typedef {"idle" | "countdown" | "drawing" | "review" | "saving"} Phase */

/** Records a gesture's takes: a countdown, the take, a look at it, and round again. */
class Teacher {
  /** @type {Signal<string>} A take of this gesture has been saved. */
  taught = new Signal();

  #verdict = new Verdict();
  /** @type {Phase} */
  #phase = "idle";
  /** Gives the gesture's name, which may be changed meanwhile. */
  #name = () => "";
  /** @type {Kind | undefined} If the user has said which it is. */
  #chosenKind;
  #gaveUp = false;
  #wanted = 0;
  #kept = 0;
  /** How many takes the gesture had before. */
  #earlier = 0;
  #take = new Review({ take: [] });
  #timer = 0;
  #unsilence = () => {};
  /** @type {Element | null} */
  #cameFrom = null;

  constructor() {
    link.results.listen(({ take, hold, motion }) => take && this.#review({ take, hold, motion }));
    stage.strokes.listen((take) => take.length > 2 && this.#review({ take }));
    stage.switched.listen(() => ["countdown", "drawing"].includes(this.#phase) && this.#next());
    link.connection.listen((state) => state === "up" && this.#phase === "drawing" && this.#next());
    chooser.switched.listen(() => {
      this.finish();
      this.#gaveUp = false;
    });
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
    return this.busy || this.#gaveUp ? "" : this.#verdict.text;
  }

  /** Whether one isn't saved yet. */
  get hasTake() {
    return this.#phase === "review" || this.#phase === "saving";
  }

  /** @param {string} gesture */
  async teach(gesture, takes = TAKES) {
    this.#name = chooser.nameOf(gesture);
    this.#wanted = takes;
    this.#kept = 0;
    this.#earlier = chooser.current.gestures.find(({ name }) => name === gesture)?.takes ?? 0;
    this.#chosenKind = undefined;
    this.#gaveUp = false;
    this.#cameFrom = document.activeElement;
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
    if (this.#gaveUp) return this.#apology();
    if (!this.busy) return nothing;
    const count = this.#wanted > 1 ? `, take ${this.#kept + 1} of ${this.#wanted}` : "";
    const keep = this.#take.problem ? "Try again" : this.#take.doubt ? "Keep it anyway" : "Keep";
    return html`<div class="row teaching">
      ${this.hasTake ? picture(sketchOf(this.#take.samples), "The take") : nothing}
      <p class="grow"><strong>${this.#name()}</strong>${count}${this.#adding()}<br>${this.hasTake ? this.#question() : this.#advice()}</p>
      <button class="primary" ?hidden=${!this.hasTake} @click=${clicks(() => this.#keep())}>${keep}</button>
      <button ?hidden=${!this.hasTake} ?disabled=${this.#phase === "saving"} @click=${() => this.#next()}>Redo</button>
      <button name="finish" @click=${() => this.finish()}>${this.#kept && !this.hasTake ? "Done" : "Cancel"}</button>
    </div>
    ${this.hasTake ? this.#otherKinds() : nothing}`;
  }

  #adding() {
    const takes = this.#earlier === 1 ? "its take" : `its ${this.#earlier} takes`;
    return this.#earlier
      ? html` <span class="adding">This gesture exists already, so this adds to ${takes}.</span>`
      : nothing;
  }

  #advice() {
    const words = stage.filming
      ? "After the countdown, make the gesture. Keep holding a pose; after a motion, pause and then lower your hand."
      : "Draw it on the picture, or start the camera.";
    return html`<span class="quiet">${words}</span>`;
  }

  #question() {
    const { words, hand, doubt, problem } = this.#take;
    if (problem) return html`<span class="bad" role="alert">${problem}</span>`;
    return html`<span role="status" aria-label="The take's kind">${words}</span> ${hand}
      <span class=${doubt ? "bad" : "quiet"} role=${doubt ? "alert" : nothing}>${doubt} Is this what you meant?</span>`;
  }

  #otherKinds() {
    /** @param {Kind} kind */
    const label = (kind) => {
      if (!this.#take.shows(kind)) return `Redo it as a ${kind}`;
      return this.#take.doubt ? `Make the gesture a ${kind}` : `No, it's a ${kind}`;
    };
    const button = (/** @type {Kind} */ kind) =>
      html`<button ?disabled=${this.#phase === "saving"} @click=${clicks(() => this.#choose(kind))}>${label(kind)}</button>`;
    return html`<div class="row small" ?hidden=${!this.#take.otherKinds.length}>${this.#take.otherKinds.map(button)}</div>`;
  }

  #apology() {
    return html`<div class="row teaching">
      <p class="grow" role="alert">No take of <strong>${this.#name()}</strong> was seen in ${GIVE_UP_S} seconds, so teaching
        has stopped. Keep your whole hand in view, and hold it still before and after the gesture.</p>
      <button class="primary" @click=${clicks(() => this.teach(this.#name(), this.#wanted - this.#kept))}>Try again</button>
      <button @click=${() => (this.#gaveUp = false)}>Close</button>
    </div>`;
  }

  /** Of the gesture's takes so far, or as its user has said. */
  get #kind() {
    return this.#chosenKind ?? chooser.current.gestures.find(({ name }) => name === this.#name())?.kind;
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
        this.#timer = setTimeout(() => this.#giveUp(), 1000 * GIVE_UP_S);
      },
    );
  }

  #giveUp() {
    this.finish();
    this.#gaveUp = true;
  }

  /** @param {Found} found */
  async #review(found) {
    if (this.#phase !== "drawing") return;
    const take = new Review(found, this.#chosenKind);
    this.#take = take;
    this.#enter("review", stage.filming ? "Got it" : "");
    if (stage.filming) sound("spotted");
    await take.judge(this.#name());
    redraw();
    if (!this.#awaitsAnswerOn(take) || !stage.filming || take.problem) return;
    if (take.doubt) return stage.say({ prompt: "Unlike the others. Keep it, or redo it?" });
    this.#count(
      KEEP_AFTER_S,
      (left) => `Got a ${take.kind}. Saving in ${left}`,
      () => this.#keep(),
    );
  }

  /** @param {Review} take */
  #awaitsAnswerOn(take) {
    return take === this.#take && this.#phase === "review";
  }

  /**
   * The user is at the keyboard, so nothing is kept until they say.
   * @param {Kind} kind
   */
  async #choose(kind) {
    this.#chosenKind = kind;
    if (!this.#take.shows(kind)) return this.#next();
    this.#enter("review");
    this.#take.chosen = kind;
    await this.#take.judge(this.#name());
  }

  async #keep() {
    if (this.#phase !== "review") return;
    const [gesture, { samples, chosen: kind = null }] = [this.#name(), this.#take];
    this.#enter("saving");
    try {
      const known = chooser.current.gestures.find(({ name }) => name === gesture);
      if (kind && known && known.chosen_kind !== kind)
        await chooser.changeGesture(`Made “${gesture}” a ${kind}.`, gesture, { kind });
      const id = await chooser.change(`Kept a take of “${gesture}”.`, () => [
        "POST",
        `${chooser.path}/takes`,
        { gesture, samples, kind },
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
    const wanted = { on: phase === "drawing" && stage.filming, gesture: this.#name(), kind: this.#chosenKind ?? null };
    link.post({ type: "call", event: "record", data: wanted });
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
