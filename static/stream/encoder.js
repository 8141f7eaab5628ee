import { drawUpright, turnedSize } from "./mounting.js";

/** @import { Frame } from "./outbox.js" */

const SHORT_SIDE = 480; // pixels
const SHORT_SIDE_IN_DETAIL = 720;
const LONGEST_SIDE = 1920;
const JPEG_QUALITY = 0.8;

/**
 * Returns the size at which a picture is sent. It keeps its shape, and is never enlarged.
 * @param {number} width
 * @param {number} height
 * @param {boolean} inDetail
 */
export function sizeToSend(width, height, inDetail) {
  const shortSide = inDetail ? SHORT_SIDE_IN_DETAIL : SHORT_SIDE;
  const scale = Math.min(1, shortSide / Math.min(width, height), LONGEST_SIDE / Math.max(width, height));
  return { width: Math.round(width * scale), height: Math.round(height * scale) };
}

/** Turns frames into upright JPEGs that are no larger than the tracker needs. */
export class FrameEncoder {
  /** The degrees by which the frames must be turned, clockwise. */
  rotate = 0;
  /** Whether the server has asked for larger pictures, because the hand is far away or may be. */
  wantsDetail = false;

  #canvas = new OffscreenCanvas(1, 1);

  /**
   * Returns a frame as a JPEG, and closes its picture. A frame that the page waits for is a file's, where lag doesn't
   * matter, so it is always sent in detail.
   * @param {Frame} frame
   */
  async encode({ picture, mirrored, id }) {
    const [width, height] =
      "displayWidth" in picture
        ? turnedSize(picture.displayWidth, picture.displayHeight, this.rotate)
        : turnedSize(picture.width, picture.height, this.rotate);
    const size = sizeToSend(width, height, this.wantsDetail || Boolean(id));
    const canvas = this.#canvas;
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    const ctx = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
    if (ctx) drawUpright(ctx, picture, this.rotate, Boolean(mirrored));
    picture.close();
    const jpeg = await canvas.convertToBlob({ type: "image/jpeg", quality: JPEG_QUALITY });
    return jpeg.arrayBuffer();
  }
}
