/**
 * The gestures that must come before its own.
 * @param {Binding} binding
 */
export const earlierOf = ({ action }) => /** @type {string[]} */ (action.after);
