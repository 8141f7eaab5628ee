import { chooser } from "./chooser.js";

/**
 * Saves a motion that must not fire, and returns its id.
 * @param {Row[]} samples
 */
export async function addNegative(samples) {
  const { method } = chooser.current.setup;
  if (method !== "shape")
    throw new Error(`Only shape can learn what not to fire on. With ${method}, lower the sensitivity.`);
  return chooser.change("Added a negative example.", () => ["POST", `${chooser.path}/negatives`, { samples }]);
}
