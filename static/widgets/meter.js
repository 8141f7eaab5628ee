const WINDOW_MS = 2000;
const SHOW_EVERY_MS = 500;

/** Shows the frames handled a second, and the median lag from a frame's capture to its overlay. */
export class Meter {
  element = Object.assign(document.createElement("span"), { className: "rate quiet" });

  /** @type {number[]} */
  #handled = [];
  /** @type {number[]} */
  #lags = [];
  #unpainted = 0;
  #shownAt = 0;

  /** @param {number} captured epoch milliseconds */
  handled(captured) {
    const now = performance.now();
    this.#unpainted = captured;
    this.#handled = [...this.#handled.filter((at) => at > now - WINDOW_MS), now];
    if (now - this.#shownAt < SHOW_EVERY_MS || this.#handled.length < 2) return;
    const fps = Math.round(((this.#handled.length - 1) * 1000) / (now - this.#handled[0]));
    const lags = this.#lags.splice(0).sort((a, b) => a - b);
    this.element.textContent = `${fps} fps${lags.length ? ` · ${Math.round(lags[lags.length >> 1])} ms lag` : ""}`;
    this.#shownAt = now;
  }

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
