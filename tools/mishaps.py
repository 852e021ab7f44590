"""Takes the graphics device from the real window, and then kills it at random moments while it draws and saves.

    mishaps.py LIGHTBOX KILLS [SEED]

It fails if a file does not open, or if work more than 60 s old is in neither the file nor the recovery copy.
"""
import json
import pathlib
import random
import shutil
import subprocess
import sys
import threading
import time

from pen_display import PenDisplay

binary, kills = sys.argv[1], int(sys.argv[2])
rng = random.Random(" ".join(sys.argv[3:]))
SAMPLE = pathlib.Path(__file__).parent / "../assets/samples/cactus.lightbox"


def strokes(path: pathlib.Path) -> int:
    layers = json.loads(subprocess.check_output([binary, "inspect", path]))["layers"]
    return sum(len(layer["strokes"]) for layer in layers)


def draw(display: PenDisplay) -> None:
    x, y = rng.uniform(400, 900), rng.uniform(200, 800)
    display.stroke([(x + 5 * step, y + step % 3, 0.6) for step in range(20)])


def lose_device(display: PenDisplay, file: pathlib.Path) -> None:
    """The work and its history go on in a new window."""
    before, window = strokes(file), display.launch([binary, str(file)], settle=4.0)
    draw(display)
    draw(display)
    old = display.window_of(window)
    display.keys("ctrl+k")
    display.xdotool("sleep", 2, "type", "restart graphics")
    display.keys("Return")
    deadline = time.monotonic() + 120
    ask = ["xdotool", "getwindowname", old]
    while subprocess.run(ask, env=display.env, capture_output=True, check=False).returncode == 0:
        assert time.monotonic() < deadline, "the window was not replaced"
        time.sleep(0.2)
    display.manage(window, settle=4.0)
    display.keys("ctrl+z")
    draw(display)
    draw(display)
    display.keys("ctrl+s", "ctrl+q")
    assert window.wait(120) == 0 and strokes(file) == before + 3


def kill(display: PenDisplay, file: pathlib.Path) -> float:
    """Gives the age in seconds of the oldest stroke that was lost."""
    recovery = pathlib.Path(display.env["XDG_DATA_HOME"], "lightbox/recovery")
    shutil.rmtree(recovery, ignore_errors=True)
    before, window = strokes(file), display.launch([binary, str(file)])
    drawn, saving, life = [], rng.choice([0, 0, 0.1, 1]), rng.uniform(0.5, 14)
    end = time.monotonic() + life
    threading.Timer(life, window.kill).start()
    while window.poll() is None:
        draw(display)
        drawn.append(time.monotonic())
        if rng.random() < saving:
            display.keys("ctrl+s")
    copies = [*file.parent.glob(f"{file.name}*"), *recovery.glob("*/work.lightbox")]
    kept = max(map(strokes, copies)) - before
    assert kept >= 0
    return max(end - min(drawn[kept:], default=end), 0)


with PenDisplay() as display:
    file = pathlib.Path(display.env["XDG_RUNTIME_DIR"], "art.lightbox")
    ages = [0.0]
    for mishap in [lose_device, *[kill] * kills]:
        file.with_suffix(".lightbox.bak").unlink(missing_ok=True)
        shutil.copy(SAMPLE, file)
        ages.append(mishap(display, file) or 0)
    print(f"{kills} kills: every file opened, and the oldest work lost was {max(ages):.1f} s old")
    assert max(ages) <= 60
