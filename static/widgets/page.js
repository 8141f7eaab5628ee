import { Link } from "../stream/link.js";
import { Arming } from "./arming.js";
import { Chooser } from "./chooser.js";
import { Stage } from "./stage.js";

/**
 * What every page has: the link to the server, the camera, the vocabulary, and the switch for actions.
 * @param {string} starter the vocabulary for an address that names none
 */
export function openPage(starter, ownSlides = false) {
  const link = new Link();
  return { link, stage: new Stage(link), chooser: new Chooser(link, starter), arming: new Arming(link, ownSlides) };
}
