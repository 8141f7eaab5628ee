import { api } from "../lib/api.js";
import { painter } from "../lib/canvas.js";
import { Signal } from "../lib/events.js";
import { recall, remember } from "../lib/memory.js";
import { frameOf, isSeen } from "../lib/rows.js";
import { redraw, refresh } from "../lib/state.js";
import { sentence } from "../lib/words.js";
import { cameras, coloursAt, openCamera, sendCamera, sendFile } from "../stream/camera.js";
import { faultOf, sendEveryFrame } from "../stream/decode.js";
import { link } from "../stream/link.js";
import { mountingOf, rememberMounting, turned, turnVideo, UPRIGHT } from "../stream/mounting.js";
import { Pointer } from "../stream/pointer.js";
import { sendSavedCamera } from "../stream/saved-camera.js";
import { Meter } from "../widgets/meter.js";
import { Overlay } from "../widgets/overlay.js";

/** @import { Mounting, Zone } from "../stream/mounting.js" */

const NO_HAND_AFTER_S = 0.7;
const CONNECTION = {
  up: "",
  down: "The server is gone. Reconnecting…",
  refused: "This browser is signed out. Reload the page.",
  blocked:
    "The server answers, but its live connection is refused. If you clicked through a certificate warning, install " +
    "the certificate and trust it; an iPhone insists. A proxy must pass WebSockets on.",
  full: "", // it comes with a reason of its own
};

/** The picture that all pages share. It feeds the link from a camera, a file or the pointer; card.js shows it. */
class Stage {
  /** @type {"" | "camera" | "saved" | "file" | "pointer"} */
  source = "";
  /** @type {number | undefined} That of the saved camera, if one is the source. */
  savedId;
  /** Another source has started, or none. */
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
  /** That of the camera, while it runs. */
  mounting = UPRIGHT;
  /** Whether the next video file is a selfie that a phone has mirrored. */
  mirrored = false;
  /** What is said large over the picture, what is wrong, the method that it waits for, and what the tracker sees. */
  says = { prompt: "", connection: "", trouble: "", refusal: "", compiling: "", tracking: "", seesHand: false };
  /** @type {Legend | undefined} */
  legend;

  #overlay = new Overlay(this.canvas);
  #pointer = new Pointer(this.canvas);
  #release = () => {};
  #switches = 0;
  #savedState = "";
  #mountings = 0; // of a saved camera, that are on their way to the server
  #seenAt = -Infinity;
  #sawSeveralAt = -Infinity;

