"""A private X server with a pressure-sensitive pen, for using the real window as an artist would.

    with PenDisplay() as display:
        display.launch(["target/release/lightbox", "figure.lightbox"])
        display.stroke([(400 + 4 * i, 500, i / 100) for i in range(101)])   # x, y, pressure
        display.keys("ctrl+s")
        display.screenshot("window.png")

The pen is Xorg's own inputtest driver, so its events reach the app through real XInput2. It has no
tilt or eraser end, and takes one connection for each start of the server. Needs root, and the
packages that .ci/run installs.
"""
import os
import pathlib
import socket
import struct
import subprocess
import tempfile
import time
from collections.abc import Sequence
from typing import Self

WIDTH, HEIGHT = 1600, 1000
HELLO, SYNC, MOTION, PROXIMITY, BUTTON = range(5)
X_AXIS, Y_AXIS, PRESSURE_AXIS = 0, 1, 4
CONFIG = """
Section "ServerFlags"
  Option "AutoAddDevices" "false"
  Option "AutoAddGPU" "false"
EndSection
Section "Device"
  Identifier "card"
  Driver "dummy"
  VideoRam 65536
EndSection
Section "Monitor"
  Identifier "monitor"
  HorizSync 5-1000
  VertRefresh 5-200
  Modeline "1600x1000" 133.14 1600 1704 1872 2144 1000 1001 1004 1035
EndSection
Section "Screen"
  Identifier "screen"
  Device "card"
  Monitor "monitor"
  DefaultDepth 24
  SubSection "Display"
    Depth 24
    Modes "1600x1000"
    Virtual 1600 1000
  EndSubSection
EndSection
Section "InputDevice"
  Identifier "Test Pen stylus"
  Driver "inputtest"
  Option "SocketPath" "{socket}"
  Option "DeviceType" "PointerAbsoluteProximity"
  Option "PointerHasPressure" "true"
EndSection
Section "ServerLayout"
  Identifier "layout"
  Screen "screen"
  InputDevice "Test Pen stylus" "CorePointer"
EndSection
"""


def valuators(values: dict[int, float]) -> bytes:
    """The driver's axis block: a mask of the axes that are set, then two rows of 64 values."""
    return struct.pack("<IQ4x128d", 0, sum(1 << axis for axis in values), *(values.get(axis, 0) for axis in range(128)))


def position(x: float, y: float, pressure: float) -> bytes:
    return valuators({X_AXIS: x * 65536 / WIDTH, Y_AXIS: y * 65536 / HEIGHT, PRESSURE_AXIS: pressure * 1000})


class PenDisplay:
    def __enter__(self) -> Self:
        self._folder = tempfile.TemporaryDirectory()
        folder = pathlib.Path(self._folder.name)
        (folder / "xorg.conf").write_text(CONFIG.format(socket=folder / "pen"))
        server = subprocess.Popen(
            ["/usr/lib/xorg/Xorg", "-displayfd", "1", "-config", folder / "xorg.conf", "-logfile", folder / "log",
             "-noreset", "-nolisten", "tcp", "-novtswitch", "-sharevts"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self._processes = [server]
        assert server.stdout
        number = server.stdout.readline().strip()
        if not number:
            raise RuntimeError("Xorg did not start:\n" + (folder / "log").read_text()[-2000:])
        self.env = {**os.environ, "DISPLAY": f":{number}", "XDG_RUNTIME_DIR": str(folder)}
        self.env |= {f"XDG_{kind}_HOME": str(folder / kind.lower()) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
        self._pen = socket.socket(socket.AF_UNIX)
        self._pen.settimeout(10)
        self._pen.connect(str(folder / "pen"))
        self._send(HELLO, struct.pack("<HH", 1, 1))
        self._pen.recv(12)
        return self

    def __exit__(self, *_: object) -> None:
        self._pen.close()
        for process in reversed(self._processes):
            process.terminate()
            process.wait()
        self._folder.cleanup()

    def _send(self, kind: int, body: bytes = b"") -> None:
        self._pen.sendall(struct.pack("<II", 8 + len(body), kind) + body)

    def xdotool(self, *arguments: object) -> str:
        return subprocess.check_output(["xdotool", *map(str, arguments)], env=self.env, text=True, timeout=30)

    def launch(self, command: Sequence[str], settle: float = 2.0) -> subprocess.Popen[str]:
        process = subprocess.Popen(command, env=self.env, text=True)
        self._processes.append(process)
        self.manage(process, settle)
        return process

    def window_of(self, process: subprocess.Popen[str]) -> str:
        return self.xdotool("search", "--sync", "--onlyvisible", "--pid", process.pid).split()[-1]

    def manage(self, process: subprocess.Popen[str], settle: float) -> None:
        """Does a window manager's part: fills the screen with the program's window and gives it the keyboard."""
        window = self.window_of(process)
        self.xdotool("windowmove", window, 0, 0, "windowsize", window, WIDTH, HEIGHT, "windowfocus", window)
        time.sleep(settle)

    def stroke(self, samples: Sequence[tuple[float, float, float]], hertz: float = 240) -> None:
        """Pen in, down, along (x, y, pressure) samples in screen pixels, up and away. One sample is a tap."""
        self._send(PROXIMITY, struct.pack("<I4x", 1) + position(*samples[0][:2], 0))
        self._send(MOTION, struct.pack("<I4x", 1) + position(*samples[0][:2], 0))
        time.sleep(0.1)
        self._send(BUTTON, struct.pack("<iiI4x", 1, 1, 1) + valuators({}))
        for sample in samples:
            self._send(MOTION, struct.pack("<I4x", 1) + position(*sample))
            time.sleep(1 / hertz)
        self._send(BUTTON, struct.pack("<iiI4x", 1, 1, 0) + valuators({}))
        time.sleep(0.1)
        self._send(PROXIMITY, struct.pack("<I4x", 0) + position(*samples[-1][:2], 0))
        self._send(SYNC)
        self._pen.recv(8)

    def keys(self, *chords: str) -> None:
        self.xdotool("key", "--delay", 100, *chords)

    def screenshot(self, path: str, settle: float = 0.5) -> None:
        time.sleep(settle)
        subprocess.run(["import", "-window", "root", path], env=self.env, check=True)
