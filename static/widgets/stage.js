import { find, painter, sentence } from "../lib/dom.js";
import { Signal } from "../lib/events.js";
import { picked } from "../lib/files.js";
import { cameras, coloursAt, openCamera, sendCamera, sendFile } from "../stream/camera.js";
import { Pointer } from "../stream/pointer.js";
import { Meter } from "./meter.js";
import { Overlay } from "./overlay.js";

const NO_HAND_AFTER_S = 1;
const CONNECTION = {
  up: "",
  down: "The server is gone. Reconnecting…",
  refused: "This browser is signed out. Reload the page.",
  blocked:
    "The server answers, but its live connection is refused. If you clicked through a certificate warning, install " +
    "the certificate and trust it; an iPhone insists. A proxy must pass WebSockets on.",
  full: "", // it comes with a reason of its own
};

/** The picture and its controls (templates/_stage.html): feeds the link from a camera, a file or the pointer. */
export class Stage {
  /** @type {"" | "camera" | "file" | "pointer"} */
  source = "";
  /** Another source has started, or none. */
  switched = new Signal();
  /** @type {Signal<Row[]>} A stroke drawn with the pointer. */
  strokes = new Signal();
  /** @type {Signal<string[]>} The colours under a click on the picture. */
  picks = new Signal();
  /** A file has played to its end. */
  played = new Signal();

