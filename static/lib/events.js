/**
 * A list of listeners to one kind of news.
 * @template [T=void]
 */
export class Signal {
  /** @type {Set<(news: T) => unknown>} */
  #listeners = new Set();

  /**
   * @param {(news: T) => unknown} listener
   * @returns {() => void} stops listening
   */
  listen(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** @param {T} news */
  tell(news) {
    for (const listener of this.#listeners) listener(news);
  }
}

/**
 * Wraps slow work so that calls made while it runs come down to one more run after it.
 * @param {() => Promise<void>} work
 */
export function latest(work) {
  let [running, again] = [false, false];
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await work();
      }
    } finally {
      running = false;
    }
  };
}
