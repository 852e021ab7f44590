#!/usr/bin/env python3
"""Writes a rigged, animated benchmark scene as an edit script (see docs/scripting.md).

    scene.py hero > hero.json          one character, 2,000 strokes, 1920x1080
    scene.py crowd --seed 7 > c.json   ten characters, 20,000 strokes, 3840x2160

The seed changes every stroke and pose, so an untuned input is one flag away.
"""
import argparse
import itertools
import json
import math
import random
import sys
from collections.abc import Iterator
from typing import Any

Edit = dict[str, Any]

FRAMES = 24
# name: (characters, strokes per character, width, height)
SIZES = {"sketch": (1, 200, 1920, 1080), "hero": (1, 2000, 1920, 1080), "crowd": (10, 2000, 3840, 2160)}
BRUSHES: dict[str, Edit] = {
    "ink": {"size": 4, "spacing": 0.15, "hardness": 0.9, "flow": 1.0},
    "pencil": {"size": 8, "spacing": 0.15, "hardness": 0.5, "flow": 0.35, "scatter": 0.3, "sizeJitter": 0.3},
    "paint": {"size": 40, "spacing": 0.1, "hardness": 0.3, "flow": 0.2},
}
BRUSH_SHARES = {"ink": 0.55, "pencil": 0.35, "paint": 0.10}
# name: (parent of the first bone, half width, joints), for a figure 1,000 px tall centred on its hips
CHAINS = {
    "spine": (None, 95, [(0, 0), (0, -110), (0, -220), (0, -300), (0, -450)]),
    "arm.l": ("spine.1", 38, [(70, -220), (220, -200), (370, -170), (450, -160)]),
    "arm.r": ("spine.1", 38, [(-70, -220), (-220, -200), (-370, -170), (-450, -160)]),
    "leg.l": ("spine.0", 48, [(50, 10), (110, 230), (130, 430), (200, 460)]),
    "leg.r": ("spine.0", 48, [(-50, 10), (-110, 230), (-130, 430), (-200, 460)]),
    "tail": ("spine.0", 24, [(0, 30), (90, 60), (180, 70), (270, 60), (350, 30), (420, -20)]),
}


def chain_bones(prefix: str, name: str, centre: tuple[float, float]) -> Iterator[Edit]:
    parent, _, joints = CHAINS[name]
    placed = [[centre[0] + x, centre[1] + y] for x, y in joints]
    for index, (head, tip) in enumerate(itertools.pairwise(placed)):
        bone = {"op": "addBone", "id": f"{prefix}{name}.{index}", "head": head, "tip": tip}
        if index or parent:
            bone["parent"] = f"{prefix}{name}.{index - 1}" if index else f"{prefix}{parent}"
        yield bone


def influences(along: float, count: int) -> dict[int, float]:
    """Bone index -> weight at a position measured in bones, blending across each joint."""
    joint = min(max(round(along), 1), count - 1)
    share = min(max((along - joint) / 0.6 + 0.5, 0.0), 1.0)
    share = round(share * share * (3 - 2 * share), 4)
    return {joint - 1: round(1 - share, 4), joint: share}


def stroke_along(rng: random.Random, bones: list[Edit], half_width: float) -> tuple[list[list[float]], Edit]:
    """A wavy, pressure-tapered stroke that runs along a chain of bones."""
    span = rng.uniform(0.4, 1.6)
    start = rng.uniform(0, len(bones) - span)
    side, drift, phase = rng.uniform(-1, 1), rng.uniform(-0.4, 0.4), rng.uniform(0, math.tau)
    count = round(span * 32)
    points, shares = [], []
    for step in range(count):
        t = step / (count - 1)
        along = start + span * t
        index = min(int(along), len(bones) - 1)
        (x0, y0), (x1, y1) = bones[index]["head"], bones[index]["tip"]
        heading = math.atan2(y1 - y0, x1 - x0)
        offset = half_width * (side + drift * t) + 3 * math.sin(phase + 7 * t)
        x = x0 + (x1 - x0) * (along - index) - offset * math.sin(heading)
        y = y0 + (y1 - y0) * (along - index) + offset * math.cos(heading)
        points.append([round(x, 2), round(y, 2), round(0.45 + 0.55 * math.sin(math.pi * t), 3)])
        shares.append(influences(along, len(bones)))
    used = sorted({index for share in shares for index, weight in share.items() if weight})
    return points, {bones[index]["id"]: [share.get(index, 0) for share in shares] for index in used}


def parts(script: list[Edit], rng: random.Random) -> Iterator[Edit]:
    """A depth for every bone, and on every joint a corrective that pushes the strokes there, whichever way it bends."""
    bones = [edit for edit in script if edit["op"] == "addBone"]
    for bone, depth in zip(bones, rng.sample(range(len(bones)), len(bones))):
        name, (x, y) = bone["id"], bone["head"]
        yield {"op": "setDepth", "bone": name, "depth": depth}
        if "parent" in bone:
            yield {"op": "addDriver", "id": name, "bone": name}
            for angle in (-35, 35):
                stop, layer = f"{name} {angle}", "figure" + name[1:name.index(".")]
                path = [[x, y, 1], [x + 8, y + 8, 1]]
                push = {"op": "repair", "mode": "push", "path": path, "radius": 70, "strength": 1}
                yield {"op": "addStop", "id": stop, "driver": name, "at": angle}
                yield {"op": "drawInto", "layer": layer, "frame": 0, "into": {"stop": stop}, "edits": [push]}


def build(size: str, seed: int, with_parts: bool = False) -> list[Edit]:
    characters, strokes, width, height = SIZES[size]
    rng = random.Random(seed)
    columns = min(characters, 5)
    rows = characters // columns
    script: list[Edit] = [{"op": "setCanvas", "width": width, "height": height, "background": "#ffffff"},
              {"op": "setTiming", "fps": 24, "frames": FRAMES}]
    script += [{"op": "addBrush", "id": name, **brush} for name, brush in BRUSHES.items()]
    bone_ids = []
    for character in range(characters):
        row, column = divmod(character, columns)
        centre = (width * (column + 0.7) / (columns + 0.4), height * (row + 0.5) / rows)
        layer = f"figure{character}"
        chains = {name: list(chain_bones(f"c{character}.", name, centre)) for name in CHAINS}
        bones = [bone for chain in chains.values() for bone in chain]
        bone_ids += [bone["id"] for bone in bones]
        script += [{"op": "addLayer", "id": layer}, *bones]
        brushes = rng.choices(list(BRUSH_SHARES), list(BRUSH_SHARES.values()), k=strokes)
        for number, brush in enumerate(sorted(brushes, key=list(BRUSHES).index, reverse=True)):
            name = rng.choice(list(CHAINS))
            points, weights = stroke_along(rng, chains[name], CHAINS[name][1])
            script.append({"op": "addStroke", "id": f"{layer}.{number}", "layer": layer, "frame": 0,
                           "brush": brush, "color": f"#{rng.randrange(1 << 24):06x}",
                           "points": points, "weights": weights})
    if with_parts:
        script += parts(list(script), random.Random(seed))
    for frame in (0, 8, 16, FRAMES - 1):
        pose = {bone: {"rotate": round(rng.uniform(-1, 1) * (8 if "spine" in bone else 35), 2)} for bone in bone_ids}
        script.append({"op": "keyPose", "frame": frame, "ease": "linear", "bones": pose})
    return script


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("size", choices=SIZES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--parts", action="store_true", help="add depths and correctives")
    arguments = parser.parse_args()
    json.dump(build(arguments.size, arguments.seed, arguments.parts), sys.stdout, separators=(",", ":"))
