"""Makes the manual's picture of the window.

    screenshot.py target/release/lightbox docs/window.png
"""
import pathlib
import subprocess
import sys
import tempfile

from pen_display import PenDisplay

binary, picture = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder, PenDisplay() as display:
    document = f"{folder}/wave.lightbox"
    subprocess.run([binary, "edit", document, pathlib.Path(__file__).parent / "../examples/wave.json"], check=True)
    display.launch([binary, document])
    display.screenshot(picture, settle=2.0)
