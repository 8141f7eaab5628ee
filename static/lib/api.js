import { proof } from "./proof.js";

/** An error that the server has answered with, in its own words. */
export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status
   * @param {string} [field] the name of the form's field that is at fault
   */
  constructor(message, status, field) {
    super(message);
    this.status = status;
    this.field = field;
  }
}

/**
 * Calls the API, and throws if it is refused or can't be reached.
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body] sent as it is if it is a file, and otherwise as JSON
 * @param {AbortSignal} [signal] aborts the request, so that the server can stop working on it
 * @returns {Promise<any>} what the answer's JSON holds, or a Blob if it isn't JSON
 */
export async function api(method, path, body, signal) {
  const headers = {
    "Content-Type": body instanceof Blob ? "application/octet-stream" : "application/json",
    "X-CSRFToken": document.querySelector("meta[name=csrf-token]")?.getAttribute("content") ?? "",
    "X-Handspot-Token": proof(),
  };
  const content = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(`/api${path}`, { method, headers, body: content, signal }).catch(() => {
    throw new Error("The server can't be reached. Is handspot still running?");
  });
  const isJson = response.headers.get("Content-Type") === "application/json";
  const answer = isJson ? await response.json() : await response.blob();
  if (response.ok) return answer;
  const [fieldPath, cause] = answer.field ?? [undefined, answer.error ?? response.statusText];
  if (body instanceof File) {
    throw new ApiError(`The file ${body.name} can't be used: ${answer.error ?? cause}`, response.status);
  }
  throw new ApiError(cause, response.status, fieldPath?.split(".").at(-1));
}
