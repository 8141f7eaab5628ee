import { api } from "../lib/api.js";
import { oncePerRepaint } from "../lib/canvas.js";
import { Interruption } from "../lib/errors.js";
import { Signal } from "../lib/events.js";
import { frameOf, isSeen, timeOf } from "../lib/rows.js";
import { redraw, refresh } from "../lib/state.js";
import { recall, remember } from "../lib/storage.js";
import { sentence } from "../lib/words.js";
import { cameras, coloursAt, openCamera, sendCamera, sendFile } from "../stream/camera.js";
import { damageOf, sendEveryFrame } from "../stream/decode.js";
import { link } from "../stream/link.js";
import { mountingOf, rememberMounting, turnedSize, turnVideo, UPRIGHT } from "../stream/mounting.js";
import { Pointer } from "../stream/pointer.js";
import { sendSavedCamera } from "../stream/saved-camera.js";
import { Meter } from "../widgets/meter.js";
import { Overlay } from "../widgets/overlay.js";

/** @import { Mounting, Zone } from "../stream/mounting.js" */

const NO_HAND_AFTER_S = 0.7;
/** What to tell the user in each state of the connection. */
const CONNECTION = {
  up: "",
  down: "The server is gone. Reconnecting…",
  refused: "This browser is signed out. Reload the page.",
  blocked:
    "The server answers, but its live connection is refused. If you clicked through a certificate warning, install " +
    "the certificate and trust it; an iPhone insists. A proxy must pass WebSockets on.",
  full: "", // it comes with a reason of its own
};

/**
 * The picture that all pages share. It feeds the link from a camera, a file or the pointer; camera-card.js shows it.
 */
class Stage {
  /** @type {"" | "camera" | "saved" | "file" | "pointer"} */
  source = "";
  /** @type {number | undefined} The id of the saved camera, if one is the source. */
  savedId;
  /** Another source has started, or the last one has stopped. */
  switched = new Signal();
  /** @type {Signal<Row[]>} A stroke drawn with the pointer. */
  strokes = new Signal();
  /** @type {Signal<string[]>} The colours under a click on the picture. */
  picks = new Signal();
  /** The pointer has begun a stroke. */
  drawing = new Signal();

