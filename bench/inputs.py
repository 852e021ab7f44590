"""Edit scripts of several kinds of art, each at any size. Every one has the layer `art`, on a 1920 x 1080 canvas."""

import base64
import math
import pathlib
import random
import re
from collections.abc import Callable
from typing import Any

import scene

Edit = dict[str, Any]
ON = {"layer": "art", "frame": 0}
START: list[Edit] = [
    {"op": "setCanvas", "width": 1920, "height": 1080, "background": "#ffffff"},
    {"op": "setTiming", "fps": 24, "frames": 24},
    {"op": "addLayer", "id": "art"},
    {"op": "addBrush", "id": "pen", "size": 5},
]
RIG: list[Edit] = [
    {"op": "addBone", "id": "upper", "head": [500, 540], "tip": [960, 540]},
    {"op": "addBone", "id": "lower", "parent": "upper", "head": [960, 540], "tip": [1400, 540]},
    {"op": "autoBind", "layer": "art", "frame": 0},
    *({"op": "keyPose", "frame": frame, "bones": {"lower": {"rotate": 2 * frame}}} for frame in (0, 23)),
]


def textured(script: list[Edit]) -> list[Edit]:
    """With grain and a speckled image tip on every brush."""
    rng, side = random.Random(0), 64
    places = [(x + 0.5 - side / 2, y + 0.5 - side / 2) for y in range(side) for x in range(side)]
    texels = bytes(round(min(max(4 - 8 * math.hypot(*at) / side, 0), 1) * rng.uniform(128, 255)) for at in places)
    image = {"width": side, "height": side, "texels": base64.b64encode(texels).decode()}
    brushes = [{**edit, "tip": "tip", "grain": 0.6} if edit["op"] == "addBrush" else edit for edit in script]
    return [{"op": "addTexture", "id": "tip", "image": image}, *brushes]


def figures(seed: int, times: int) -> list[Edit]:
    script = scene.build("hero" if times == 1 else "crowd", seed)
    key = {"addLayer": "id", "addStroke": "layer"}
    return [
        {**edit, key[edit["op"]]: "art"} if edit.get(key.get(edit["op"], "")) == "figure0" else edit for edit in script
    ]


def squiggle(rng: random.Random, length: int = 30, **fields: Any) -> Edit:
    at, heading, points = complex(rng.uniform(400, 1500), rng.uniform(200, 900)), rng.uniform(0, math.tau), []
    for step in range(length):
        heading += rng.uniform(-0.2, 0.25)
        at += 6 * complex(math.cos(heading), math.sin(heading))
        points.append([round(at.real, 2), round(at.imag, 2), round(0.4 + 0.6 * math.sin(math.pi * step / length), 3)])
    return {
        "op": "addStroke",
        **ON,
        "brush": "pen",
        "color": f"#{rng.randrange(1 << 24):06x}",
        "points": points,
        **fields,
    }


def broad(seed: int, times: int) -> list[Edit]:
    rng, brush = random.Random(seed), {"op": "addBrush", "id": "pen", "size": 300, "flow": 0.3}
    return textured([*START, brush, *(squiggle(rng, 80) for _ in range(20 * times)), *RIG])


def fills(seed: int, times: int) -> list[Edit]:
    rng = random.Random(seed)
    lines = [squiggle(rng, 60) for _ in range(200 * times)]
    shapes = [
        {"op": "addFill", **ON, "color": own["color"], "contours": [[at[:2] for at in own["points"]]]} for own in lines
    ]
    return [*START, *shapes, *RIG]


def layers(seed: int, times: int) -> list[Edit]:
    rng, script = random.Random(seed), [*START]
    for number in range(10 * times - 1):
        style = {"op": "setLayer", "layer": str(number), "opacity": 0.8, "blend": ["normal", "multiply"][number % 2]}
        script += [{"op": "addLayer", "id": str(number)}, style, *(squiggle(rng, layer=str(number)) for _ in range(30))]
    return [
        *script,
        *(squiggle(rng) for _ in range(30)),
        {"op": "moveLayer", "layer": "art", "to": 10 * times - 1},
        *RIG,
    ]


def drawings(seed: int, times: int) -> list[Edit]:
    rng = random.Random(seed)
    marks = [squiggle(rng, frame=24 + frame if frame else 0) for frame in range(200 * times) for _ in range(15)]
    return [*START, *marks, {"op": "setTiming", "fps": 24, "frames": 24 + 200 * times}, *RIG]


def pen(path: pathlib.Path) -> Callable[[int, int], list[Edit]]:
    """The traces of an InkML file whose channels are x, y and force, as Windows Ink writes them."""
    traces = []
    for text in re.findall(r"<(?:inkml:)?trace [^>]*>([^<]*)", path.read_text()):
        values, steps, orders, points = [0.0] * 3, [0.0] * 3, ["!"] * 3, []
        for point in text.split(","):
            for axis, (order, number) in enumerate(re.findall(r"([!'\"]?)\s*(-?\d+)", point)[:3]):
                orders[axis] = order or orders[axis]
                steps[axis] = float(number) + {"!": -values[axis], "'": 0, '"': steps[axis]}[orders[axis]]
                values[axis] += steps[axis]
            points.append(list(values))
        traces.append(points)
    most = [max(abs(point[axis]) for trace in traces for point in trace) for axis in range(3)]

    def build(seed: int, times: int) -> list[Edit]:
        rng, script = random.Random(seed), [*START]
        for _ in range(10 * times):
            left, top = rng.uniform(200, 1100), rng.uniform(100, 600)
            for trace in traces:
                points = [[left + 600 * x / most[0], top + 400 * y / most[1], abs(f) / most[2]] for x, y, f in trace]
                script.append({"op": "addStroke", **ON, "brush": "pen", "color": "#202020", "points": points})
        return [*script, *RIG]

    return build


def copies(times: int) -> list[Edit]:
    """For an imported figure. Every copy lies across the joint, so that each adds as much to every job."""
    script = [*START[:2], {"op": "moveMarks", **ON, "translate": [400, 0]}]
    script += [{"op": "copyMarks", "layer": "art", "frame": 1, "fromLayer": "art", "fromFrame": 0}]
    for _ in range(times - 1):
        script.append({"op": "moveMarks", **ON, "translate": [23, 0]})
        script.append({"op": "copyMarks", **ON, "fromLayer": "art", "fromFrame": 1})
    return [*script, {"op": "removeDrawing", "layer": "art", "frame": 1}, *RIG]


KINDS: dict[str, Callable[[int, int], list[Edit]]] = {
    "figures": figures,
    "textured": lambda seed, times: textured(figures(seed, times)),
    "broad": broad,
    "fills": fills,
    "layers": layers,
    "drawings": drawings,
}
