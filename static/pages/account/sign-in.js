// Forgets the last user's open PDF and running camera, so that they don't become the next user's.

sessionStorage.clear();