  video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, ariaHidden: "true" });
  canvas = Object.assign(document.createElement("canvas"), { role: "img", ariaLabel: "The hand and its trail" });
  meter = new Meter();
  /** @type {{ chosen: string, all: MediaDeviceInfo[] }} */
  cameras = { chosen: "", all: [] };
  /** How the running camera is mounted. */
  mounting = UPRIGHT;
  /** Whether the next video file is a selfie that a phone has mirrored. */
  mirrored = false;
  /** What the camera's card says. Change it with `setStatus`. */
  status = {
    /** The large words over the picture. */
    prompt: "",
    /** What is wrong with the connection to the server. */
    connection: "",
    /** What is wrong with the source, or with its last frame. */
    trouble: "",
    /** Why the server hasn't opened the spotter. */
    refusal: "",
    /** The method that the server is still compiling. */
    compiling: "",
    /** What the tracker sees. */
    tracking: "",
    seesHand: false,
  };
  /** @type {Legend | undefined} What the open spotter says about itself. */
  legend;

  #overlay = new Overlay(this.canvas);
  #pointer = new Pointer(this.canvas);
  /** Stops the current source. */
  #release = () => {};
  /** Counts the changes of source, so that slow work can tell that it has been overtaken. */
  #switches = 0;
  /** The server's words for the state of the shown saved camera. */
  #savedState = "";
  /** How many changes to a saved camera's mounting are on their way to the server. */
  #pendingMountings = 0;
  // When a hand, and when more than one, was last seen, on the source's clock.
  #seenAt = -Infinity;
  #sawSeveralAt = -Infinity;

  constructor() {
    new ResizeObserver(() => this.#repaint()).observe(this.canvas);
    link.results.listen((result) => this.#show(result));
    link.answered.listen((captured) => this.meter.handled(captured));
    let wasFull = false;
    link.connection.listen((state) => {
      if (state === "refused") this.stop();
      this.setStatus({ connection: CONNECTION[state] });
      if (state === "up" && wasFull && !this.source) this.setStatus({ trouble: "" });
      if (state === "up" || state === "full") wasFull = state === "full";
    });
    link.trouble.listen((message) => this.setStatus({ trouble: sentence(message) }));

    this.canvas.addEventListener("pointerdown", (event) => this.#draw(event));
    this.video.addEventListener("resize", () => this.#fitPicture());
    this.video.addEventListener("error", () => this.stop("This browser can't play that file."));
    this.video.addEventListener("ended", async () => {
      if (this.source !== "file") return;
      await link.call("end");
      if (this.source === "file" && this.video.ended) this.stop();
    });
  }

  /** Whether the hand comes from pictures, so that the user needn't be at the keyboard. */
  get filming() {
    return this.isLive || this.source === "file";
  }

  /** Whether the pictures are a camera's: the browser's, or one that the server watches. */
  get isLive() {
    return this.source === "camera" || this.source === "saved";
  }

  /** The picture's width over its height, once it is upright. */
  get aspect() {
    const [width, height] = turnedSize(this.video.videoWidth, this.video.videoHeight, this.mounting.rotate);
    return width / height;
  }

  /** Why no gesture can be spotted, if there is a reason. */
  get trouble() {
    return this.status.connection || this.status.trouble || this.status.refusal;
  }

  /** Starts the camera again if it was running when this tab was last loaded. */
  resume() {
    const deviceId = recall("camera", sessionStorage);
    const savedCamera = recall("saved camera", sessionStorage);
    if (savedCamera) this.showSaved(savedCamera);
    else if (deviceId !== null) this.startCamera(deviceId);
  }

  /**
   * Makes a saved camera the source.
   * @param {Pick<SavedCamera, "id" | "rotate" | "zone">} camera
   */
  showSaved({ id, rotate, zone }) {
    this.stop();
    const callbacks = {
      lacksPicture: () => this.setStatus({ tracking: this.#savedState, seesHand: false }),
      refused: (/** @type {string} */ why) => this.stop(sentence(why)),
    };
    this.savedId = id;
    this.#useMounting({ rotate, zone });
    this.#switchTo("saved", sendSavedCamera(id, this.video, callbacks));
    remember("saved camera", { id, rotate, zone }, sessionStorage);
    this.setStatus({ tracking: "Waiting for its picture…" });
  }

  /**
   * Takes over the shown saved camera's state and mounting, unless a change to the mounting is still under way.
   * @param {SavedCamera} camera the one that is shown, as the server now has it
   */
  followSaved({ rotate, zone, state }) {
    this.#savedState = state;
    const mounting = { rotate, zone };
    if (!this.#pendingMountings && JSON.stringify(mounting) !== JSON.stringify(this.mounting))
      this.#useMounting(mounting);
  }

  /** Makes one of this browser's cameras the source. If that fails, `trouble` says why. */
  async startCamera(deviceId = "") {
    this.stop();
    const switchCount = this.#switches;
    this.setStatus({ tracking: "Waiting for the camera…" });
    try {
      const stream = await openCamera(deviceId);
      const [track] = stream.getVideoTracks();
      const all = await cameras();
      if (switchCount !== this.#switches) return track.stop();
      this.cameras = { chosen: track.getSettings().deviceId ?? "", all };
      this.#useMounting(mountingOf(this.cameras));
      track.addEventListener("ended", () => this.stop("The camera was unplugged or switched off."));
      this.#switchTo("camera", sendCamera(stream, this.video));
      remember("camera", deviceId, sessionStorage);
      this.setStatus({ tracking: "" });
    } catch (error) {
      if (switchCount === this.#switches) this.stop(/** @type {Error} */ (error).message);
    }
  }

  /**
   * Changes the running camera's mounting, and stores it: in this browser, or on the server for a saved camera.
   * @param {Partial<Mounting>} fields
   */
  async mount(fields) {
    this.#useMounting({ ...this.mounting, ...fields });
    if (this.source !== "saved") return rememberMounting(this.cameras, this.mounting);
    this.#pendingMountings += 1;
    try {
      await api("PATCH", `/cameras/${this.savedId}`, { settings: fields });
    } finally {
      await refresh("/cameras");
      this.#pendingMountings -= 1;
    }
  }

  /** @param {Zone | null} zone */
  showZone(zone) {
    this.#overlay.zone = zone;
    this.#repaint();
  }

  /** Stops the source, and shows `trouble` if that is why. No result is reported after this. */
  stop(trouble = "") {
    this.#release();
    remember("camera", null, sessionStorage);
    remember("saved camera", null, sessionStorage);
    this.savedId = undefined;
    document.body.style.removeProperty("--aspect"); // or what is drawn for the usual shape would lie off a portrait
    this.video.classList.remove("mirrored");
    link.post({ type: "call", event: "stop", data: {} });
    link.halt();
    this.#useMounting(UPRIGHT);
    this.#overlay.clear();
    this.meter.clear();
    this.#repaint();
    this.#switchTo("", () => {});
    this.setStatus({ trouble, tracking: "", seesHand: false });
  }

  /**
   * Makes a video file the source, at its own speed.
   * @param {File} file a video
   */
  play(file) {
    this.stop();
    this.video.classList.toggle("mirrored", this.mirrored);
    this.#switchTo("file", sendFile(file, this.video, this.mirrored));
    const switchCount = this.#switches;
    damageOf(file).then((damage) => {
      if (damage && switchCount === this.#switches) this.stop(`The file ${file.name} can't be used: ${damage}.`);
    });
  }

  /**
   * Returns the rows of a track file, or of a video or photograph, whose every frame goes through the tracker.
   * @param {File} file
   * @returns {Promise<Row[]>}
   */
  async readTrack(file) {
    if (/\.(csv|tsv|txt)$/i.test(file.name)) return (await api("POST", "/files/track", file)).samples;
    this.stop();
    this.video.classList.toggle("mirrored", this.mirrored);
    const stopped = new AbortController();
    this.#switchTo("file", () => {
      stopped.abort(new Interruption("it was stopped before its end"));
      this.video.srcObject = null;
    });
    /** @type {Row[]} */
    const rows = [];
    const stopListening = link.results.listen((result) => rows.push(...frameOf(result)));
    try {
      await sendEveryFrame(file, this.video, this.mirrored, stopped.signal);
      stopped.signal.throwIfAborted();
      return rows;
    } catch (error) {
      const cause = stopped.signal.reason ?? error;
      throw new Error(`The file ${file.name} can't be used: ${cause.message}`, { cause });
    } finally {
      stopListening();
      if (!stopped.signal.aborted) this.stop();
    }
  }

  /**
   * Changes some of `status`, and redraws if that makes a difference.
   * @param {Partial<Stage["status"]>} fields
   */
  setStatus(fields) {
    const status = { ...this.status, ...fields };
    if (JSON.stringify(status) !== JSON.stringify(this.status)) redraw();
    this.status = status;
  }

  /** @param {Legend} legend what the spotter has to say about where and what to draw */
  showLegend(legend) {
    this.legend = legend;
    this.#overlay.guide = legend.guide;
    this.#repaint();
    redraw();
  }

  /** @param {boolean} on whether the box is shown in which the cdp methods want a stroke drawn */
  showGuide(on) {
    const guide = on ? (this.legend?.guide ?? null) : null;
    if (guide !== this.#overlay.guide) this.#repaint();
    this.#overlay.guide = guide;
  }

  /** Whether the overlay shows a moment of a recording, in place of the live hand. */
  get showsPast() {
    return this.#overlay.past.length > 0;
  }

  /** @param {Row[]} rows the last moments of a recording, or none for the live hand */
  showPast(rows) {
    const showedPast = this.showsPast;
    this.#overlay.past = this.filming ? [] : rows;
    if (showedPast || this.showsPast) this.#repaint();
    if (showedPast !== this.showsPast) redraw();
  }

  /** @param {Mounting} mounting */
  #useMounting(mounting) {
    // A turn makes every hand leap across the picture, which must not be taken for a swipe.
    if (this.filming && mounting.rotate !== this.mounting.rotate) link.post({ type: "call", event: "stop", data: {} });
    this.mounting = mounting;
    link.post({ type: "rotate", degrees: mounting.rotate });
    turnVideo(this.video, mounting.rotate);
    this.showZone(mounting.zone);
    this.#fitPicture();
    redraw();
  }

  #fitPicture() {
    if (this.aspect && this.filming) document.body.style.setProperty("--aspect", String(this.aspect));
  }

  /**
   * Handles a press on the picture: it picks a colour from a video, and otherwise begins a stroke.
   * @param {PointerEvent} event
   */
  async #draw(event) {
    if (!event.isPrimary || event.button) return;
    if (this.filming) return this.picks.emit(coloursAt(event, this.video, this.mounting.rotate));
    if (!this.source) this.#switchTo("pointer", () => {});
    this.#overlay.clear();
    this.drawing.emit();
    this.strokes.emit(await this.#pointer.send(event));
  }

  /**
   * @param {Stage["source"]} source
   * @param {() => void} release
   */
  #switchTo(source, release) {
    this.source = source;
    this.#release = release;
    this.#seenAt = -Infinity;
    this.#sawSeveralAt = -Infinity;
    this.#switches += 1;
    this.#fitPicture();
    this.switched.emit();
    redraw();
  }

  /**
   * Draws a frame's hands, and says what the tracker sees.
   * @param {Result} result
   */
  #show(result) {
    const t = timeOf(result.sample);
    const hands = frameOf(result).filter(isSeen).length;
    this.#overlay.add(result);
    this.#repaint();
    if (hands) this.#seenAt = t;
    if (hands > 1) this.#sawSeveralAt = t;
    const seesHand = this.filming && t - this.#seenAt < NO_HAND_AFTER_S;
    const tracking = result.advice || this.#describeSight(seesHand, t);
    this.setStatus({ trouble: "", tracking: this.filming ? tracking : "", seesHand });
  }

  /**
   * @param {boolean} seesHand
   * @param {number} t
   */
  #describeSight(seesHand, t) {
    if (!seesHand) return `No hand in ${this.mounting.zone ? "the zone" : "view"}. Raise one, palm forwards.`;
    return t - this.#sawSeveralAt < NO_HAND_AFTER_S ? "Following every hand." : "Following your hand.";
  }

  #repaint = oncePerRepaint(() => {
    const fading = this.#overlay.draw();
    this.meter.painted();
    if (fading && this.source === "pointer") this.#repaint();
  });
}

export const stage = new Stage();
