#!/usr/bin/env python3
"""Times each feature through the command line, MCP and the window's editor, on art of each kind and on ten times as much.

suite.py target/release/lightbox --seed 5 --svg boy.svg --inkml notes.inkml
suite.py target/release/lightbox --kinds figures --through mcp
"""

import argparse
import json
import os
import pathlib
import subprocess
import tempfile
import time
from collections.abc import Iterator
from typing import Any

import inputs
from inputs import ON, Edit

Rows = Iterator[tuple[str, float]]
EXPORTS = {
    "png": "",
    "gif": ".gif",
    "apng": ".png",
    "mp4": ".mp4",
    "sheet": "",
    "rig": "",
    "godot": "",
    "dragonbones": "",
}


def run(*command: Any, script: list[Edit] | None = None) -> tuple[float, float, str]:
    """The milliseconds, the peak megabytes and the output of a whole process. A refusal takes NaN."""
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as out:
        json.dump(script or [], given)
        given.seek(0)
        start = time.perf_counter()
        # A child of this process would start with its peak memory.
        done = subprocess.run(
            ["time", "-f", "%M", *map(str, command)], stdin=given, stdout=out, stderr=subprocess.PIPE, check=False
        )
        took = (time.perf_counter() - start) * 1e3 if done.returncode == 0 else float("nan")
        out.seek(0)
        return took, int(done.stderr.split()[-1]) / 1024, out.read()


def through_cli(binary: str, file: pathlib.Path) -> Rows:
    out = file.with_name("out")
    commands = {
        "open": ["timeline", file],
        "open and save": ["edit", file, "-", "-o", f"{out}.lightbox"],
        "inspect": ["inspect", file, "--frame", 12],
        **{f"render {scale}x": ["render", file, "--scale", scale, "-o", f"{out}.png"] for scale in (1, 2, 4)},
        **{
            f"export {name}": ["export", file, "--format", name, "--to", 5, "-o", f"{out}{name}{end}"]
            for name, end in EXPORTS.items()
        },
    }
    for name, command in commands.items():
        took, peak, _ = run(binary, *command)
        yield name, took
        if name in ("open", "render 1x", "export png"):
            yield f"{name}, MB", peak
    yield from ((name, value) for name, value in json.loads(run(binary, "bench", file)[2]).items() if name != "adapter")


class Agent:
    def __init__(self, binary: str, file: pathlib.Path) -> None:
        self.server = subprocess.Popen([binary, "mcp", file], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.send(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "suite", "version": "1"}
        )
        self.send("notifications/initialized")

    def send(self, method: str, **params: Any) -> Any:
        assert self.server.stdin and self.server.stdout
        number = {} if method.startswith("notifications") else {"id": 1}
        print(
            json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **number}),
            file=self.server.stdin,
            flush=True,
        )
        return json.loads(self.server.stdout.readline())["result"] if number else None

    def time(self, name: str, **arguments: Any) -> float:
        start = time.perf_counter()
        refused = self.send("tools/call", name=name, arguments=arguments).get("isError")
        return float("nan") if refused else (time.perf_counter() - start) * 1e3

    def megabytes(self) -> float:
        return (
            int(pathlib.Path(f"/proc/{self.server.pid}/statm").read_text().split()[1])
            * os.sysconf("SC_PAGE_SIZE")
            / 2**20
        )


def through_mcp(binary: str, file: pathlib.Path) -> Rows:
    agent = Agent(binary, file)
    bones = json.loads(agent.send("tools/call", name="describe", arguments={})["content"][0]["text"])["bones"]
    bone, ends = list(bones.items())[1]
    x, y = ends["head"]
    path = [[x - 200 + 10 * step, y + step % 2, 1] for step in range(40)]
    second = [
        {"op": "addDrawing", "layer": "art", "frame": 6, "copyOf": 0},
        {"op": "moveMarks", **ON, "frame": 6, "rotate": 3},
    ]
    scripts: dict[str, list[Edit]] = {
        "bucket fill": [{"op": "bucketFill", **ON, "at": [20, 20], "color": "#ff0000"}],
        "erase": [{"op": "erase", **ON, "path": path, "size": 40}],
        "cut": [{"op": "cutMarks", **ON, "region": [[x, 0], [4000, 0], [4000, 4000], [x, 4000]]}],
        "bind": [{"op": "autoBind", **ON}],
        "paint weights": [
            {"op": "paintWeights", **ON, "bone": bone, "mode": "add", "path": path, "radius": 60, "strength": 1}
        ],
        "inbetween": [*second, {"op": "inbetween", "layer": "art", "from": 0, "to": 6}],
        "bake": [{"op": "bake", "layer": "art", "from": 0, "to": 23, "into": "baked"}],
    }
    for name, edits in scripts.items():
        yield name, agent.time("edit", edits=edits)
        undo = agent.time("undo")
    yield "undo", undo
    yield "gaps", agent.time("find_gaps", layer="art", frame=12)
    yield "render", agent.time("render", frame=12)
    agent.time("edit", edits=[{"op": "addBrush", "id": "pen", "size": 6}])
    yield "save, as autosave does", agent.time("save")
    # Memory that the jobs above have freed would hide what the steps take.
    agent.server.communicate()
    agent = Agent(binary, file)
    agent.time("edit", edits=[{"op": "addBrush", "id": "pen", "size": 5}])
    before = agent.megabytes()
    stroke = {"op": "addStroke", **ON, "brush": "pen", "color": "#000000", "points": path}
    yield "one stroke", sum(agent.time("edit", edits=[stroke]) for _ in range(1000)) / 1000
    yield "1,000 steps of undo, MB", max(agent.megabytes() - before, 0)
    agent.server.communicate()


def through_window(binary: str, file: pathlib.Path) -> Rows:
    for name, times in json.loads(run(binary, "bench", file, "--gestures")[2]).items():
        parts = times.items() if isinstance(times, dict) else [("", times)]
        yield from ((f"{name} {part}", value) for part, value in parts if value is not None)


def main() -> None:
    ways = {"cli": through_cli, "mcp": through_mcp, "window": through_window}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("--seed", type=int, default=5)
    parser.add_argument("--kinds", nargs="*", choices=inputs.KINDS, default=list(inputs.KINDS))
    parser.add_argument("--through", nargs="+", choices=ways, default=list(ways))
    parser.add_argument("--svg", type=pathlib.Path, help="adds this art as a kind")
    parser.add_argument("--inkml", type=pathlib.Path, help="adds this pen recording as a kind")
    arguments = parser.parse_args()
    kinds = {name: inputs.KINDS[name] for name in arguments.kinds}
    kinds |= {"pen": inputs.pen(arguments.inkml)} if arguments.inkml else {}
    kinds |= {"svg": lambda _, times: inputs.copies(times)} if arguments.svg else {}
    for kind, build in kinds.items():
        with tempfile.TemporaryDirectory() as folder:
            files = {times: pathlib.Path(folder, f"{times}.lightbox") for times in (1, 10)}
            for times, file in files.items():
                if kind == "svg":
                    run(arguments.binary, "import", arguments.svg, "--height", 1080, "-o", file)
                run(arguments.binary, "edit", file, "-", script=build(arguments.seed, times))
            for way in arguments.through:
                small, large = (dict(ways[way](arguments.binary, file)) for file in files.values())
                print(f"\n{kind + ' through ' + way:44}{'ms':>10}{'at 10x':>10}{'growth':>8}")
                for name in filter(large.__contains__, small):
                    print(
                        f"{name:44}{small[name]:10.1f}{large[name]:10.1f}{large[name] / max(small[name], 0.1):8.1f}",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
