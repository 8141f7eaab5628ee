// The owner's proof is a secret that a page must show before its gestures may press keys. The server puts it in the
// fragment of the first address. It is kept in localStorage, which unlike a cookie never reaches a server on another
// port.

const given = new URLSearchParams(location.hash.slice(1)).get("proof");
if (given) {
  localStorage.setItem("proof", given);
  history.replaceState(null, "", location.pathname + location.search);
}

export const proof = () => localStorage.getItem("proof") ?? "";
