/** The system's choice of a dark theme. Canvases have no style sheet, so they must be repainted when it changes. */
export const darkTheme = matchMedia("(prefers-color-scheme: dark)");
