"""Fails if any dependency, on any system, has no licence that can go into a GPL-3.0 program.

With --notices, it prints the licence files of the dependencies of this system's build.
"""
import json
import pathlib
import re
import subprocess
import sys

ROOT = pathlib.Path(__file__).parent.parent
# The font licences cover fonts that are embedded as data.
ALLOWED = {
    "0BSD", "Apache-2.0", "Apache-2.0 WITH LLVM-exception", "BSD-2-Clause", "BSD-3-Clause", "BSL-1.0", "CC0-1.0",
    "CDLA-Permissive-2.0", "GPL-3.0-or-later", "ISC", "MIT", "MIT-0", "MPL-2.0", "OFL-1.1", "Ubuntu-font-1.0",
    "Unicode-3.0", "Unlicense", "Zlib",
}


def is_allowed(expression: str) -> bool:
    """For an SPDX expression, in which AND binds closer than OR."""
    if inner := re.search(r"\(([^()]*)\)", expression):
        return is_allowed(expression.replace(inner[0], "MIT" if is_allowed(inner[1]) else "none"))
    choices = re.split(" OR |/", expression)
    return any(all(name.strip() in ALLOWED for name in choice.split(" AND ")) for choice in choices)


def main() -> None:
    gives_notices = sys.argv[1:] == ["--notices"]
    command = ["cargo", "metadata", "--locked", "--format-version=1"]
    command += ["--filter-platform=host-tuple"] * gives_notices
    packages = [own for own in json.loads(subprocess.check_output(command, cwd=ROOT))["packages"] if own["source"]]
    if refused := [f"{own['name']}: {own['license']}" for own in packages if not is_allowed(own["license"] or "")]:
        sys.exit("These licences are not allowed:\n" + "\n".join(refused))
    if not gives_notices:
        print(f"The licences of all {len(packages)} dependencies are allowed.")
        return
    users = {(ROOT / "LICENSE").read_text(): ["Lightbox"], (ROOT / "assets/fonts/OFL.txt").read_text(): ["Inter"]}
    for own in packages:
        files = sorted(pathlib.Path(own["manifest_path"]).parent.rglob("*"))
        files = [file for file in files if file.is_file() and re.match(r"(?i)licen[cs]e|copying|notice|[ou]fl", file.name)]
        for text in {file.read_text(errors="replace"): 0 for file in files} or [f"Under {own['license']}."]:
            users.setdefault(text, []).append(f"{own['name']} {own['version']}")
    for text, names in users.items():
        print(f"== {', '.join(names)} ==\n\n{text}\n")


if __name__ == "__main__":
    main()
