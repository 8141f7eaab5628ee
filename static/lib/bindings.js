/**
 * Returns the gestures that must be made before the binding's own gesture, in order.
 * @param {Binding} binding
 */
export const earlierOf = ({ action }) => /** @type {string[]} */ (action.after);
