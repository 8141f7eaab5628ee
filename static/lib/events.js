/**
 * One kind of event, with its listeners.
 * @template [T=void]
 */
export class Signal {
  /** @type {Set<(value: T) => unknown>} */
  #listeners = new Set();

  /**
   * @param {(value: T) => unknown} listener
   * @returns {() => void} a function that removes the listener
   */
  listen(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** @param {T} value */
  emit(value) {
    for (const listener of this.#listeners) listener(value);
  }
}

/**
 * Wraps slow work so that all the calls made while it runs come down to one more run after it.
 * @param {() => Promise<void>} work
 */
export function coalesced(work) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      isRunning = false;
    }
  };
}
