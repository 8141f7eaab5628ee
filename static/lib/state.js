// Every page is one function of the server's state. It asks for what it shows while it is drawn, and is drawn again
// when an answer comes, when the user does something, and when their data has changed.

import { api, Refusal } from "./api.js";

const SLOW_AFTER_MS = 500; // so that the server reopens the cameras' spotters first

/** One GET of the API. It keeps the last answer's value until the next one comes. */
class Question {
  busy = true;
  /** @type {Error | undefined} */
  problem;
  outdate = new AbortController();

  /**
   * @param {string} path
   * @param {boolean} slow
   * @param {any} value
   */
  constructor(path, slow, value) {
    this.slow = slow;
    this.value = value;
    this.answered = this.#fetch(path);
  }

  /** @param {string} path */
  async #fetch(path) {
    const { signal } = this.outdate;
    if (this.slow) await new Promise((resolve) => setTimeout(resolve, SLOW_AFTER_MS));
    try {
      this.value = await api("GET", path, undefined, signal);
    } catch (error) {
      this.problem = /** @type {Error} */ (error);
    }
    this.busy = false;
    if (!signal.aborted) redraw();
  }
}

/** @type {Map<string, Question>} */
const questions = new Map();
/** @type {Set<string>} */
const asked = new Set();
let view = () => {};
let due = false;

/**
 * What the API has at a path. Call it while drawing; a question that is no longer asked is given up.
 * @param {string} path
 * @param {boolean} slow whether it takes seconds, so that no control should wait for it
 */
export function ask(path, slow = false) {
  let question = questions.get(path);
  if (!question || question.outdate.signal.aborted) question = new Question(path, slow, question?.value);
  questions.set(path, question);
  asked.add(path);
  return question;
}

/** Why the server won't say something. What has just been deleted, or a server that is gone, shows elsewhere. */
export function refusal() {
  const problems = [...questions.values()].map(({ slow, problem }) => !slow && problem);
  return problems.find((problem) => problem instanceof Refusal && problem.status !== 404) || undefined;
}

/** @param {() => void} drawAll */
export function drawWith(drawAll) {
  view = drawAll;
  for (const type of ["click", "input", "change", "submit"]) addEventListener(type, redraw);
  redraw();
}

/** In a microtask, since a hidden page gets no repaints. */
export function redraw() {
  if (!due) queueMicrotask(() => due && draw());
  due = true;
}

function draw() {
  due = false;
  asked.clear();
  view();
  for (const [path, question] of questions) {
    if (asked.has(path)) continue;
    question.outdate.abort();
    questions.delete(path);
  }
}

/** Resolves once the page shows all the answers that come quickly. */
export async function drawn() {
  for (;;) {
    draw();
    const open = [...questions.values()].filter(({ busy, slow }) => busy && !slow);
    if (!open.length) return;
    await Promise.all(open.map(({ answered }) => answered));
  }
}

/**
 * Asks again: for everything, or for the paths that end so.
 * @param {string[]} endings
 */
export function refresh(...endings) {
  for (const [path, question] of questions) {
    if (!endings.length || endings.some((ending) => path.endsWith(ending))) question.outdate.abort();
  }
  return drawn();
}
