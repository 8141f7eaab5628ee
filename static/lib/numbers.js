/**
 * Returns the value, limited to the range from `low` to `high`.
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/**
 * Returns the edges of the smallest upright rectangle that holds the points.
 * @param {number[][]} points each of which begins with its x and y
 */
export function boundsOf(points) {
  const xs = points.map(([x]) => x);
  const ys = points.map(([, y]) => y);
  return { left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys) };
}

/**
 * Returns the longer side of the smallest upright rectangle that holds the points.
 * @param {number[][]} points each of which begins with its x and y
 */
export function extentOf(points) {
  const { left, right, top, bottom } = boundsOf(points);
  return Math.max(right - left, bottom - top);
}
