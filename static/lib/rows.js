// A row is one hand in one frame, as it travels: [t, x, y, size, hand, landmarks, side]. The rows of a frame share
// their t. A frame without a hand has one blank row, whose x and y are null.

/** Returns a row's capture time, in seconds on its source's clock. */
export const timeOf = (/** @type {Row} */ row) => row[0];

/** Returns a row's [x, y], in frame heights. The row must have a hand. */
export const positionOf = (/** @type {Row} */ row) => [Number(row[1]), Number(row[2])];

/** Returns the length of a row's palm in frame heights, if the tracker gives it. */
export const sizeOf = (/** @type {Row} */ row) => row[3];

/** Returns the number by which the tracker tells a row's hand from others. */
export const handOf = (/** @type {Row} */ row) => row[4];

/** Returns the x, y and z of each of a row's joints in turn, if the tracker gives them. */
export const landmarksOf = (/** @type {Row} */ row) => row[5];

/** Returns whether a row's hand is "left" or "right", if that is known. */
export const sideOf = (/** @type {Row} */ row) => row[6];

/** Returns whether a row has a hand. */
export const isSeen = (/** @type {Row} */ row) => row[1] !== null;

/**
 * Returns the rows of a result's frame: one for each hand, or a blank one.
 * @param {Result} result
 */
export const frameOf = ({ sample, others }) => [sample, ...others];

/**
 * Returns a list of rows for each hand, in the order in which the hands appear. Blank rows are left out.
 * @param {Row[]} rows
 */
export function byHand(rows) {
  const seen = rows.filter(isSeen);
  const hands = [...new Set(seen.map(handOf))];
  return hands.map((hand) => seen.filter((row) => handOf(row) === hand));
}

/**
 * Returns the name of a row's hand, such as "left hand 2".
 * @param {Row} row
 */
export const handName = (row) => `${sideOf(row) ?? ""} hand ${handOf(row)}`.trim();

/**
 * Returns whether the rows are of a left and a right hand.
 * @param {Row[]} rows
 */
export function isPair(rows) {
  const hasSide = (/** @type {string} */ side) => rows.some((row) => sideOf(row) === side);
  return hasSide("left") && hasSide("right") && byHand(rows).length > 1;
}
