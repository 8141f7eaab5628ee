// The server sends the owner's proof, which keys need, in the fragment of the first address. Unlike a cookie, what
// is in localStorage never reaches a server on another port.

const given = new URLSearchParams(location.hash.slice(1)).get("proof");
if (given) {
  localStorage.setItem("proof", given);
  history.replaceState(null, "", location.pathname + location.search);
}

export const proof = () => localStorage.getItem("proof") ?? "";
