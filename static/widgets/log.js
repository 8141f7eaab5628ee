const MOST_ENTRIES = 500;

/**
 * Adds detections to a log, newest last.
 * @param {HTMLElement} log
 * @param {Detection[]} detections
 */
export function logDetections(log, detections) {
  for (const { gesture, score } of detections) {
    const entry = document.createElement("span");
    entry.dataset.gesture = entry.textContent = gesture;
    entry.title = `${new Date().toLocaleTimeString()}, score ${score.toFixed(2)}`;
    log.append(entry);
    if (log.children.length > MOST_ENTRIES) log.firstElementChild?.remove();
    log.scrollTop = log.scrollHeight;
  }
}
