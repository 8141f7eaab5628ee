import { link } from "./link.js";

const REPEAT_MS = 33; // a pointer that is held still sends no events, but the spotter needs time to pass
const BETWEEN_STROKES_S = 1.1; // of stream time, however long the user takes, so that recordings stay compact
const REACH = 9; // picture heights; the server refuses positions much further out

/** Sends strokes of the mouse or a finger, each as a hand that appears, moves and leaves. */
export class Pointer {
  #t = 0;
  #hand = 0;
  #surface;

  /** @param {HTMLElement} surface */
  constructor(surface) {
    this.#surface = surface;
  }

  /**
   * @param {PointerEvent} down
   * @returns {Promise<Row[]>} the stroke, once the pointer is lifted
   */
  send(down) {
    const offset = this.#t + BETWEEN_STROKES_S - down.timeStamp / 1000;
    /** @type {Row[]} */
    const stroke = [];
    let latest = down;
    /** @param {[PointerEvent, number][]} moments */
    const add = (moments) => {
      const rows = moments.map(([event, ms]) => this.#row(event, ms / 1000 + offset));
      [[latest]] = moments.slice(-1);
      stroke.push(...rows);
      this.#post(rows);
    };

    return new Promise((resolve) => {
      const done = new AbortController();
      const repeat = setInterval(() => {
        if (performance.now() - latest.timeStamp > 2 * REPEAT_MS) add([[latest, performance.now() - REPEAT_MS]]);
      }, REPEAT_MS);
      /** @param {PointerEvent} event */
      const move = (event) => {
        if (event.pointerId !== down.pointerId) return;
        const events = event.getCoalescedEvents?.() ?? [];
        add((events.length ? events : [event]).map((one) => [one, one.timeStamp]));
      };
      const lift = () => {
        clearInterval(repeat);
        done.abort();
        this.#hand += 1; // a change of hand ends the path at once, where a missing hand would be waited for
        this.#post([this.#row(latest, this.#t + 0.01), [this.#t, null, null, null, this.#hand, null, null]]);
        resolve(stroke);
      };
      this.#surface.setPointerCapture(down.pointerId);
      this.#surface.addEventListener("pointermove", move, done);
      this.#surface.addEventListener("lostpointercapture", lift, done);
      add([[down, down.timeStamp]]);
    });
  }

  /**
   * @param {PointerEvent} event
   * @param {number} t
   * @returns {Row}
   */
  #row({ clientX, clientY }, t) {
    const { left, top, height } = this.#surface.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top].map((pixels) => Math.max(-REACH, Math.min(pixels / height, REACH)));
    this.#t = Math.max(this.#t, t);
    return [this.#t, x, y, null, this.#hand, null, null];
  }

  /** @param {Row[]} samples */
  #post(samples) {
    link.post({ type: "call", event: "samples", data: { samples } });
  }
}
