import { redraw } from "../../lib/state.js";

/** Gives an element the whole screen; or on an iPhone, which allows that only to videos, the whole window. */
export class FullScreen {
  fillsWindow = false;

  get on() {
    return Boolean(document.fullscreenElement) || this.fillsWindow;
  }

  /** @param {HTMLElement} element */
  async enter(element) {
    if (document.fullscreenEnabled) await element.requestFullscreen();
    else this.fillsWindow = true;
    element.focus();
    redraw();
  }

  leave() {
    this.fillsWindow = false;
    if (document.fullscreenElement) document.exitFullscreen();
    redraw();
  }
}
