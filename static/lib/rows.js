// Samples as they travel: t, x, y, size, hand, landmarks and side. The rows of one frame share their t.

/**
 * The frame's rows: one for each hand, or a blank one.
 * @param {Result} result
 */
export const frameOf = ({ sample, others }) => [sample, ...others];

/** @param {Row} row */
export const isSeen = (row) => row[1] !== null;

/**
 * The rows that have a hand, in a list for each.
 * @param {Row[]} rows
 */
export function byHand(rows) {
  const seen = rows.filter(isSeen);
  return [...new Set(seen.map((row) => row[4]))].map((hand) => seen.filter((row) => row[4] === hand));
}

/**
 * Such as "left hand 2".
 * @param {Row} row
 */
export const handName = ([, , , , hand, , side]) => `${side ?? ""} hand ${hand}`.trim();

/**
 * Whether the rows are of a left and a right hand.
 * @param {Row[]} rows
 */
export const isPair = (rows) =>
  ["left", "right"].every((side) => rows.some((row) => row[6] === side)) && byHand(rows).length > 1;
