/** @import { Link } from "./link.js" */

const REPEAT_MS = 33; // a pointer that is held still sends no events, but the spotter needs time to pass
const REACH = 9; // picture heights; the server refuses positions much further out

/**
 * Sends the stroke that `down` begins, as a hand that appears, moves and leaves.
 * @param {PointerEvent} down
 * @param {HTMLElement} surface
 * @param {Link} link
 * @returns {Promise<Row[]>} the stroke, once the pointer is lifted
 */
export function sendStroke(down, surface, link) {
  /** @type {Row[]} */
  const stroke = [];
  let latest = down;

  /** @param {[PointerEvent, number][]} moments */
  const send = (moments) => {
    const { left, top, height } = surface.getBoundingClientRect();
    const before = stroke.length;
    for (const [event, ms] of moments) {
      const [x, y] = [event.clientX - left, event.clientY - top].map((pixels) =>
        Math.max(-REACH, Math.min(pixels / height, REACH)),
      );
      stroke.push([Math.max(ms / 1000, stroke.at(-1)?.[0] ?? 0), x, y, null, 0]);
      latest = event;
    }
    link.post({ type: "call", event: "samples", data: { samples: stroke.slice(before) } });
  };

  return new Promise((resolve) => {
    const done = new AbortController();
    const repeat = setInterval(() => {
      if (performance.now() - latest.timeStamp > 2 * REPEAT_MS) send([[latest, performance.now() - REPEAT_MS]]);
    }, REPEAT_MS);
    /** @param {PointerEvent} event */
    const move = (event) => {
      if (event.pointerId !== down.pointerId) return;
      const events = event.getCoalescedEvents?.() ?? [];
      send((events.length ? events : [event]).map((one) => [one, one.timeStamp]));
    };
    const lift = () => {
      clearInterval(repeat);
      done.abort();
      link.post({ type: "call", event: "end", data: {} });
      resolve(stroke);
    };
    surface.setPointerCapture(down.pointerId);
    surface.addEventListener("pointermove", move, done);
    surface.addEventListener("lostpointercapture", lift, done);
    send([[down, down.timeStamp]]);
  });
}
