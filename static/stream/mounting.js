// How a camera is mounted: by how much its picture must be turned, and where in it hands count.

import { recall, remember } from "../lib/memory.js";

/** @typedef {[left: number, top: number, right: number, bottom: number]} Zone Shares of the picture, as it is shown. */
/** @typedef {{ rotate: number, zone: Zone | null }} Mounting */

/** @type {Mounting} */
export const UPRIGHT = { rotate: 0, zone: null };

/**
 * Some browsers give a camera another id at each visit, so it goes by its label unless another has that too.
 * @param {{ chosen: string, all: MediaDeviceInfo[] }} cameras
 */
function keyOf({ chosen, all }) {
  const label = all.find(({ deviceId }) => deviceId === chosen)?.label ?? "";
  return `mounting of ${all.filter((camera) => camera.label === label).length > 1 ? chosen : label}`;
}

/**
 * @param {Parameters<typeof keyOf>[0]} cameras
 * @returns {Mounting}
 */
export const mountingOf = (cameras) => recall(keyOf(cameras)) ?? UPRIGHT;

/**
 * @param {Parameters<typeof keyOf>[0]} cameras
 * @param {Mounting} mounting
 */
export const rememberMounting = (cameras, mounting) => remember(keyOf(cameras), mounting);

/**
 * Draws a camera's picture over a whole canvas, upright.
 * @param {OffscreenCanvasRenderingContext2D} pen
 * @param {CanvasImageSource} picture
 * @param {number} rotate degrees clockwise
 * @param {boolean} flip left for right, after that
 */
export function drawUpright(pen, picture, rotate, flip) {
  const { width, height } = pen.canvas;
  pen.setTransform(flip ? -width : width, 0, 0, height, width / 2, height / 2);
  pen.rotate((rotate * Math.PI) / 180);
  pen.drawImage(picture, -0.5, -0.5, 1, 1);
}

/**
 * A picture's width and height once it is turned.
 * @param {number} width
 * @param {number} height
 * @param {number} rotate
 */
export const turned = (width, height, rotate) => (rotate % 180 ? [height, width] : [width, height]);

/**
 * Has the style sheets show it upright.
 * @param {HTMLVideoElement} video
 * @param {number} rotate
 */
export function turnVideo(video, rotate) {
  video.dataset.rotate = String(rotate);
  video.style.setProperty("--rotate", `${rotate}deg`);
}
