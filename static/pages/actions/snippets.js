// What a new token is shown with: the shortest page and program that listen.

import { onClick } from "../../lib/controls.js";
import { html } from "../../lib/lit.js";

/** @param {string} path */
const snippets = (path) => ({
  JavaScript: `const events = new EventSource("${location.origin}${path}");
events.addEventListener("gesture", ({ data }) => {
  document.documentElement.append(JSON.parse(data).gesture, " ");
});
events.addEventListener("revoked", () => events.close());`,
  Python: `import http.client, json
server = http.client.${location.protocol === "https:" ? "HTTPS" : "HTTP"}Connection("${location.host}")
server.request("GET", "${path}")
for line in server.getresponse():
    if line.startswith(b"data:"): print(json.loads(line[5:]), flush=True)`,
});

let copied = ""; // the text that was last put on the clipboard

/**
 * @param {string} title
 * @param {string} text
 */
function copyable(title, text) {
  const copy = async () => {
    await navigator.clipboard.writeText(text);
    copied = text;
  };
  return html`<div class="snippet" role="group" aria-label=${title}>
    <div class="row small">
      <strong class="grow">${title}</strong>
      <button ?hidden=${!navigator.clipboard} @click=${onClick(copy)}>${copied === text ? "Copied" : "Copy"}</button>
    </div>
    <pre><code>${text}</code></pre>
  </div>`;
}

/**
 * Returns a token that has just been made, and the snippets that use it, each with a button to copy it.
 * @param {string} token
 */
export function freshToken(token) {
  const examples = Object.entries(snippets(`/events?token=${token}`));
  return html`<div class="stack fresh">
    <p class="quiet">Copy what you need now; the token isn't shown again.
      Add <code>&hands=1</code> to the address for the hands, and <code>&releases=1</code> to hear when a pose is let go.</p>
    ${[["Token", token], ...examples].map(([title, text]) => copyable(title, text))}
  </div>`;
}
