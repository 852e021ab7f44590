#!/usr/bin/env python3
"""Times other engines on a scene.py script and prints one JSON line each: median ms per frame.

    peers.py hero.json mypaint skia blender --pictures out/

All need pip install numpy pillow. For the stampers, skinning and dab placement are NOT timed,
which favours them: hold them against a whole frame of ours.

mypaint   apt-get install libmypaint-dev gcc pkg-config. The dab engine of MyPaint, GIMP and
          OpenToonz; the better of one thread and every core.
skia      pip install skia-python. drawAtlas, Skia's batched sprite call, on one thread.
skia-gl   The same on the GPU. Also needs pip install moderngl, and EGL.
blender   pip install bpy. Grease Pencil strokes under an Armature modifier. Only the deformation
          is timed, no drawing: hold it against pose + skin.
"""
import argparse
import json
import math
import pathlib
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from PIL import Image
from reference import Array, Scene

Result = dict[str, Any]

FRAME = 5


def median_ms(step: Callable[[int], None], runs: int = 7) -> float:
    step(0)
    times = []
    for run in range(1, runs + 1):
        start = time.perf_counter()
        step(run)
        times.append(time.perf_counter() - start)
    return round(statistics.median(times) * 1e3, 3)


def pkg_config(*flags: str) -> list[str]:
    return subprocess.check_output(["pkg-config", *flags, "libmypaint"], text=True).split()