  #root = find("#stage", HTMLElement);
  #video = find("video", HTMLVideoElement, this.#root);
  #canvas = find("canvas", HTMLCanvasElement, this.#root);
  #start = find("[name=start]", HTMLButtonElement, this.#root);
  #stop = find("[name=stop]", HTMLButtonElement, this.#root);
  #chooser = find("[name=camera]", HTMLSelectElement, this.#root);
  #overlay = new Overlay(this.#canvas);
  #meter = new Meter(find(".rate", HTMLElement, this.#root));
  #release = () => {};
  #switches = 0;
  #seenAt = -Infinity;
  #says = { connection: "", trouble: "", tracking: "" };
  #link;
  #pointer;

  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
    this.#pointer = new Pointer(this.#canvas, link);
    new ResizeObserver(() => this.#repaint()).observe(this.#canvas);
    link.results.listen((result) => this.#show(result));
    link.answered.listen((captured) => this.#meter.handled(captured));
    let wasFull = false;
    link.connection.listen((state) => {
      this.#say({ connection: CONNECTION[state] });
      if (state === "up" && wasFull && !this.source) this.#say({ trouble: "" });
      if (state === "up" || state === "full") wasFull = state === "full";
    });
    link.trouble.listen((message) => this.#say({ trouble: sentence(message) }));

    this.#start.addEventListener("click", () => this.startCamera());
    this.#chooser.addEventListener("change", () => this.startCamera(this.#chooser.value));
    this.#stop.addEventListener("click", () => this.stop());
    find("[name=video]", HTMLInputElement, this.#root).onchange = picked(([file]) => this.play(file));
    this.#canvas.addEventListener("pointerdown", (event) => this.#draw(event));
    this.#video.addEventListener("resize", () => {
      const { videoWidth, videoHeight } = this.#video;
      if (videoHeight) this.#root.style.setProperty("--aspect", String(videoWidth / videoHeight));
    });
    this.#video.addEventListener("error", () => this.stop("This browser can't play that file."));
    this.#video.addEventListener("ended", async () => {
      if (this.source !== "file") return;
      await link.call("end");
      if (this.source !== "file" || !this.#video.ended) return;
      this.played.tell();
      this.stop();
    });
  }

  get camera() {
    return this.#video.srcObject;
  }

  async startCamera(deviceId = "") {
    this.stop();
    const mine = this.#switches;
    this.#say({ tracking: "Waiting for the camera…" });
    try {
      const stream = await openCamera(deviceId);
      const [track] = stream.getVideoTracks();
      if (mine !== this.#switches) return track.stop();
      track.addEventListener("ended", () => this.stop("The camera was unplugged or switched off."));
      this.#switchTo("camera", sendCamera(stream, this.#video, this.#link));
      const choices = (await cameras()).map(({ label, deviceId }) => new Option(label || "Camera", deviceId));
      this.#chooser.replaceChildren(...choices);
      this.#chooser.value = track.getSettings().deviceId ?? "";
      this.#chooser.hidden = false;
    } catch (error) {
      this.stop(/** @type {Error} */ (error).message);
    }
  }

  /** Releases the camera. Nothing is reported after this. */
  stop(trouble = "") {
    this.#release();
    this.#video.classList.remove("mirrored");
    this.#link.post({ type: "call", event: "stop", data: {} });
    this.#link.halt();
    this.#overlay.clear();
    this.#meter.clear();
    this.#repaint();
    this.#switchTo("", () => {});
    this.#say({ trouble, tracking: "" });
  }

  /** @param {string} text large, over the picture; empty to take it away */
  prompt(text) {
    find(".prompt", HTMLElement, this.#root).textContent = text;
  }

  /** @param {Legend | undefined} legend what the spotter has to say about where and what to draw */
  showLegend(legend) {
    const { guide = null, unused = [] } = legend ?? {};
    const cannot = `This method follows one point, so it can't spot ${unused.join(", ")}.`;
    find(".unused", HTMLElement, this.#root).textContent = unused.length ? cannot : "";
    this.#overlay.guide = guide;
    this.#root.classList.toggle("guided", Boolean(guide));
    this.#repaint();
  }

  /** @param {File} file a video */
  play(file) {
    this.stop();
    const { checked } = find("[name=mirrored]", HTMLInputElement, this.#root);
    this.#video.classList.toggle("mirrored", checked);
    this.#switchTo("file", sendFile(file, this.#video, this.#link, checked));
  }

  /** @param {PointerEvent} event */
  async #draw(event) {
    if (!event.isPrimary || event.button) return;
    if (this.source === "camera" || this.source === "file") return this.picks.tell(coloursAt(event, this.#video));
    if (!this.source) this.#switchTo("pointer", () => {});
    this.#overlay.clear();
    this.strokes.tell(await this.#pointer.send(event));
  }

  /**
   * @param {Stage["source"]} source
   * @param {() => void} release
   */
  #switchTo(source, release) {
    this.source = source;
    this.#release = release;
    this.#switches += 1;
    this.#seenAt = -Infinity;
    if (source) this.#root.dataset.source = source;
    else delete this.#root.dataset.source;
    const focused = [this.#start, this.#stop].some((button) => button === document.activeElement);
    this.#start.hidden = source === "camera";
    this.#stop.hidden = source !== "camera" && source !== "file";
    if (focused) (this.#stop.hidden ? this.#start : this.#stop).focus();
    this.switched.tell();
  }

  /** @param {Result} result */
  #show(result) {
    const [t, x] = result.sample;
    this.#overlay.add(result);
    this.#repaint();
    if (x !== null) this.#seenAt = t;
    const seen = t - this.#seenAt < NO_HAND_AFTER_S;
    const sight = seen ? "Following your hand." : "No hand in view. Raise one, with its palm to the camera.";
    this.#say({ trouble: "", tracking: this.source === "pointer" ? "" : result.advice || sight });
    const flash = find(".flash", HTMLElement, this.#root);
    for (const { gesture } of result.lanes[0].detections) {
      flash.textContent = gesture;
      flash.style.setProperty("--letters", String(gesture.length));
      flash.animate({ opacity: [1, 1, 0], offset: [0, 0.7] }, 1400);
    }
  }

  #repaint = painter(() => {
    const fading = this.#overlay.draw();
    this.#meter.painted();
    if (fading && this.source === "pointer") this.#repaint();
  });

  /** @param {{ connection?: string, trouble?: string, tracking?: string }} news */
  #say(news) {
    const { connection, trouble, tracking } = Object.assign(this.#says, news);
    const status = find(".status", HTMLElement, this.#root);
    const text = connection || trouble || tracking;
    if (status.textContent !== text) status.textContent = text;
    status.classList.toggle("bad", Boolean(connection || trouble));
  }
}
