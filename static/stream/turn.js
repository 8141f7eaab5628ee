/**
 * Takes this browser's one turn at firing actions. Several tabs can share a camera: without turns each
 * would fire, and one would fire on the takes that another is recording.
 * @param {(mine: boolean) => void} tell hears whenever the turn is won or lost; it returns when its taker lets go
 * @returns {() => void} lets go for good
 */
export function takeTurn(tell) {
  const done = new AbortController();
  const hold = () => {
    if (done.signal.aborted) return;
    tell(true);
    return new Promise((resolve) => done.signal.addEventListener("abort", resolve));
  };
  /** @param {LockOptions} options */
  const ask = (options) => {
    navigator.locks?.request("actions", options, hold).catch(() => {
      if (done.signal.aborted) return;
      tell(false);
      ask({ signal: done.signal });
    });
  };
  ask({ steal: true });
  return () => done.abort();
}

const RETAKE_MS = 200; // too short a time to draw a gesture in

/** @type {Set<unknown>} */
const silencers = new Set();

/** Whether this tab keeps gestures from firing. */
export const isSilenced = () => silencers.size > 0;

/**
 * Keeps every tab from firing.
 * @returns {() => void} lets them again
 */
export function silenceActions() {
  let [release, timer] = [() => {}, 0];
  const take = () => {
    release();
    release = takeTurn((mine) => {
      if (!mine) timer = setTimeout(take, RETAKE_MS);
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
