import { api } from "../lib/api.js";
import { earlierOf } from "../lib/bindings.js";
import { onChange, saved } from "../lib/controls.js";
import { showingErrors } from "../lib/errors.js";
import { html } from "../lib/lit.js";
import { ask, redraw } from "../lib/state.js";
import { recall, remember } from "../lib/storage.js";
import { takeActionLock } from "../stream/action-lock.js";
import { link } from "../stream/link.js";
import { chooser } from "./chooser.js";
import { savedCameras } from "./saved-cameras.js";
import { sound } from "./sounds.js";
import { stage } from "./stage.js";

const SLIDES_OFF = "slides are disarmed"; // the name under which this browser remembers that

/** The switch in the header that arms and disarms all actions, and this tab's hold on the lock for firing them. */
class Arming {
  /** Whether another tab holds the lock, so that this one fires nothing. */
  paused = false;
  /** @type {string[] | undefined} The vocabulary's wake gestures, once they are known. */
  wakeGestures;
  /** @type {Set<string>} The names of the gestures that wake, alone or as a part of a sequence. */
  gesturesInWakes = new Set();

  #armed = false;
  /** Until when a wake gesture keeps the actions armed, on the clock of `performance.now`. */
  #wokenUntil = 0;
  /** The server's count of how often the switch has been turned, as last announced. */
  #switchings = 0;
  /** Whether the user has switched the slides on here, so that they wait for no wake gesture. */
  #slidesSwitchedOn = false;
  /** @type {Page | undefined} */
  #page;
  /** @type {(() => void) | undefined} Releases the lock. It is there while this tab holds the lock or waits for it. */
  #releaseLock;
  #timer = 0;

  constructor() {
    const load = showingErrors(async () => this.#apply(await api("GET", "/arming")));
    link.connection.listen((state) => {
      if (state === "up") load();
    });
    link.news.listen(({ event, data }) => {
      if (event === "arming") this.#onNews(data);
    });
    addEventListener("storage", redraw);
    stage.switched.listen(() => this.#claimLock(false));
    addEventListener("focus", () => {
      if (this.paused) this.#claimLock(true);
    });
    keepScreenOn();
  }

  /** Whether the actions are armed in any way: by the switch, by a wake gesture, or only for the slides. */
  get on() {
    return this.#slidesAreOn || this.#armed || this.#wokenFor > 0;
  }

  /** Whether nothing but a wake gesture could have armed the actions, so that they count only for whoever made it. */
  get isOnlyWoken() {
    return !this.#slidesAreOn && !this.#armed;
  }

  /**
   * Turns the switch. On Present, off disarms everything, but on arms only the slides.
   * @param {boolean} on
   */
  async set(on) {
    const forSlides = Boolean(this.#page?.armsOwnSlides);
    this.#slidesSwitchedOn = on && forSlides;
    if (forSlides) remember(SLIDES_OFF, !on);
    if (!on || !forSlides) this.#apply(await api("PUT", "/arming", { on }));
  }

  /**
   * Reads the vocabulary's wake gestures, and takes or releases the lock as the page needs. Call it before a page is
   * drawn.
   * @param {Page} page
   */
  follow(page) {
    if (page !== this.#page) this.#slidesSwitchedOn = false;
    this.#page = page;
    /** @type {Binding[] | undefined} */
    const bindings = page.firesActions && chooser.loaded ? ask(`${chooser.path}/actions`).value : undefined;
    const wakes = bindings?.filter(({ enabled, action }) => enabled && action.kind === "wake");
    this.wakeGestures = wakes?.map((binding) => [...earlierOf(binding), binding.gesture].join(", then "));
    this.gesturesInWakes = new Set(wakes?.flatMap((binding) => [...earlierOf(binding), binding.gesture]));
    const fires = Boolean(page.firesActions) && chooser.loaded && stage.source === "camera";
    if (fires !== Boolean(this.#releaseLock)) this.#claimLock(fires);
  }

  view() {
    return html`<label class="inline switch arming"><input type="checkbox" role="switch" .checked=${saved(this.on)}
      @change=${onChange((box) => this.set(box.checked))}>Actions: ${this.#state}</label>`;
  }

  get #slidesAreOn() {
    if (!this.#page?.armsOwnSlides || recall(SLIDES_OFF)) return false;
    return this.#slidesSwitchedOn || this.wakeGestures?.length === 0;
  }

  /** The whole seconds for which a wake gesture still holds; none or fewer if it doesn't. */
  get #wokenFor() {
    return Math.ceil((this.#wokenUntil - performance.now()) / 1000);
  }

  /** The words beside the switch. */
  get #state() {
    if (!this.on) return `disarmed${exceptSavedCameras()}`;
    if (stage.status.connection) return "no server";
    if (!this.#page?.firesActions) return "paused here";
    if (this.paused) return "paused in this tab";
    if (this.#armed) return "armed";
    return this.#wokenFor > 0 ? `armed for ${this.#wokenFor} s` : "slides only";
  }

  /**
   * Releases the lock, and takes it anew if it is wanted. The worker is told whenever it is won or lost.
   * @param {boolean} wanted
   */
  #claimLock(wanted) {
    /** @param {boolean} isHeld */
    const report = (isHeld) => {
      link.post({ type: "mayFire", mayFire: isHeld });
      this.paused = wanted && !isHeld;
      redraw();
    };
    this.#releaseLock?.();
    link.post({ type: "mayFire", mayFire: false });
    this.paused = false;
    this.#releaseLock = wanted ? takeActionLock(report) : undefined;
  }

  /** @param {Schemas["ArmingNews"]} news */
  #onNews(news) {
    // Each turn of the switch may be announced twice.
    const wasTurned = news.unsaved || news.switchings > this.#switchings;
    this.#switchings = Math.max(this.#switchings, news.switchings);
    if (news.woken_for > 0) {
      if (stage.source === "camera") sound("wake");
    } else if (wasTurned && !news.armed && this.#page?.armsOwnSlides) {
      remember(SLIDES_OFF, true);
    }
    // What the server couldn't save may not have reached the process that serves this page's stream.
    if (news.unsaved && !news.woken_for) link.post({ type: "call", event: "disarm", data: {} });
    this.#apply(news);
  }

  /** @param {Schemas["Arming"]} state as the server has it */
  #apply({ armed, woken_for }) {
    this.#armed = armed;
    this.#wokenUntil = performance.now() + 1000 * woken_for;
    this.#countDown();
  }

  /** Redraws now, and again and again for as long as a wake gesture holds. */
  #countDown() {
    clearTimeout(this.#timer);
    if (this.#wokenFor > 0) this.#timer = setTimeout(() => this.#countDown(), 250);
    redraw();
  }
}

/** Returns the words that name the saved cameras which fire whatever this switch says, if there are any. */
function exceptSavedCameras() {
  const armed = savedCameras().filter(({ enabled, armed }) => enabled && armed);
  if (!armed.length) return "";
  return armed.length === 1 ? ", but a saved camera is armed" : `, but ${armed.length} saved cameras are armed`;
}

/** Keeps the screen from sleeping while this browser's camera runs. */
function keepScreenOn() {
  /** @type {Promise<WakeLockSentinel | undefined> | undefined} */
  let held;
  const update = () => {
    held?.then((lock) => lock?.release());
    // The browser lets go of it whenever the page is hidden.
    const wanted = stage.source === "camera" && !document.hidden;
    held = wanted ? navigator.wakeLock?.request("screen").catch(() => undefined) : undefined;
  };
  stage.switched.listen(update);
  document.addEventListener("visibilitychange", update);
}

export const arming = new Arming();
