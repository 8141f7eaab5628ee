import { api } from "../lib/api.js";
import { changes, saved } from "../lib/controls.js";
import { html } from "../lib/lit.js";
import { attempt } from "../lib/problem.js";
import { ask, redraw } from "../lib/state.js";
import { link } from "../stream/link.js";
import { takeTurn } from "../stream/turn.js";
import { chooser } from "./chooser.js";
import { sound } from "./sounds.js";
import { stage } from "./stage.js";

/** The switch in the header that arms and disarms all actions, and this tab's turn at firing them. */
class Arming {
  /** Another tab has the turn. */
  paused = false;
  /** @type {string | undefined} The vocabulary's wake gesture; "" if it has none, and undefined until that is known. */
  waker;

  #armed = false;
  #wokenUntil = 0;
  #ownSlides = false;
  /** @type {Page | undefined} */
  #page;
  /** @type {(() => void) | undefined} */
  #letGo;
  #timer = 0;

  constructor() {
    const load = attempt(async () => this.#hear(await api("GET", "/arming")));
    link.connection.listen((state) => state === "up" && load());
    link.news.listen(({ event, data }) => {
      if (event !== "arming") return;
      if (data.woken_for > 0 && stage.source === "camera") sound("wake");
      this.#ownSlides &&= data.woken_for > 0;
      this.#hear(data);
    });
    stage.switched.listen(() => this.#claim(false));
    addEventListener("focus", () => this.paused && this.#claim(true));
    keepScreenOn();
  }

  get on() {
    return (this.#ownSlides && this.waker === "") || this.#armed || this.#wokenFor > 0;
  }

  /** @param {boolean} on */
  async set(on) {
    this.#ownSlides = false;
    this.#hear(await api("PUT", "/arming", { on }));
  }

  /**
   * Call it before a page is drawn.
   * @param {Page} page
   */
  follow(page) {
    if (page !== this.#page) [this.#page, this.#ownSlides] = [page, Boolean(page.ownSlides)];
    /** @type {Binding[] | undefined} */
    const bindings = page.acts && chooser.loaded ? ask(`${chooser.path}/actions`).value : undefined;
    this.waker = bindings && (bindings.find(({ enabled, action }) => enabled && action.kind === "wake")?.gesture ?? "");
    const fires = Boolean(page.acts) && chooser.loaded && stage.source === "camera";
    if (fires !== Boolean(this.#letGo)) this.#claim(fires);
  }

  view() {
    return html`<label class="inline switch arming"><input type="checkbox" role="switch" .checked=${saved(this.on)}
      @change=${changes((box) => this.set(box.checked))}>Actions: ${this.#state}</label>`;
  }

  get #wokenFor() {
    return Math.ceil((this.#wokenUntil - Date.now()) / 1000);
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

  /** @param {Schemas["Arming"]} state */
  #hear({ armed, woken_for }) {
    [this.#armed, this.#wokenUntil] = [armed, Date.now() + 1000 * woken_for];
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
