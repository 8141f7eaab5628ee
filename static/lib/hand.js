const BONES = [
  [0, 1, 2, 3, 4],
  [0, 5, 6, 7, 8],
  [9, 10, 11, 12],
  [13, 14, 15, 16],
  [0, 17, 18, 19, 20],
  [5, 9, 13, 17],
];

/**
 * The lines that draw a hand, each as its points' x and y.
 * @param {number[] | null | undefined} landmarks x, y and z of each in turn
 */
export function fingers(landmarks) {
  return landmarks ? BONES.map((bone) => bone.map((point) => landmarks.slice(3 * point, 3 * point + 2))) : [];
}
