// Shows a notice in a browser that is too old. This is no module, and uses no syntax that such a browser lacks.

if (!CSS.supports("color", "light-dark(red, red)") || !("requestVideoFrameCallback" in HTMLVideoElement.prototype)) {
  for (const notice of document.querySelectorAll("#old-browser")) notice.removeAttribute("hidden");
}
