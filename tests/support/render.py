"""Draws a hand from its landmarks, well enough for the real tracker: spheres along each bone, shaded by their slope."""

import itertools

import cv2
import numpy as np

SKIN = (135, 160, 220)  # blue, green and red
LIGHT = np.array([-0.3, -0.45, -0.84])

# In palm lengths. The last two joints aren't landmarks: they are the wrist's narrowest part and the forearm.
RADII = np.array([0.3, 0.22, 0.155, 0.12, 0.1, *[0.15, 0.115, 0.1, 0.088] * 3, 0.135, 0.1, 0.088, 0.078, 0.27, 0.33])
FINGERS = [range(first, first + 4) for first in (1, 5, 9, 13, 17)]
BONES = [
    *(bone for finger in FINGERS for bone in itertools.pairwise([0, *finger])),
    *[(5, 9), (9, 13), (13, 17), (1, 5), (2, 5), (0, 21), (21, 22)],
]


def render(landmarks, palm_px, skin=SKIN):
    """A BGRA picture of landmarks in palm lengths, and where in it they lie, in pixels."""
    forearm = landmarks[0] + np.outer([0.3, 1.1], landmarks[0] - landmarks[[9, 13]].mean(axis=0))
    joints = np.vstack([landmarks, forearm]) * palm_px
    margin = np.ceil(RADII.max() * palm_px) + 3
    joints -= joints.min(axis=0) - margin
    width, height, _ = (joints.max(axis=0) + margin).astype(int)
    depth = depth_buffer(joints, RADII * palm_px, width, height)
    inside = np.isfinite(depth)
    colour = shade(np.where(inside, depth, depth[inside].max()), palm_px)[..., None] * skin
    alpha = 255 * cv2.GaussianBlur(inside.astype(np.float32), (3, 3), 0.6)
    return np.dstack([colour, alpha]).clip(0, 255).astype(np.uint8), joints[:21, :2]


def depth_buffer(joints, radii, width, height):
    depth, spheres = np.full((height, width), np.inf, np.float32), np.column_stack([joints, radii])
    for a, b in BONES:
        count = 2 + int(4 * np.linalg.norm(joints[a] - joints[b]) / min(radii[a], radii[b]))
        for x, y, z, radius in np.linspace(spheres[a], spheres[b], count).tolist():
            box = np.s_[int(y - radius) : int(y + radius) + 2, int(x - radius) : int(x + radius) + 2]
            ys, xs = np.ogrid[box]
            rise = radius**2 - (xs - x) ** 2 - (ys - y) ** 2
            np.minimum(depth[box], z - np.sqrt(np.abs(rise)), out=depth[box], where=rise > 0)
    return depth


def shade(depth, palm_px):
    """Brighter where the surface faces the light, and darker where it lies deeper than its surroundings."""
    dy, dx = np.gradient(cv2.GaussianBlur(depth, (0, 0), 0.012 * palm_px))
    facing = (LIGHT[0] * dx + LIGHT[1] * dy - LIGHT[2]) / np.sqrt(dx**2 + dy**2 + 1)
    crease = (depth - cv2.GaussianBlur(depth, (0, 0), 0.07 * palm_px)) / (0.1 * palm_px)
    return (0.55 + 0.45 * facing.clip(0, 1)) * (1 - 0.3 * crease.clip(0, 1))
