import { clamp } from "../lib/numbers.js";
import { link } from "./link.js";

const REPEAT_MS = 33; // a pointer that is held still sends no events, but the spotter needs time to pass
const BETWEEN_STROKES_S = 1.1; // of stream time, however long the user takes, so that recordings stay compact
const REACH = 9; // picture heights; the server refuses positions much further out

/** Sends strokes of the mouse or a finger, each as a hand that appears, moves and leaves. */
export class Pointer {
  /** The stream time of the latest row, in seconds. */
  #t = 0;
  #hand = 0;
  #surface;

  /** @param {HTMLElement} surface */
  constructor(surface) {
    this.#surface = surface;
  }

  /**
   * Sends the stroke that begins with this event, as it is drawn.
   * @param {PointerEvent} down
   * @returns {Promise<Row[]>} the stroke, once the pointer is lifted
   */
  send(down) {
    const offset = this.#t + BETWEEN_STROKES_S - down.timeStamp / 1000;
    /** @type {Row[]} */
    const stroke = [];
    let lastEvent = down;
    /** @param {{ event: PointerEvent, ms: number }[]} moments */
    const add = (moments) => {
      const rows = moments.map(({ event, ms }) => this.#row(event, ms / 1000 + offset));
      lastEvent = moments[moments.length - 1].event;
      stroke.push(...rows);
      this.#post(rows);
    };

    return new Promise((resolve) => {
      const done = new AbortController();
      const repeat = setInterval(() => {
        const isStill = performance.now() - lastEvent.timeStamp > 2 * REPEAT_MS;
        if (isStill) add([{ event: lastEvent, ms: performance.now() - REPEAT_MS }]);
      }, REPEAT_MS);
      /** @param {PointerEvent} event */
      const move = (event) => {
        if (event.pointerId !== down.pointerId) return;
        const merged = event.getCoalescedEvents?.() ?? [];
        const events = merged.length ? merged : [event];
        add(events.map((event) => ({ event, ms: event.timeStamp })));
      };
      const lift = () => {
        clearInterval(repeat);
        done.abort();
        this.#hand += 1; // a change of hand ends the path at once, where a missing hand would be waited for
        const otherHand = this.#row(lastEvent, this.#t + 0.01);
        /** @type {Row} */
        const noHand = [this.#t, null, null, null, this.#hand, null, null];
        this.#post([otherHand, noHand]);
        resolve(stroke);
      };
      this.#surface.setPointerCapture(down.pointerId);
      this.#surface.addEventListener("pointermove", move, done);
      this.#surface.addEventListener("lostpointercapture", lift, done);
      add([{ event: down, ms: down.timeStamp }]);
    });
  }

  /**
   * Returns the row for the pointer's place at time `t`, and moves the stream's clock on. Time never runs backwards.
   * @param {PointerEvent} event
   * @param {number} t
   * @returns {Row}
   */
  #row({ clientX, clientY }, t) {
    const { left, top, height } = this.#surface.getBoundingClientRect();
    const x = clamp((clientX - left) / height, -REACH, REACH);
    const y = clamp((clientY - top) / height, -REACH, REACH);
    this.#t = Math.max(this.#t, t);
    return [this.#t, x, y, null, this.#hand, null, null];
  }

  /** @param {Row[]} samples */
  #post(samples) {
    link.post({ type: "call", event: "samples", data: { samples } });
  }
}
