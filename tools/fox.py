"""Prints the script that draws, rigs and animates the sample character.

    rm assets/samples/fox.lightbox
    python3 tools/fox.py | cargo run --release -- edit assets/samples/fox.lightbox -
"""

import cmath
import json
import math
from itertools import pairwise
from typing import Any

import fox_art as art
from pencil import BRUSHES, Edit, Sheet, curve, xy

script: list[Edit] = []
# The far arm hangs this far ahead of the near one, and a stride lasts so many frames.
FAR, STRIDE = 16, 16


def do(op: str, **fields: Any) -> None:
    script.append({"op": op, **fields})


def chain(parent: str | None, names: list[str], joints: list[complex], depth: float | None = None) -> list[str]:
    for above, name, (head, tip) in zip([parent, *names], names, pairwise(joints)):
        do("addBone", id=name, parent=above, head=xy(head), tip=xy(tip))
    if depth is not None:
        do("setDepth", bone=names[0], depth=depth)
    return names


def draw(bones: list[str], *sheets: Sheet) -> None:
    script.extend(edit for sheet in sheets for edit in sheet.edits)
    marks = [mark for sheet in sheets for mark in sheet.ids()]
    if len(bones) == 1:
        do("bindMarks", layer="Fox", marks=marks, bone=bones[0])
    else:
        do("autoBind", layer="Fox", marks=marks, bones=bones)


def draw_into(into: Edit, *edits: Edit) -> None:
    do("drawInto", layer="Fox", frame=0, into=into, edits=edits)


def redraw(stop: str, old: Sheet, new: Sheet) -> None:
    draw_into({"stop": stop}, {"op": "removeMarks", "marks": old.ids()}, *new.edits)
    do("matchStop", layer="Fox", frame=0, stop=stop)


def move(stop: str, marks: list[str], by: complex, pivot: complex = 0, wider: float = 1) -> None:
    edit = {"op": "moveMarks", "marks": marks, "translate": xy(by), "pivot": xy(pivot), "scale": [wider, 1]}
    draw_into({"stop": stop}, edit)


def key(frame: int, ease: str = "smooth", **fields: Any) -> None:
    do("keyPose", frame=frame, ease=ease, **fields)


def build_body() -> None:
    draw(chain(None, ["ground"], [540 + 830j, 660 + 830j], -9), art.ground())
    spine = chain(None, ["hips", "chest"], [602 + 590j, 603 + 510j, 604 + 420j])
    tail = chain("hips", [f"tail {n}" for n in (1, 2, 3)], [555 + 585j, 460 + 566j, 365 + 526j, 275 + 446j], -1.5)
    draw(tail, art.tail())
    do("addSpring", id="tail", bones=tail, stiffness=2.6, damping=0.55, limit=25)
    for side, cloth, fur, depth in [("R", art.CLOTH, art.FUR, -0.5), ("L", art.FAR_CLOTH, art.FAR_FUR, -2.5)]:
        names = [f"{name}.{side}" for name in ("thigh", "shin", "foot")]
        chain("hips", names, [600 + 588j, 613 + 675j, 600 + 768j, 662 + 788j], depth)
        draw(names, art.leg(f"leg.{side}", cloth, fur))
        do("setDepth", bone=names[1], depth=depth - 0.1)
        target = chain(None, [f"step.{side}"], [600 + 768j, 630 + 768j])[0]
        do("setBone", id=target, control=True)
        do("addIk", id=f"leg.{side}", bones=names[:2], target=target, bend=-1, foot=names[2], softness=4)
    draw(spine, art.body(), art.buttons(False))
    scarf = chain("chest", [f"scarf {n}" for n in (1, 2, 3, 4)], [complex(560 - 58 * n, 422 - n) for n in range(5)], -1)
    draw(scarf, art.scarf_end())
    do("addSpring", id="scarf", bones=scarf, stiffness=2.2, damping=0.3, limit=35)
    for side, coat, across, depth in [("R", art.COAT, 0, 2), ("L", art.FAR_COAT, FAR, -3)]:
        joints = [point + across for point in (590 + 458j, 586 + 535j, 596 + 604j, 599 + 642j)]
        names = chain("chest", [f"{name}.{side}" for name in ("arm", "forearm", "paw")], joints, depth)
        draw(names, art.arm(f"arm.{side}", coat, across))
        do("setDepth", bone=names[1], depth=4 if depth > 0 else depth + 0.1)
        add_elbow(side, joints[1])
    draw_into({"part": spine}, *art.completion().edits)
    draw(chain("chest", ["neck"], [604 + 432j, 606 + 404j], 2.5), art.collar())