def time_mypaint(scene: Scene, picture_path: pathlib.Path | None) -> Result:
    dabs = np.concatenate([
        np.c_[placed, np.tile([*np.divide(rgb, 255), brush["flow"], brush["hardness"]], (len(placed), 1))]
        for brush, rgb, placed in scene.dabs(FRAME)]).astype(np.float32)
    source = pathlib.Path(__file__).with_name("mypaint_stamp.c")
    with tempfile.TemporaryDirectory() as folder:
        program, dab_file, tile_file = (f"{folder}/{name}" for name in ("stamp", "dabs", "tiles"))
        subprocess.run(["gcc", "-O2", source, "-o", program, *pkg_config("--cflags", "--libs")], check=True)
        dabs.tofile(dab_file)
        outputs = [subprocess.check_output([program, dab_file, str(scene.width), str(scene.height), threaded, tile_file])
                   for threaded in "01"]
        if picture_path:
            tiles = np.fromfile(tile_file, np.uint16).reshape(-(-scene.height // 64), -1, 64, 64, 4)
            pixels = np.hstack(list(np.hstack(list(tiles))))[:scene.height, :scene.width, :3]
            Image.fromarray(np.minimum(pixels >> 7, 255).astype(np.uint8)).save(picture_path)
    best = min(statistics.median(map(float, output.split())) for output in outputs)
    return {"ms": round(best, 3), "timed": "stamp", "version": pkg_config("--modversion")[0], "dabs": len(dabs)}


def tip_image(skia: Any, brush: Any) -> Any:
    side = 2 * math.ceil(brush["size"] / 2) + 2
    radius = brush["size"] / 2
    distance = np.hypot(*(np.mgrid[:side, :side] + 0.5 - side / 2))
    coverage = np.clip((radius + 0.5 - distance) / (radius * (1 - brush["hardness"]) + 1), 0, 1) * brush["flow"]
    pixels = np.repeat(np.round(coverage * 255).astype(np.uint8)[..., None], 4, axis=2)
    return skia.Image.fromarray(pixels, skia.kRGBA_8888_ColorType, skia.kPremul_AlphaType)


def time_skia(scene: Scene, picture_path: pathlib.Path | None, on_gpu: bool = False) -> Result:
    import skia

    tips = {name: tip_image(skia, brush) for name, brush in scene.brushes.items()}
    if on_gpu:
        import moderngl

        gl = moderngl.create_context(standalone=True, backend="egl")
        context = skia.GrDirectContext.MakeGL(skia.GrGLInterface.MakeEGL())
        info = skia.ImageInfo.MakeN32Premul(scene.width, scene.height)
        surface = skia.Surface.MakeRenderTarget(context, skia.Budgeted.kNo, info)
    else:
        surface = skia.Surface(scene.width, scene.height)

    # Recorded once, so that the timed replay is native code with no Python in it.
    recorder = skia.PictureRecorder()
    canvas = recorder.beginRecording(skia.Rect(scene.width, scene.height))
    canvas.clear(skia.ColorWHITE)
    for brush, rgb, dabs in scene.dabs(FRAME):
        tip = tips[brush["id"]]
        half, scales = tip.width() / 2, dabs[:, 2] / (brush["size"] / 2)
        places = [skia.RSXform(s, 0, x - s * half, y - s * half) for (x, y, _), s in zip(dabs.tolist(), scales.tolist())]
        canvas.drawAtlas(tip, places, [skia.Rect(tip.width(), tip.height())] * len(places),
                         [skia.Color(*rgb)] * len(places), skia.BlendMode.kModulate,
                         skia.SamplingOptions(skia.FilterMode.kLinear))
    picture = recorder.finishRecordingAsPicture()

    def step(_: int) -> None:
        surface.getCanvas().drawPicture(picture)
        if on_gpu:
            context.flushAndSubmit()
            gl.finish()

    result = median_ms(step)
    if picture_path:
        skia.Image.fromarray(surface.toarray(), surface.imageInfo().colorType()).save(str(picture_path), skia.kPNG)
    return {"ms": result, "timed": "stamp", "version": skia.__version__}


def blender_armature(bpy: Any, scene: Scene) -> Any:
    rig = bpy.data.objects.new("rig", bpy.data.armatures.new("rig"))
    bpy.context.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for bone in scene.bones:
        made = rig.data.edit_bones.new(bone["id"])
        made.head, made.tail = (*bone["head"], 0), (*bone["tip"], 0)
        made.align_roll((0, 0, 1))
        made.parent = rig.data.edit_bones.get(bone.get("parent", ""))
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def blender_drawing(bpy: Any, scene: Scene, rig: Any) -> Any:
    figure = bpy.data.objects.new("figure", bpy.data.grease_pencils.new("figure"))
    bpy.context.collection.objects.link(figure)
    drawing = figure.data.layers.new("strokes").frames.new(0).drawing
    drawing.add_strokes([len(stroke["points"]) for stroke in scene.strokes])
    points = np.concatenate([stroke["points"] for stroke in scene.strokes]) * (1, 1, 0)
    drawing.attributes["position"].data.foreach_set("vector", points.ravel())
    groups: dict[str, list[tuple[int, float]]] = {}
    first = 0
    for stroke in scene.strokes:
        for bone, weights in stroke["weights"].items():
            groups.setdefault(bone, []).extend((first + i, weight) for i, weight in enumerate(weights) if weight)
        first += len(stroke["points"])
    for bone, members in groups.items():
        figure.vertex_groups.new(name=bone)
        drawing.set_vertex_weights(bone, *zip(*members))
    figure.modifiers.new("armature", "GREASE_PENCIL_ARMATURE").object = rig
    return figure


def blender_posed_points(scene: Scene) -> tuple[Callable[[int], None], Callable[[], Array]]:
    """Builds the scene in Blender; returns (pose it at a frame, read back its deformed points)."""
    import bpy

    rig = blender_armature(bpy, scene)
    figure = blender_drawing(bpy, scene, rig)

    def pose(frame: int) -> None:
        for bone in rig.pose.bones:
            bone.rotation_mode = "XYZ"
            bone.rotation_euler.z = math.radians(scene.angle(bone.name, frame))
        bpy.context.view_layer.update()

    def read() -> Array:
        posed = figure.evaluated_get(bpy.context.evaluated_depsgraph_get())
        positions = posed.data.layers[0].frames[0].drawing.attributes["position"].data
        flat = np.empty(len(positions) * 3, np.float32)
        positions.foreach_get("vector", flat)
        return flat.reshape(-1, 3)[:, :2]

    return pose, read


def time_blender(scene: Scene, _picture_path: pathlib.Path | None) -> Result:
    import bpy

    pose, read = blender_posed_points(scene)
    result = median_ms(pose)
    pose(FRAME)
    error = float(np.abs(read() - np.concatenate(scene.posed_points(FRAME))).max())
    return {"ms": result, "timed": "pose + skin", "version": bpy.app.version_string, "pxFromReference": round(error, 5)}


PEERS: dict[str, Callable[[Scene, pathlib.Path | None], Result]] = {
    "mypaint": time_mypaint,
    "skia": time_skia,
    "skia-gl": lambda scene, picture_path: time_skia(scene, picture_path, on_gpu=True),
    "blender": time_blender,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("script")
    parser.add_argument("peers", nargs="+", choices=PEERS)
    parser.add_argument("--pictures", type=pathlib.Path, help="a folder for what each peer drew")
    arguments = parser.parse_args()
    loaded = Scene(arguments.script)
    if arguments.pictures:
        arguments.pictures.mkdir(parents=True, exist_ok=True)
    for peer in arguments.peers:
        path = arguments.pictures and arguments.pictures / f"{peer}.png"
        print(json.dumps({"peer": peer, **PEERS[peer](loaded, path)}), flush=True)
