import { api } from "../lib/api.js";
import { earlierOf } from "../lib/bindings.js";
import { changes, saved } from "../lib/controls.js";
import { html } from "../lib/lit.js";
import { recall, remember } from "../lib/memory.js";
import { attempt } from "../lib/problem.js";
import { ask, redraw } from "../lib/state.js";
import { link } from "../stream/link.js";
import { takeTurn } from "../stream/turn.js";
import { chooser } from "./chooser.js";
import { sound } from "./sounds.js";
import { stage } from "./stage.js";

const SLIDES_OFF = "slides are disarmed"; // which this browser remembers

/** The switch in the header that arms and disarms all actions, and this tab's turn at firing them. */
class Arming {
  /** Another tab has the turn. */
  paused = false;
  /** @type {string[] | undefined} The vocabulary's wake gestures, once they are known. */
  wakers;

  #armed = false;
  #wokenUntil = 0;
  #switchings = 0;
  /** The user has switched the slides on here, so that they wait for no wake gesture. */
  #insists = false;
  /** @type {Page | undefined} */
  #page;
  /** @type {(() => void) | undefined} */
  #letGo;
  #timer = 0;

  constructor() {
    const load = attempt(async () => this.#hear(await api("GET", "/arming")));
    link.connection.listen((state) => state === "up" && load());
    link.news.listen(({ event, data }) => event === "arming" && this.#hearNews(data));
    addEventListener("storage", redraw);
    stage.switched.listen(() => this.#claim(false));
    addEventListener("focus", () => this.paused && this.#claim(true));
    keepScreenOn();
  }

  get on() {
    return this.#slidesAreOn || this.#armed || this.#wokenFor > 0;
  }

  /** Whether it is on only for whoever has made a wake gesture. */
  get isOnlyWoken() {
    return !this.#slidesAreOn && !this.#armed;
  }

  /**
   * On Present it disarms everything, and arms only the slides.
   * @param {boolean} on
   */
  async set(on) {
    const forSlides = Boolean(this.#page?.ownSlides);
    this.#insists = on && forSlides;
    if (forSlides) remember(SLIDES_OFF, !on);
    if (!on || !forSlides) this.#hear(await api("PUT", "/arming", { on }));
  }

  /**
   * Call it before a page is drawn.
   * @param {Page} page
   */
  follow(page) {
    if (page !== this.#page) this.#insists = false;
    this.#page = page;
    /** @type {Binding[] | undefined} */
    const bindings = page.acts && chooser.loaded ? ask(`${chooser.path}/actions`).value : undefined;
    this.wakers = bindings
      ?.filter(({ enabled, action }) => enabled && action.kind === "wake")
      .map((binding) => [...earlierOf(binding), binding.gesture].join(", then "));
    const fires = Boolean(page.acts) && chooser.loaded && stage.source === "camera";
    if (fires !== Boolean(this.#letGo)) this.#claim(fires);
  }

  view() {
    return html`<label class="inline switch arming"><input type="checkbox" role="switch" .checked=${saved(this.on)}
      @change=${changes((box) => this.set(box.checked))}>Actions: ${this.#state}</label>`;
  }

  get #slidesAreOn() {
    return Boolean(this.#page?.ownSlides) && !recall(SLIDES_OFF) && (this.#insists || this.wakers?.length === 0);
  }

  get #wokenFor() {
    return Math.ceil((this.#wokenUntil - performance.now()) / 1000);
  }

  get #state() {
    if (!this.on) return "disarmed";
    if (stage.says.connection) return "no server";
    if (!this.#page?.acts) return "paused here";
    if (this.paused) return "paused in this tab";
    if (this.#armed) return "armed";
    return this.#wokenFor > 0 ? `armed for ${this.#wokenFor} s` : "slides only";
  }

  /** @param {boolean} wanted */
  #claim(wanted) {
    /** @param {boolean} mine */
    const tell = (mine) => {
      link.post({ type: "acts", acts: mine });
      this.paused = wanted && !mine;
      redraw();
    };
    this.#letGo?.();
    link.post({ type: "acts", acts: false });
    [this.paused, this.#letGo] = [false, wanted ? takeTurn(tell) : undefined];
  }

  /**
   * Each turn of the switch may be announced twice.
   * @param {Schemas["ArmingNews"]} news
   */
  #hearNews(news) {
    const wasTurned = news.unsaved || news.switchings > this.#switchings;
    this.#switchings = Math.max(this.#switchings, news.switchings);
    if (news.woken_for > 0) {
      if (stage.source === "camera") sound("wake");
    } else if (wasTurned && !news.armed && this.#page?.ownSlides) remember(SLIDES_OFF, true);
    if (news.unsaved && !news.woken_for) link.post({ type: "call", event: "disarm", data: {} }); // for this page's worker
    this.#hear(news);
  }

  /** @param {Schemas["Arming"]} state */
  #hear({ armed, woken_for }) {
    [this.#armed, this.#wokenUntil] = [armed, performance.now() + 1000 * woken_for];
    this.#countDown();
  }

  #countDown() {
    clearTimeout(this.#timer);
    if (this.#wokenFor > 0) this.#timer = setTimeout(() => this.#countDown(), 250);
    redraw();
  }
}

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
