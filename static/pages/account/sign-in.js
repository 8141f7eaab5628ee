// The last user's open PDF and running camera aren't the next one's.

sessionStorage.clear();
