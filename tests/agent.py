"""Makes a figure in the present folder through the official MCP client: agent.py LIGHTBOX"""

import asyncio
import base64
import json
import pathlib
import sys

from mcp import Client, StdioServerParameters

ON = {"layer": "art", "frame": 0}
TORSO = [[60, 40], [140, 40], [140, 170], [110, 170], [110, 80], [90, 80], [90, 170], [60, 170]]
ARM = [[85, 50], [115, 50], [115, 190], [85, 190]]
DRAW = [
    {"op": "setCanvas", "width": 256, "height": 256, "background": "#ffffff"},
    {"op": "addLayer", "id": "art"},
    {"op": "addBrush", "id": "pen", "size": 4},
    {"op": "addFill", "id": "torso", **ON, "color": "#ff0000", "contours": [TORSO]},
    {"op": "addStroke", "id": "back", **ON, "brush": "pen", "color": "#000000", "points": [[60, 40, 1], [60, 170, 1]]},
    {"op": "addFill", "id": "arm", **ON, "color": "#0000ff", "contours": [ARM]},
]
RIG = [
    {"op": "addBone", "id": "torso", "head": [100, 170], "tip": [100, 40]},
    {"op": "addBone", "id": "arm", "parent": "torso", "head": [100, 60], "tip": [100, 190]},
    {"op": "autoBind", "layer": "art", "bones": ["torso"], "marks": ["torso", "back"]},
    {"op": "bindMarks", "layer": "art", "marks": ["arm"], "bone": "arm"},
]
POSE = [{"op": "keyPose", "frame": frame, "bones": {"arm": {"rotate": -15 * frame}}} for frame in (0, 6)]


async def main() -> None:
    server = StdioServerParameters(command=sys.argv[1], args=["mcp", "figure.lightbox", "--allow", "."])
    async with Client(server) as client:

        async def call(name: str, **arguments: object) -> list:
            result = await client.call_tool(name, arguments)
            assert not result.is_error, result.content
            return result.content

        async def render(name: str) -> None:
            pathlib.Path(name).write_bytes(base64.b64decode((await call("render", frame=6))[0].data))

        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert '"fillGaps"' in json.dumps(tools["edit"].input_schema)
        for edits in (DRAW, RIG, POSE, [{"op": "removeLayer", "layer": "art"}]):
            await call("edit", edits=edits)
        await call("undo")
        refused = await client.call_tool("edit", {"edits": [{"op": "addLayer", "id": "art"}]})
        assert refused.is_error and "already" in refused.content[0].text
        assert json.loads((await call("describe", frame=6))[0].text)["bones"]["arm"]["tip"] == [230, 60]
        await render("open.png")
        assert json.loads((await call("find_gaps", layer="art", frame=6))[0].text)["gaps"][0]["part"] == "torso"
        patch = {"fill": "85,75 115,75 115,170 85,170", "color": "#ff0000"}
        await call("submit_gap_fill", layer="art", frame=6, marks=[patch])
        await render("filled.png")
        await call("export", format="gif", path="figure.gif")
        await call("save")


asyncio.run(main())
