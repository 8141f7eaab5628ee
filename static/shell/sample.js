// The labelled recording that is built in. Our model hand draws the starter `digits` in it.

import { chooser } from "./chooser.js";

export const SAMPLE = "sample"; // in place of a recording's id

/** Returns whether the current vocabulary has the sample's gestures, which are the ten digits. */
export function fitsSample() {
  return [..."0123456789"].every((digit) => chooser.current.gestures.some(({ name }) => name === digit));
}

/** Chooses the starter `digits`, unless the current vocabulary fits the sample already. */
export async function chooseSampleVocabulary() {
  if (chooser.loaded && !fitsSample()) await chooser.choose("digits");
}
