"""Draws with pencil and colour into a script of edits: curves through points, outlines, and hatching."""

import math
import random
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import Any

Edit = dict[str, Any]
Line = list[complex]
# A colour, its shadow and its light.
Colors = tuple[str, str, str]
LEAD = "#3a2626"
BRUSHES: list[Edit] = [
    {"op": "addBrush", "id": "pencil", "size": 5.6, "hardness": 0.55, "flow": 0.8, "scatter": 0.13, "grain": 0.7,
     "grainSize": 0.8},
    {"op": "addBrush", "id": "crayon", "size": 9, "hardness": 0.35, "flow": 0.3, "spacing": 0.15, "scatter": 0.1,
     "grain": 1, "grainSize": 0.9,
     "curves": {"size": {"pressure": [[0, 0.7], [1, 1]]}, "flow": {"pressure": [[0, 0], [1, 1]]}}},
]


def curve(text: str, closed: bool = False) -> Line:
    """A Catmull-Rom curve through points written as `x,y`. A `!` after one makes it a corner."""
    nodes = [(complex(*map(float, word.rstrip("!").split(","))), word.endswith("!")) for word in text.split()]
    count, line = len(nodes), []

    def slope(at: int, chord: complex) -> complex:
        if nodes[at % count][1] or not closed and at in (0, count - 1):
            return chord
        along = nodes[(at + 1) % count][0] - nodes[at - 1][0]
        return along / abs(along) * abs(chord)

    for at in range(count if closed else count - 1):
        start, chord = nodes[at][0], nodes[(at + 1) % count][0] - nodes[at][0]
        leave, arrive, steps = slope(at, chord) - chord, slope(at + 1, chord) - chord, math.ceil(abs(chord) / 6)
        line += [start + chord * t + (leave * (1 - t) - arrive * t) * t * (1 - t) for t in shares(steps)]
    return line if closed else [*line, nodes[-1][0]]


def shares(count: int) -> list[float]:
    return [step / count for step in range(count)]


def oval(middle: complex, across: float, down: float) -> Line:
    return [middle + complex(across * math.cos(t * math.tau), down * math.sin(t * math.tau)) for t in shares(24)]


def xy(point: complex) -> list[float]:
    return [round(point.real, 1), round(point.imag, 1)]


def edges(shape: Line) -> Iterator[tuple[complex, complex]]:
    return pairwise([*shape, shape[0]])


def holds(shape: Line, point: complex) -> bool:
    spanning = ((a, b) for a, b in edges(shape) if (a.imag > point.imag) != (b.imag > point.imag))
    return sum((a + (b - a) * (point.imag - a.imag) / (b.imag - a.imag)).real > point.real for a, b in spanning) % 2 > 0


class Sheet:
    """Marks whose ids start with one name. `bend` moves every point."""

    def __init__(self, name: str, bend: Callable[[complex], complex] = complex) -> None:
        self.name, self.bend, self.dice = name, bend, random.Random(name.removesuffix(" turned"))
        self.edits: list[Edit] = []

    def ids(self) -> list[str]:
        return [edit["id"] for edit in self.edits]

    def add(self, op: str, **fields: Any) -> None:
        self.edits.append({"op": op, "id": f"{self.name} {len(self.edits) + 1}", "layer": "Fox", "frame": 0, **fields})

    def fill(self, shape: Line, color: str) -> None:
        self.add("addFill", color=color, contours=[[xy(self.bend(point)) for point in shape]])

    def stroke(self, brush: str, color: str, line: Line, pressures: list[float]) -> None:
        points = [[*xy(self.bend(point)), round(pressure, 2)] for point, pressure in zip(line, pressures)]
        self.add("addStroke", brush=brush, color=color, points=points)

    def line(self, line: Line, weight: float = 1, color: str = LEAD) -> None:
        """It swells and thins as a hand's does, and tapers at both ends."""
        phase, last = self.dice.uniform(0, math.tau), len(line) - 1
        tapers = [min(1, 0.45 + 0.25 * min(at, last - at)) for at in range(last + 1)]
        pressures = [taper * weight * (0.84 + 0.16 * math.sin(phase + at / 4.5)) for at, taper in enumerate(tapers)]
        self.stroke("pencil", color, line, pressures)

    def hatch(self, shape: Line, color: str, light: complex, gap: float = 6.5) -> None:
        """Crayon strokes within a shape, firmest where a step toward the light leaves it."""
        middle, along = sum(shape) / len(shape), complex(0.6, -0.8)
        reach = max(abs(point - middle) for point in shape)

        def shade(point: complex) -> float:
            is_inside = holds(shape, point) and min(abs(point - other) for other in shape) > 4.5
            return sum(not holds(shape, point - light * step / 4) for step in range(1, 5)) / 4 if is_inside else 0

        for row in range(-int(reach / gap), int(reach / gap) + 1):
            start = middle + along * (1j * gap * (row + self.dice.uniform(-0.25, 0.25)) + self.dice.uniform(0, 5))
            points = [start + along * 5 * step for step in range(-int(reach / 5), int(reach / 5) + 1)]
            for is_shaded, group in groupby(((point, shade(point)) for point in points), lambda own: own[1] > 0):
                run, firmness = list(group), self.dice.uniform(0.75, 1)
                if is_shaded and len(run) > 1:
                    self.stroke("crayon", color, [own[0] for own in run], [own[1] * firmness for own in run])

    def paint(self, shape: Line, colors: Colors, depth: float) -> None:
        """Flat colour, with its shadow below and behind, and its light above and ahead."""
        self.fill(shape, colors[0])
        self.hatch(shape, colors[1], complex(0.75, -0.66) * depth)
        self.hatch(shape, colors[2], complex(-0.6, 0.8) * depth * 0.7, gap=9)