  constructor() {
    new ResizeObserver(() => this.#repaint()).observe(this.canvas);
    link.results.listen((result) => this.#show(result));
    link.answered.listen((captured) => this.meter.handled(captured));
    let wasFull = false;
    link.connection.listen((state) => {
      if (state === "refused") this.stop();
      this.say({ connection: CONNECTION[state] });
      if (state === "up" && wasFull && !this.source) this.say({ trouble: "" });
      if (state === "up" || state === "full") wasFull = state === "full";
    });
    link.trouble.listen((message) => this.say({ trouble: sentence(message) }));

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

  /** Whether they are a camera's: the browser's, or one that the server watches. */
  get isLive() {
    return this.source === "camera" || this.source === "saved";
  }

  /** The picture's width over its height, once it is upright. */
  get aspect() {
    const [width, height] = turned(this.video.videoWidth, this.video.videoHeight, this.mounting.rotate);
    return width / height;
  }

  /** Why no gesture can be spotted, if there is a reason. */
  get trouble() {
    return this.says.connection || this.says.trouble || this.says.refusal;
  }

  /** Starts the camera again if it was running when this tab was last loaded. */
  resume() {
    const deviceId = recall("camera", sessionStorage);
    const savedCamera = recall("saved camera", sessionStorage);
    if (savedCamera) this.showSaved(savedCamera);
    else if (deviceId !== null) this.startCamera(deviceId);
  }

  /** @param {Pick<SavedCamera, "id" | "rotate" | "zone">} camera */
  showSaved({ id, rotate, zone }) {
    this.stop();
    const tell = {
      lacksPicture: () => this.say({ tracking: this.#savedState, seesHand: false }),
      refused: (/** @type {string} */ why) => this.stop(sentence(why)),
    };
    this.savedId = id;
    this.#useMounting({ rotate, zone });
    this.#switchTo("saved", sendSavedCamera(id, this.video, tell));
    remember("saved camera", { id, rotate, zone }, sessionStorage);
    this.say({ tracking: "Waiting for its picture…" });
  }

  /** @param {SavedCamera} camera the one that is shown, as the server now has it */
  followSaved({ rotate, zone, state }) {
    this.#savedState = state;
    const mounting = { rotate, zone };
    if (!this.#mountings && JSON.stringify(mounting) !== JSON.stringify(this.mounting)) this.#useMounting(mounting);
  }

  async startCamera(deviceId = "") {
    this.stop();
    const mine = this.#switches;
    this.say({ tracking: "Waiting for the camera…" });
    try {
      const stream = await openCamera(deviceId);
      const [track] = stream.getVideoTracks();
      const all = await cameras();
      if (mine !== this.#switches) return track.stop();
      this.cameras = { chosen: track.getSettings().deviceId ?? "", all };
      this.#useMounting(mountingOf(this.cameras));
      track.addEventListener("ended", () => this.stop("The camera was unplugged or switched off."));
      this.#switchTo("camera", sendCamera(stream, this.video));
      remember("camera", deviceId, sessionStorage);
      this.say({ tracking: "" });
    } catch (error) {
      if (mine === this.#switches) this.stop(/** @type {Error} */ (error).message);
    }
  }

  /** @param {Partial<Mounting>} changes to the running camera's, which are remembered for it */
  async mount(changes) {
    this.#useMounting({ ...this.mounting, ...changes });
    if (this.source !== "saved") return rememberMounting(this.cameras, this.mounting);
    this.#mountings += 1;
    try {
      await api("PATCH", `/cameras/${this.savedId}`, { settings: changes });
    } finally {
      await refresh("/cameras");
      this.#mountings -= 1;
    }
  }

  /** @param {Zone | null} zone */
  showZone(zone) {
    this.#overlay.zone = zone;
    this.#repaint();
  }

  /** Releases the camera. Nothing is reported after this. */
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
    this.say({ trouble, tracking: "", seesHand: false });
  }

  /** @param {File} file a video */
  play(file) {
    this.stop();
    this.video.classList.toggle("mirrored", this.mirrored);
    this.#switchTo("file", sendFile(file, this.video, this.mirrored));
    const mine = this.#switches;
    faultOf(file).then(
      (fault) => fault && mine === this.#switches && this.stop(`The file ${file.name} can't be used: ${fault}.`),
    );
  }

  /**
   * The samples of a track file, or of a video, whose every frame goes through the tracker.
   * @param {File} file
   * @returns {Promise<Row[]>}
   */
  async readTrack(file) {
    if (/\.(csv|tsv|txt)$/i.test(file.name)) return (await api("POST", "/files/track", file)).samples;
    this.stop();
    this.video.classList.toggle("mirrored", this.mirrored);
    const stopped = new AbortController();
    this.#switchTo("file", () => {
      stopped.abort(new Error("it was stopped before its end"));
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

  /** @param {Partial<Stage["says"]>} news */
  say(news) {
    const says = { ...this.says, ...news };
    if (JSON.stringify(says) !== JSON.stringify(this.says)) redraw();
    this.says = says;
  }

  /** @param {Legend} legend what the spotter has to say about where and what to draw */
  showLegend(legend) {
    [this.legend, this.#overlay.guide] = [legend, legend.guide];
    this.#repaint();
    redraw();
  }

  /** @param {boolean} on whether the box is shown in which the cdp methods want a stroke drawn */
  showGuide(on) {
    const guide = on ? (this.legend?.guide ?? null) : null;
    if (guide !== this.#overlay.guide) this.#repaint();
    this.#overlay.guide = guide;
  }

  get showsPast() {
    return this.#overlay.past.length > 0;
  }

  /** @param {Row[]} rows the last moments of a recording, or none for the live hand */
  showPast(rows) {
    const did = this.showsPast;
    this.#overlay.past = this.filming ? [] : rows;
    if (did || this.showsPast) this.#repaint();
    if (did !== this.showsPast) redraw();
  }

  /** @param {Mounting} mounting */
  #useMounting(mounting) {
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

  /** @param {PointerEvent} event */
  async #draw(event) {
    if (!event.isPrimary || event.button) return;
    if (this.filming) return this.picks.tell(coloursAt(event, this.video, this.mounting.rotate));
    if (!this.source) this.#switchTo("pointer", () => {});
    this.#overlay.clear();
    this.drawing.tell();
    this.strokes.tell(await this.#pointer.send(event));
  }

  /**
   * @param {Stage["source"]} source
   * @param {() => void} release
   */
  #switchTo(source, release) {
    [this.source, this.#release, this.#seenAt, this.#sawSeveralAt] = [source, release, -Infinity, -Infinity];
    this.#switches += 1;
    this.#fitPicture();
    this.switched.tell();
    redraw();
  }

  /** @param {Result} result */
  #show(result) {
    const [[t], hands] = [result.sample, frameOf(result).filter(isSeen).length];
    this.#overlay.add(result);
    this.#repaint();
    if (hands) this.#seenAt = t;
    if (hands > 1) this.#sawSeveralAt = t;
    const seesHand = this.filming && t - this.#seenAt < NO_HAND_AFTER_S;
    const following = t - this.#sawSeveralAt < NO_HAND_AFTER_S ? "Following every hand." : "Following your hand.";
    const sight = seesHand
      ? following
      : `No hand in ${this.mounting.zone ? "the zone" : "view"}. Raise one, palm forwards.`;
    this.say({ trouble: "", tracking: this.filming ? result.advice || sight : "", seesHand });
  }

  #repaint = painter(() => {
    const fading = this.#overlay.draw();
    this.meter.painted();
    if (fading && this.source === "pointer") this.#repaint();
  });
}

export const stage = new Stage();
