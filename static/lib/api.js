import { proof } from "./proof.js";

/**
 * Calls the API, and throws what the server says is wrong.
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body] sent as it is if it is a file, and otherwise as JSON
 * @param {AbortSignal} [signal] gives it up, so that the server can too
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
  const answer = await (response.headers.get("Content-Type") === "application/json"
    ? response.json()
    : response.blob());
  if (response.ok) return answer;
  const cause = answer.error ?? response.statusText;
  throw new Error(body instanceof File ? `The file ${body.name} can't be used: ${cause}` : cause, {
    cause: response.status,
  });
}
