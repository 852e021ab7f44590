"""A plain numpy reading of a scene.py script: FK, linear-blend skinning and dab placement.

It feeds the peers, and gives posed points to hold the product's against.
"""
import json
from collections.abc import Iterator
from typing import Any

import numpy as np

Array = Any  # a numpy array

MIN_GAP = 0.5  # px between dabs, however small the brush


def rotation_about(pivot: Array, degrees: float) -> Array:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    matrix[:2, 2] = pivot - matrix[:2, :2] @ pivot
    return matrix


class Scene:
    def __init__(self, path: str) -> None:
        with open(path, encoding="utf-8") as file:
            script = json.load(file)

        def edits(op: str) -> list[Any]:
            return [edit for edit in script if edit["op"] == op]

        self.width, self.height = (edits("setCanvas")[0][side] for side in ("width", "height"))
        self.brushes = {brush["id"]: brush for brush in edits("addBrush")}
        self.bones, self.strokes, self.keys = edits("addBone"), edits("addStroke"), edits("keyPose")

    def angle(self, bone: str, frame: int) -> float:
        angles = [key["bones"][bone]["rotate"] for key in self.keys]
        return float(np.interp(frame, [key["frame"] for key in self.keys], angles))

    def skinning_matrices(self, frame: int) -> dict[str, Array]:
        """Bone id -> the 3x3 matrix from bind pose to this frame's pose."""
        matrices: dict[str, Array] = {}
        for bone in self.bones:
            parent = matrices.get(bone.get("parent"), np.eye(3))
            matrices[bone["id"]] = parent @ rotation_about(np.array(bone["head"], float), self.angle(bone["id"], frame))
        return matrices

    def posed_points(self, frame: int) -> list[Array]:
        """One (n, 2) array for each stroke."""
        matrices = self.skinning_matrices(frame)
        posed = []
        for stroke in self.strokes:
            rest = np.array(stroke["points"])
            rest[:, 2] = 1
            posed.append(sum(np.array(weights)[:, None] * (rest @ matrices[bone].T)[:, :2]
                             for bone, weights in stroke["weights"].items()))
        return posed

    def dabs(self, frame: int) -> Iterator[tuple[Any, tuple[int, ...], Array]]:
        """For each stroke: (brush, rgb, an (n, 3) array of x, y, radius), walked along the rest path."""
        rng = np.random.default_rng(0)
        for stroke, posed in zip(self.strokes, self.posed_points(frame)):
            brush, rest = self.brushes[stroke["brush"]], np.array(stroke["points"])
            gaps = np.maximum(brush["spacing"] * brush["size"] * (rest[1:, 2] + rest[:-1, 2]) / 2, MIN_GAP)
            dabs_so_far = np.r_[0, np.cumsum(np.hypot(*np.diff(rest[:, :2], axis=0).T) / gaps)]
            at = np.arange(0, dabs_so_far[-1])
            radius = brush["size"] / 2 * np.interp(at, dabs_so_far, rest[:, 2])
            radius *= 1 - brush.get("sizeJitter", 0) * rng.random(len(at))
            reach = brush.get("scatter", 0) * brush["size"]
            x, y = (np.interp(at, dabs_so_far, axis) + reach * (rng.random(len(at)) - 0.5) for axis in posed.T)
            yield brush, tuple(bytes.fromhex(stroke["color"][1:])), np.c_[x, y, radius]
