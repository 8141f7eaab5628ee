/** Gives an element the whole screen; or on an iPhone, which allows that only to videos, the whole window. */
export class FullScreen {
  #element;

  /**
   * @param {HTMLElement} element
   * @param {HTMLElement} leave the button that is shown while it fills the window
   */
  constructor(element, leave) {
    this.#element = element;
    leave.onclick = () => this.leave();
    addEventListener("keydown", ({ key }) => key === "Escape" && this.leave());
  }

  get on() {
    return Boolean(document.fullscreenElement) || this.#element.classList.contains("filling");
  }

  async enter() {
    if (document.fullscreenEnabled) await this.#element.requestFullscreen();
    else this.#element.classList.add("filling");
    this.#element.focus();
  }

  leave() {
    this.#element.classList.remove("filling");
    if (document.fullscreenElement) document.exitFullscreen();
  }
}
