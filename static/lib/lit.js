export { Directive, directive } from "../vendor/lit-html/directive.js";
export { cache } from "../vendor/lit-html/directives/cache.js";
export { keyed } from "../vendor/lit-html/directives/keyed.js";
export { repeat } from "../vendor/lit-html/directives/repeat.js";
export { html, noChange, nothing, render, svg } from "../vendor/lit-html/lit-html.js";