def add_elbow(side: str, joint: complex) -> None:
    """Bent, the sleeve gets a point at the elbow and creases inside it."""
    do("addDriver", id=f"Elbow.{side}", bone=f"forearm.{side}")
    do("addStop", id=f"elbow.{side}", driver=f"Elbow.{side}", at=-100)
    outward, unbend = cmath.rect(1, math.radians(130)), cmath.rect(1, math.radians(100))
    creases = Sheet(f"crease.{side}", lambda point: joint + point * unbend)
    path = [[*xy(joint + outward * reach), 1] for reach in (24, 33)]
    marks = art.arm(f"arm.{side}", art.COAT, 0).ids()
    push = {"op": "repair", "mode": "push", "path": path, "radius": 26, "strength": 1, "marks": marks}
    draw_into({"stop": f"elbow.{side}"}, push)
    creases.line(curve("22,-26 10,-16 2,-13"), 0.7)
    creases.line(curve("22,-24 14,-10 12,-2"), 0.55)
    draw_into({"stop": f"elbow.{side}"}, *({**edit, "weights": {f"forearm.{side}": 1}} for edit in creases.edits))


def build_head() -> None:
    head = chain("neck", ["head"], [606 + 404j, 616 + 250j], 3)
    for side, fur, across in [("L", art.FAR_FUR, 78), ("R", art.FUR, 0)]:
        ear = chain("head", [f"ear.{side}"], [580 + 262j + across, 542 + 126j + across], 2.8 if across else 2.9)
        draw(ear, art.ear(f"ear.{side}", fur, across))
        do("addSpring", id=f"ear.{side}", bones=ear, stiffness=4.5, damping=0.35, limit=12)
    eyes = {side: art.eye(side) for side in art.EYES}
    draw(head, art.head(False), art.head_shading(), *eyes["near"], *eyes["far"], art.nose())
    for swap, symbols, drawn in [("Eyes", ["open", "half", "shut"], art.lids), ("Mouth", list(art.MOUTHS), art.mouth)]:
        do("addSwap", id=swap, bone="head", symbols=symbols)
        for symbol in symbols:
            draw_into({"symbol": {"swap": swap, "symbol": symbol}}, *drawn(symbol).edits)
    do("addDriver", id="Head turn", min=0, max=1, at=[1040, 150])
    do("addStop", id="head turned", driver="Head turn", at=1)
    redraw("head turned", art.head(False), art.head(True))
    for lid, (side, by, wider) in enumerate([("near", -34 + 2j, 1), ("far", -20 + 4j, 1.9)]):
        marks = [*eyes[side][0].ids(), *eyes[side][1].ids(), art.lids("open").ids()[lid]]
        move("head turned", marks, by, art.EYES[side][0], wider)
    move("head turned", art.nose().ids(), -48 + 10j)
    move("head turned", art.mouth("rest").ids(), -46 + 6j, 730, 0.95)
    ears = {"ear.R": {"translate": [-8, 4], "rotate": -6}, "ear.L": {"translate": [6, 6], "rotate": 22}}
    do("drivePose", stop="head turned", bones=ears)
    do("addDriver", id="Look", min=-1, max=1, minY=-1, maxY=1, at=[1040, 560])
    for name, way in [("left", -1 + 0j), ("right", 1 + 0j), ("up", -1j), ("down", 1j)]:
        do("addStop", id=f"look {name}", driver="Look", at=xy(way))
        for side, (_, pupil) in eyes.items():
            aside = art.EYES[side][1] * way.real * (0.45 if way.real < 0 else 0.12)
            move(f"look {name}", pupil.ids(), complex(aside, 5 * way.imag))
    do("addDriver", id="Blink", min=0, max=1, at=[1040, 390])
    do("driveSymbol", driver="Blink", swap="Eyes", steps=[[0.3, "half"], [0.75, "shut"]])


