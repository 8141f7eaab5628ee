import { onClick, onSubmit } from "../lib/controls.js";
import { Signal } from "../lib/events.js";
import { html, nothing } from "../lib/lit.js";
import { redraw, whenDrawn } from "../lib/state.js";
import { sentence } from "../lib/words.js";
import { silenceActions } from "../stream/action-lock.js";
import { link } from "../stream/link.js";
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
const GIVE_UP_S = 45; // teaching stops after so long without a take, or it would record whatever came next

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
  /** @type {Kind | undefined} The gesture's kind, if the user has said which it is. */
  #chosenKind;
  /** Whether the last teaching has stopped because no take was seen. */
  #gaveUp = false;
  // How many takes are to be recorded, and how many of those have been saved.
  #wanted = 0;
  #kept = 0;
  /** How many takes the gesture had before. */
  #earlier = 0;
  #take = new Review({ take: [] });
  #timer = 0;
  #unsilence = () => {};
  /** @type {Element | null} The element that gets the focus back when teaching ends. */
  #cameFrom = null;

  constructor() {
    link.results.listen(({ take, hold, motion }) => {
      if (take) this.#review({ take, hold, motion });
    });
    stage.strokes.listen((take) => {
      if (take.length > 2) this.#review({ take });
    });
    stage.switched.listen(() => {
      if (this.#phase === "countdown" || this.#phase === "drawing") this.#next();
    });
    link.connection.listen((state) => {
      if (state === "up" && this.#phase === "drawing") this.#next(); // a new connection isn't recording
    });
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

  /** What the spotter makes of the last take, once teaching has ended. */
  get verdict() {
    return this.busy || this.#gaveUp ? "" : this.#verdict.text;
  }

  /** Whether a take has been recorded, but isn't saved yet. */
  get hasTake() {
    return this.#phase === "review" || this.#phase === "saving";
  }

  /**
   * Starts recording takes of a gesture, which may be a new one.
   * @param {string} gesture
   */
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
    await whenDrawn();
    stage.canvas.scrollIntoView({ block: "nearest" });
    /** @type {HTMLElement | null} */ (document.querySelector("#stage [name=finish]"))?.focus({ preventScroll: true });
  }

  /** Ends the teaching. A take that isn't saved yet is lost. */
  finish() {
    if (!this.busy) return;
    this.#enter("idle");
    this.#unsilence();
    whenDrawn().then(() => {
      if (this.#cameFrom instanceof HTMLElement) this.#cameFrom.focus({ preventScroll: true });
    });
  }

  /** Returns the form that asks for a new gesture's name. */
  form() {
    const submit = onSubmit((typed, form) => {
      form.reset();
      return this.teach(String(typed.get("gesture")).trim());
    });
    return html`<form class="row" @submit=${submit}>
      <input id="new-name" name="gesture" class="grow" aria-label="Gesture name" placeholder="Name a gesture of your own"
        required maxlength="60" pattern=".*\\S.*" title="A name, such as heart" autocomplete="off" ?disabled=${this.hasTake}>
      <button class="primary" ?disabled=${this.hasTake}>Record</button>
    </form>`;
  }

  /** Returns what stands under the picture while a gesture is taught. */
  panel() {
    if (this.#gaveUp) return this.#gaveUpNotice();
    if (!this.busy) return nothing;
    const count = this.#wanted > 1 ? `, take ${this.#kept + 1} of ${this.#wanted}` : "";
    return html`<div class="row teaching">
      ${this.hasTake ? picture(sketchOf(this.#take.samples), "The take") : nothing}
      <p class="grow"><strong>${this.#name()}</strong>${count}${this.#existsNotice()}<br>${this.hasTake ? this.#question() : this.#advice()}</p>
      <button class="primary" ?hidden=${!this.hasTake} @click=${onClick(() => this.#keep())}>${this.#keepLabel()}</button>
      <button ?hidden=${!this.hasTake} ?disabled=${this.#phase === "saving"} @click=${() => this.#next()}>Redo</button>
      <button name="finish" @click=${() => this.finish()}>${this.#kept && !this.hasTake ? "Done" : "Cancel"}</button>
    </div>
    ${this.hasTake ? this.#otherKinds() : nothing}`;
  }

  #keepLabel() {
    if (this.#take.problem) return "Try again";
    return this.#take.doubt ? "Keep it anyway" : "Keep";
  }

  /** Returns a notice if the gesture had takes already. */
  #existsNotice() {
    if (!this.#earlier) return nothing;
    const takes = this.#earlier === 1 ? "its take" : `its ${this.#earlier} takes`;
    return html` <span class="adding">This gesture exists already, so this adds to ${takes}.</span>`;
  }

  #advice() {
    const words = stage.filming
      ? "After the countdown, make the gesture. Keep holding a pose; after a motion, pause and then lower your hand."
      : "Draw it on the picture, or start the camera.";
    return html`<span class="quiet">${words}</span>`;
  }

  /** Returns what the take was taken as, and asks whether that was meant. */
  #question() {
    const { words, hand, doubt, problem } = this.#take;
    if (problem) return html`<span class="bad" role="alert">${problem}</span>`;
    return html`<span role="status" aria-label="The take's kind">${words}</span> ${hand}
      <span class=${doubt ? "bad" : "quiet"} role=${doubt ? "alert" : nothing}>${doubt} Is this what you meant?</span>`;
  }

  /** Returns the buttons with which the user says that the take is of another kind. */
  #otherKinds() {
    /** @param {Kind} kind */
    const label = (kind) => {
      if (!this.#take.shows(kind)) return `Redo it as a ${kind}`;
      return this.#take.doubt ? `Make the gesture a ${kind}` : `No, it's a ${kind}`;
    };
    const button = (/** @type {Kind} */ kind) =>
      html`<button ?disabled=${this.#phase === "saving"} @click=${onClick(() => this.#choose(kind))}>${label(kind)}</button>`;
    return html`<div class="row small" ?hidden=${!this.#take.otherKinds.length}>${this.#take.otherKinds.map(button)}</div>`;
  }

  /** Returns the notice that teaching has stopped because no take was seen. */
  #gaveUpNotice() {
    return html`<div class="row teaching">
      <p class="grow" role="alert">No take of <strong>${this.#name()}</strong> was seen in ${GIVE_UP_S} seconds, so teaching
        has stopped. Keep your whole hand in view, and hold it still before and after the gesture.</p>
      <button class="primary" @click=${onClick(() => this.teach(this.#name(), this.#wanted - this.#kept))}>Try again</button>
      <button @click=${() => (this.#gaveUp = false)}>Close</button>
    </div>`;
  }

  /** The gesture's kind: as its user has said, or else as its takes so far show. */
  get #kind() {
    return this.#chosenKind ?? chooser.current.gestures.find(({ name }) => name === this.#name())?.kind;
  }

  /** Asks for the next take: after a countdown before a camera, and otherwise at once. */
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

  /**
   * Shows a take that has just been recorded. Before a camera, one that raises no doubt is saved after a countdown.
   * @param {Found} found
   */
  async #review(found) {
    if (this.#phase !== "drawing") return;
    const take = new Review(found, this.#chosenKind);
    this.#take = take;
    this.#enter("review", stage.filming ? "Got it" : "");
    if (stage.filming) sound("spotted");
    await take.judge(this.#name());
    redraw();
    if (!this.#awaitsAnswerOn(take) || !stage.filming || take.problem) return;
    if (take.doubt) return stage.setStatus({ prompt: "Unlike the others. Keep it, or redo it?" });
    this.#count(
      KEEP_AFTER_S,
      (left) => `Got a ${take.kind}. Saving in ${left}`,
      () => this.#keep(),
    );
  }

  /**
   * Returns whether this take is still the one that the user is being asked about.
   * @param {Review} take
   */
  #awaitsAnswerOn(take) {
    return take === this.#take && this.#phase === "review";
  }

  /**
   * Takes the user's word for the gesture's kind. They are at the keyboard, so nothing is saved until they say so.
   * @param {Kind} kind
   */
  async #choose(kind) {
    this.#chosenKind = kind;
    if (!this.#take.shows(kind)) return this.#next();
    this.#enter("review");
    this.#take.chosen = kind;
    await this.#take.judge(this.#name());
  }

  /** Saves the take, and goes on to the next or finishes. If saving fails, the take stays under review. */
  async #keep() {
    if (this.#phase !== "review") return;
    const gesture = this.#name();
    const { samples, chosen: kind = null } = this.#take;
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
    this.taught.emit(gesture);
    this.#kept += 1;
    if (this.#kept < this.#wanted && this.busy) this.#next();
    else this.finish();
  }

  /**
   * Goes to another phase, and tells the server whether to look for a take.
   * @param {Phase} phase
   * @param {string} prompt
   */
  #enter(phase, prompt = "") {
    clearTimeout(this.#timer);
    this.#phase = phase;
    const wanted = { on: phase === "drawing" && stage.filming, gesture: this.#name(), kind: this.#chosenKind ?? null };
    link.post({ type: "call", event: "record", data: wanted });
    stage.setStatus({ prompt });
    redraw();
  }

  /**
   * Counts down over the picture, and then calls `then`. A change of phase cancels it.
   * @param {number} seconds
   * @param {(left: number) => string} prompt
   * @param {() => void} then
   */
  #count(seconds, prompt, then) {
    if (!seconds) return then();
    if (this.#phase === "countdown") sound("tick");
    stage.setStatus({ prompt: prompt(seconds) });
    this.#timer = setTimeout(() => this.#count(seconds - 1, prompt, then), 1000);
  }
}

export const teacher = new Teacher();
