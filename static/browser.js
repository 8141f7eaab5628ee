// Tells a browser that is too old so. It is no module, and uses nothing that such a browser couldn't read.

if (!CSS.supports("color", "light-dark(red, red)") || !("requestVideoFrameCallback" in HTMLVideoElement.prototype)) {
  for (const notice of document.querySelectorAll("#old-browser")) notice.removeAttribute("hidden");
}
