import { api } from "../lib/api.js";
import { attempt, find, latest } from "../lib/dom.js";
import { takeTurn } from "../stream/turn.js";

/** The switch in the header that arms and disarms all actions. */
export class Arming {
  #switch = find("#armed", HTMLInputElement);
  #armed = false;
  #wokenUntil = 0;
  #ownSlides;
  #guarded = true; // by a wake gesture, as it must be assumed to be until the bindings are known
  #waiting = false;
  #timer = 0;
  #link;

  /**
   * @param {Link} link
   * @param {boolean} ownSlides whether this page starts armed for its slides, whatever else is
   */
  constructor(link, ownSlides = false) {
    this.#link = link;
    this.#ownSlides = ownSlides;
    const load = attempt(async () => this.#hear(await api("GET", "/arming")));
    link.connection.listen((state) => state === "up" && load());
    link.news.listen(({ event, data }) => {
      if (event !== "arming") return;
      this.#ownSlides &&= data.woken_for > 0;
      this.#hear(data);
    });
    this.#switch.onchange = attempt(async () => {
      this.#ownSlides = false;
      try {
        this.#hear(await api("PUT", "/arming", { on: this.#switch.checked }));
      } finally {
        this.#show();
      }
    });
    this.#show();
  }

  get on() {
    return (this.#ownSlides && !this.#guarded) || this.#armed || Date.now() < this.#wokenUntil;
  }

  /**
   * Keeps the slides waiting for the vocabulary's wake gesture, if it has one.
   * @param {Chooser} chooser
   */
  heedWaking(chooser) {
    const load = latest(async () => {
      /** @type {Schemas["ShownBinding"][]} */
      const bindings = await api("GET", `/vocabularies/${chooser.current.key}/actions`);
      this.#guarded = bindings.some(({ enabled, action }) => enabled && action.kind === "wake");
      this.#show();
    });
    chooser.loaded.listen(attempt(load));
  }

  /**
   * Lets this page's camera fire actions, and keeps the screen on while it runs.
   * @param {Stage} stage
   */
  fireFrom(stage) {
    let letGo = () => {};
    /** @param {boolean} mine */
    const tell = (mine) => {
      this.#link.post({ type: "acts", acts: mine });
      this.#waiting = stage.source === "camera" && !mine;
      this.#show();
    };
    const claim = () => {
      letGo();
      letGo = stage.source === "camera" ? takeTurn(tell) : () => {};
    };
    stage.switched.listen(() => {
      tell(false);
      claim();
    });
    addEventListener("focus", () => this.#waiting && claim());
    keepScreenOn(stage);
  }

  /** @param {Schemas["Arming"]} state */
  #hear({ armed, woken_for }) {
    [this.#armed, this.#wokenUntil] = [armed, Date.now() + 1000 * woken_for];
    this.#show();
  }

  #show() {
    const seconds = Math.ceil((this.#wokenUntil - Date.now()) / 1000);
    const armed = this.#armed ? "armed" : seconds > 0 ? `armed for ${seconds} s` : "slides only";
    this.#switch.checked = this.on;
    find("#arming", HTMLElement).textContent = this.on ? (this.#waiting ? "paused in this tab" : armed) : "disarmed";
    clearTimeout(this.#timer);
    if (seconds > 0) this.#timer = setTimeout(() => this.#show(), 250);
  }
}

/** @param {Stage} stage */
function keepScreenOn(stage) {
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
