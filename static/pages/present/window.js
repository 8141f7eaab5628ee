// The presenter's window calls out to the page that opened it, which draws it and its timer. See presenter.js.

const noOpenerNotice = document.querySelector("#lonely");

function callOut() {
  if (opener && !opener.closed) opener.postMessage("presenter", location.origin);
  else if (noOpenerNotice) document.querySelector("main")?.replaceChildren(noOpenerNotice);
}

callOut();
setInterval(callOut, 250);
