const WINDOW_MS = 2000;
const SHOW_EVERY_MS = 500;

/** Shows the frames handled a second, and the median lag from a frame's capture to its overlay. */
export class Meter {
  element = Object.assign(document.createElement("span"), { className: "rate quiet" });

  /** @type {number[]} When each of the recent frames was answered. */
  #handled = [];
  /** @type {number[]} The lags in milliseconds since the figures were last shown. */
  #lags = [];
  /** The capture time of the latest frame, until its overlay is painted; and then 0. */
  #unpainted = 0;
  #shownAt = 0;

  /**
   * Counts a frame that the server has answered, and now and then shows the figures.
   * @param {number} captured epoch milliseconds
   */
  handled(captured) {
    const now = performance.now();
    this.#unpainted = captured;
    this.#handled = [...this.#handled.filter((at) => at > now - WINDOW_MS), now];
    if (now - this.#shownAt < SHOW_EVERY_MS || this.#handled.length < 2) return;
    const fps = Math.round(((this.#handled.length - 1) * 1000) / (now - this.#handled[0]));
    const lags = this.#lags.splice(0).sort((a, b) => a - b);
    const medianLag = lags[Math.floor(lags.length / 2)];
    this.element.textContent = lags.length ? `${fps} fps · ${Math.round(medianLag)} ms lag` : `${fps} fps`;
    this.#shownAt = now;
  }

  /** Notes that the overlay has been painted, which ends the latest frame's lag. */
  painted() {
    if (this.#unpainted) this.#lags.push(performance.timeOrigin + performance.now() - this.#unpainted);
    this.#unpainted = 0;
  }

  clear() {
    this.#handled = [];
    this.#lags = [];
    this.element.textContent = "";
  }
}
