"""Makes the manual's pictures of the window.

    screenshot.py target/release/lightbox docs
"""
import pathlib
import subprocess
import sys
import tempfile

from pen_display import PenDisplay

binary, docs = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder, PenDisplay() as display:
    document = f"{folder}/wave.lightbox"
    subprocess.run([binary, "edit", document, pathlib.Path(__file__).parent / "../examples/wave.json"], check=True)
    display.launch([binary, document])
    for name, keys in [("window", ["1"]), ("rigging", ["2", "w"]), ("animation", ["3", "o", *["period"] * 6])]:
        display.keys(*keys)
        display.screenshot(f"{docs}/{name}.png", settle=3.0)