def add_turn() -> None:
    do("addDriver", id="Body turn", min=0, max=1, at=[1040, 270])
    do("addStop", id="body turned", driver="Body turn", at=1)
    redraw("body turned", art.buttons(False), art.buttons(True))
    do("drivePose", stop="body turned", bones={"arm.R": {"translate": [-16, 2]}, "arm.L": {"translate": [24, 2]}})
    # Swung forward, the far forearm comes round in front of the coat.
    do("addDriver", id="Swing.L", bone="arm.L")
    do("driveDepth", driver="Swing.L", bone="forearm.L", steps=[[-360, 3.5], [-48, -2.9]])


def run() -> None:
    do("setClip", id="run", **{"from": 0, "to": 3 * STRIDE - 1})
    # Where the foot is every second frame, and how it tilts.
    steps = [(72 - 6j, -16), (8, 0), (-62 - 26j, 28), (-128 - 62j, 88),
             (-140 - 118j, 122), (-66 - 88j, 92), (46 - 68j, 34), (104 - 48j, -12)]
    for frame in range(0, 3 * STRIDE, 2):
        beat, phase, bones = frame // 2, frame / STRIDE * math.tau, dict[str, Any]()
        for side, lag in [("R", 0), ("L", 4)]:
            (place, tilt), swing = steps[(beat + lag) % 8], math.cos(phase + lag / 8 * math.tau + 0.5)
            bones[f"step.{side}"] = {"translate": xy(complex(place)), "rotate": tilt}
            bones[f"arm.{side}"] = {"rotate": round(54 * swing - 6)}
            bones[f"forearm.{side}"] = {"rotate": round(-80 + 10 * swing - 15 * lag * min(swing, 0) ** 4)}
        bones["hips"] = {"translate": [0, [12, 26, 6, -18][beat % 4]], "rotate": 11}
        bones["chest"] = {"rotate": [4, 6, 3, 1][beat % 4]}
        bones["head"] = {"rotate": [-14, -13, -9, -11][beat % 4]}
        bones["tail 1"] = {"rotate": -16}
        for link in range(4):
            bones[f"scarf {link + 1}"] = {"rotate": round(7 * math.sin(2 * phase - link * 1.3) - 4 * (link == 0))}
        key(frame, bones=bones, dials={"Body turn": round(0.45 + 0.4 * math.cos(phase + 0.5), 2)})
    for frame, turn in [(0, 0), (15, 0), (21, 1), (37, 1), (43, 0)]:
        key(frame, "easeInOut", dials={"Head turn": turn, "Look": [0.6 - 1.3 * turn, 0]})
    for start in (15, 38):
        for frame, shut in [(0, 0), (2, 1), (3, 1), (6, 0)]:
            key(start + frame, "linear", dials={"Blink": shut})
    for frame, mouth in [(0, "rest"), (20, "etc"), (22, "AI"), (37, "etc"), (39, "rest")]:
        key(frame, symbols={"Mouth": mouth})


def main() -> None:
    do("setCanvas", width=1200, height=900, background="#fbf5e8")
    do("setTiming", fps=24, frames=3 * STRIDE)
    do("setSkinning", keepVolume=True)
    do("addLayer", id="Fox")
    script.extend(BRUSHES)
    for step in (build_body, build_head, add_turn, run):
        step()
    do("addView", id="Side", copyOf="Fox")
    print(json.dumps(script))


if __name__ == "__main__":
    main()
