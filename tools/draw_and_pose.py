"""Draws with the pen and with the mouse, drags the bone under the middle of the canvas, and saves.

    draw_and_pose.py LIGHTBOX DOCUMENT SCREENSHOT.png

tests/window.rs runs this and checks the results.
"""
import pathlib
import subprocess
import sys
import time

from pen_display import PenDisplay

binary, document, screenshot = sys.argv[1:]
before = pathlib.Path(document).read_bytes()
with PenDisplay() as display:
    display.launch([binary, document], settle=4.0)
    display.stroke([(450 + 4 * step, 300, step / 100) for step in range(101)])
    display.xdotool("mousemove", 450, 700, "sleep", 0.3, "mousedown", 1, "mousemove", 600, 720, "mouseup", 1)
    display.keys("p")
    time.sleep(2)
    display.stroke([(900, 378 + 4 * step, 0.5) for step in range(40)])
    time.sleep(1)
    display.keys("1", "ctrl+s")
    deadline = time.monotonic() + 60
    while pathlib.Path(document).read_bytes() == before and time.monotonic() < deadline:
        time.sleep(0.1)
    # The window has settled once two pictures in a row are the same.
    pixels = ["convert", screenshot, "gray:-"]
    earlier, latest = b"", None
    while latest != earlier and time.monotonic() < deadline + 60:
        display.screenshot(screenshot, settle=3.0)
        earlier, latest = latest or b"", subprocess.check_output(pixels)
