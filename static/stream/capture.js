// The worker's two ways of getting a camera's frames: it reads them itself, or has the page take them on a timer.

/** @import { Outbox } from "./outbox.js" */

const TIMER_FPS = 30;

/**
 * Puts each of a camera's frames in the outbox, until the camera ends or the outbox is halted.
 * @param {ReadableStream<VideoFrame>} frames
 * @param {Outbox} outbox
 */
export async function readCamera(frames, outbox) {
  const reader = frames.getReader();
  const { run } = outbox;
  let firstTimestamp; // in microseconds, on the camera's clock
  let offsetMs = Infinity; // from the camera's clock to ours, taken from the frame that arrived soonest
  for (;;) {
    const { done, value: picture } = await reader.read();
    if (done) return;
    if (run !== outbox.run) return picture.close();
    firstTimestamp ??= picture.timestamp;
    const cameraMs = picture.timestamp / 1000;
    offsetMs = Math.min(offsetMs, performance.timeOrigin + performance.now() - cameraMs);
    outbox.addFrame({ picture, t: (picture.timestamp - firstTimestamp) / 1e6, captured: cameraMs + offsetMs });
  }
}

/**
 * A timer for browsers that can't hand a camera to a worker; the page's own timers and repaints stop when it is
 * covered. It skips ticks until the page has finished with the last one, so that slow pictures don't pile up.
 */
export class Ticker {
  #onTick;
  #timer = 0;
  #isPageBusy = false;

  /** @param {() => void} onTick */
  constructor(onTick) {
    this.#onTick = onTick;
  }

  start() {
    this.#isPageBusy = false;
    this.#timer = setInterval(() => {
      if (!this.#isPageBusy) this.#onTick();
      this.#isPageBusy = true;
    }, 1000 / TIMER_FPS);
  }

  /** Notes that the page has finished with the last tick. */
  acknowledge() {
    this.#isPageBusy = false;
  }

  stop() {
    clearInterval(this.#timer);
  }
}
