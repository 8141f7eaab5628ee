// Only one tab of a browser fires actions: the one that holds the Web Lock "actions". Several tabs can share a camera.
// Without the lock each would fire, and one would fire on the takes that another is recording.

const RETAKE_MS = 200; // too short a time to draw a gesture in

/** @type {Set<unknown>} One entry for each call of `silenceActions` that is still in force. */
const silencers = new Set();

/**
 * Takes the lock from whoever holds it. If another takes it in turn, it comes back when that one releases it.
 * @param {(isHeld: boolean) => void} report is called whenever the lock is won or lost
 * @returns {() => void} a function that releases the lock for good
 */
export function takeActionLock(report) {
  const released = new AbortController();
  const hold = () => {
    if (released.signal.aborted) return;
    report(true);
    return new Promise((resolve) => released.signal.addEventListener("abort", resolve));
  };
  /** @param {LockOptions} options */
  const request = (options) => {
    navigator.locks?.request("actions", options, hold).catch(() => {
      if (released.signal.aborted) return;
      report(false);
      request({ signal: released.signal });
    });
  };
  request({ steal: true });
  return () => released.abort();
}

/** Returns whether this tab is keeping gestures from firing. */
export const isSilenced = () => silencers.size > 0;

/**
 * Keeps every tab from firing, by holding the lock and taking it back whenever it is lost.
 * @returns {() => void} a function that lets them fire again
 */
export function silenceActions() {
  let release = () => {};
  let timer = 0;
  const take = () => {
    release();
    release = takeActionLock((isHeld) => {
      if (!isHeld) timer = setTimeout(take, RETAKE_MS);
    });
  };
  take();
  silencers.add(take);
  return () => {
    silencers.delete(take);
    clearTimeout(timer);
    release();
  };
}
