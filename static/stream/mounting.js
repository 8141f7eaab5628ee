// How a camera is mounted: by how much its picture must be turned, and where in it hands count.

import { recall, remember } from "../lib/storage.js";

/** @typedef {[left: number, top: number, right: number, bottom: number]} Zone Shares of the picture, as it is shown. */
/** @typedef {{ rotate: number, zone: Zone | null }} Mounting */

/** @type {Mounting} */
export const UPRIGHT = { rotate: 0, zone: null };

/**
 * Returns the name under which the chosen camera's mounting is stored. Some browsers give a camera another id at each
 * visit, so it goes by its label unless another camera has that too.
 * @param {{ chosen: string, all: MediaDeviceInfo[] }} cameras
 */
function keyOf({ chosen, all }) {
  const label = all.find(({ deviceId }) => deviceId === chosen)?.label ?? "";
  const isLabelShared = all.filter((camera) => camera.label === label).length > 1;
  return `mounting of ${isLabelShared ? chosen : label}`;
}

/**
 * Returns the mounting that this browser remembers for the chosen camera.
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
 * @param {OffscreenCanvasRenderingContext2D} ctx
 * @param {CanvasImageSource} picture
 * @param {number} rotate degrees clockwise
 * @param {boolean} flip whether to swap left and right, after turning
 */
export function drawUpright(ctx, picture, rotate, flip) {
  const { width, height } = ctx.canvas;
  ctx.setTransform(flip ? -width : width, 0, 0, height, width / 2, height / 2);
  ctx.rotate((rotate * Math.PI) / 180);
  ctx.drawImage(picture, -0.5, -0.5, 1, 1);
}

/**
 * Returns a picture's width and height once it is turned by `rotate` degrees.
 * @param {number} width
 * @param {number} height
 * @param {number} rotate
 */
export const turnedSize = (width, height, rotate) => (rotate % 180 ? [height, width] : [width, height]);

/**
 * Returns the zone that has two places as opposite corners.
 * @param {number[]} corner
 * @param {number[]} opposite
 * @returns {Zone}
 */
export function zoneBetween([x0, y0], [x1, y1]) {
  return [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];
}

/**
 * Has the style sheets show a video upright.
 * @param {HTMLVideoElement} video
 * @param {number} rotate
 */
export function turnVideo(video, rotate) {
  video.dataset.rotate = String(rotate);
  video.style.setProperty("--rotate", `${rotate}deg`);
}
