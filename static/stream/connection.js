import { Signal } from "../lib/events.js";

const ANSWER_WITHIN_MS = 10_000;
const ASK_AGAIN_MS = 3000; // after a full server has turned us away

/**
 * "down" is a server that can't be reached, and "blocked" one that answers HTTP but not the WebSocket. "refused" is a
 * browser that is signed out, and "full" a server without room for another stream. Only "refused" isn't tried again.
 * @typedef {"up" | "down" | "blocked" | "refused" | "full"} ConnectionState
 */

/** The worker's socket. It tells the page the connection's state, and passes on whatever the server announces. */
export class Connection {
  /** The socket has connected, for the first time or again. */
  connected = new Signal();
  /** The socket has failed, or the server has closed it. */
  lost = new Signal();

  #socket;
  #toPage;
  /** Whether the server answered HTTP when the socket last failed to connect. */
  #answeredHttp = false;
  /** Whether it has done so twice running, so that it isn't merely a server that is starting. */
  #isBlocked = false;

  /**
   * @param {any} socket a Socket.IO client
   * @param {(message: object) => void} toPage
   */
  constructor(socket, toPage) {
    this.#socket = socket;
    this.#toPage = toPage;
    socket.on("connect", () => this.#onConnect());
    for (const event of ["disconnect", "connect_error"]) {
      socket.on(event, (/** @type {unknown} */ cause) => this.#onFailure(event, cause));
    }
    socket.onAny((/** @type {string} */ event, /** @type {unknown} */ data) => toPage({ type: "news", event, data }));
  }

  /** @returns {boolean} */
  get isUp() {
    return this.#socket.connected;
  }

  /**
   * Sends an event to the server.
   * @param {string} event
   * @param {unknown} data
   * @returns {Promise<any>} the answer, which is `{ offline: true }` if none comes in time
   */
  request(event, data) {
    return this.#socket
      .timeout(ANSWER_WITHIN_MS)
      .emitWithAck(event, data)
      .catch(() => ({ offline: true }));
  }

  /**
   * Leaves a full server, and comes back later on a new connection, which may reach a process that has room.
   * @param {string} reason what the server has said
   */
  waitForRoom(reason) {
    this.#socket.disconnect();
    this.#toPage({ type: "connection", state: "full", reason });
    setTimeout(() => this.#socket.connect(), ASK_AGAIN_MS);
  }

  #onConnect() {
    this.#isBlocked = false;
    this.#answeredHttp = false;
    this.#toPage({ type: "connection", state: "up" });
    this.connected.emit();
  }

  /**
   * @param {string} event "disconnect" or "connect_error"
   * @param {any} cause the reason for the first, or the error of the second
   */
  #onFailure(event, cause) {
    if (cause?.data?.full) return this.waitForRoom(cause.message);
    if (cause === "io client disconnect") return; // waitForRoom has done that
    this.#toPage({ type: "connection", state: this.#stateAfterFailure() });
    if (event === "connect_error" && this.#socket.active) this.#findOutIfBlocked();
    this.lost.emit();
  }

  /** @returns {ConnectionState} */
  #stateAfterFailure() {
    if (!this.#socket.active) return "refused"; // Socket.IO won't try again
    return this.#isBlocked ? "blocked" : "down";
  }

  async #findOutIfBlocked() {
    const response = await fetch("/health").catch(() => undefined);
    const answersHttp = Boolean(response?.ok);
    this.#isBlocked = this.#answeredHttp && answersHttp;
    this.#answeredHttp = answersHttp;
  }
}
