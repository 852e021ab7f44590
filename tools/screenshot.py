"""Makes the manual's pictures. It needs ffmpeg, besides what pen_display.py does.

    screenshot.py target/release/lightbox docs
"""
import pathlib
import subprocess
import sys
import tempfile

from pen_display import PenDisplay

binary, docs = sys.argv[1:]
fox, cactus = (f"{pathlib.Path(__file__).parent}/../assets/samples/{name}.lightbox" for name in ("fox", "cactus"))
with PenDisplay() as display:
    display.launch([binary, cactus])
    for name, keys in [("rigging", ["2", "w"]), ("animation", ["3", "o", *["period"] * 6])]:
        display.keys(*keys)
        display.screenshot(f"{docs}/{name}.png", settle=3.0)
with PenDisplay() as display:
    display.launch([binary, fox])
    display.screenshot(f"{docs}/window.png", settle=3.0)
    display.keys("3", "p", *["period"] * 30)
    display.stroke([(1490, 100, 0.5)])  # The Parts tab.
    display.screenshot(f"{docs}/drivers.png", settle=3.0)
with tempfile.TemporaryDirectory() as folder:
    subprocess.run([binary, "export", fox, "--format", "png", "-o", folder, "--scale", "0.55"], check=True)
    steps = "crop=480:440:85:35,split[a][b];[a]palettegen=96[p];[b][p]paletteuse=dither=none"
    frames = ["-framerate", "25", "-i", f"{folder}/frame_%04d.png"]
    subprocess.run(["ffmpeg", "-v", "error", "-y", *frames, "-lavfi", steps, f"{docs}/fox.gif"], check=True)
