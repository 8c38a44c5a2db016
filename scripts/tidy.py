"""Runs clang-tidy on C++ files. Usage: tidy.py BUILD_FOLDER FILE...

Most of its time goes into OpenCV's headers, so each folder of the library or its tests is read as one file.
Names can clash there, so a file that draws a message is checked again alone, and only that verdict counts.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LIBRARY, TESTS = (ROOT / "modules" / "gpufeat" / name for name in ("src", "test"))
TIDY = "clang-tidy-14", "--quiet"
# CMake names no standard where GCC's default will do, and OpenCV's macros for analysers are not expressions.
FLAGS = "-std=c++17", "-DCV_STATIC_ANALYSIS=0", "-pedantic-errors"
# MSVC has none of these, so the last of those flags must refuse them.
EXTENSIONS = "int a[n];", "n = ({ 1; });", "n = n ?: 1;", "struct A { int x; } a{.x = 1};", "n = (int){1};"


def run(*arguments: str | Path) -> str:
    """Returns the messages if it fails."""
    done = subprocess.run([*TIDY, *arguments], capture_output=True, text=True)
    return done.stdout + done.stderr if done.returncode else ""


def check_together(files: list[Path], command: str) -> str:
    words = shlex.split(command)
    flags = [word for word in words if word.startswith(("-I", "-D"))]
    flags += (f"-isystem{words[i + 1]}" for i, word in enumerate(words) if word == "-isystem")
    options = [f"--config-file={ROOT}/.clang-tidy", r"--header-filter=modules/gpufeat/.*\.[ch]pp$"]
    if TESTS in files[0].parents:
        options.append("--checks=-clang-analyzer-*")  # as in that folder's own settings
    # With this name, the analyser follows paths in the included files too.
    with tempfile.NamedTemporaryFile("w", prefix="UnifiedSource", suffix=".cpp") as joined:
        joined.writelines(f'#include "{file}" // NOLINT\n' for file in files)
        joined.flush()
        return run(*options, joined.name, "--", *FLAGS, *flags, "-ferror-limit=0")


def check(files: list[Path], build: str, commands: dict[Path, str]) -> str:
    alone: list[Path] = []
    while len(files) > 1:
        messages = check_together(files, commands[files[0]])
        errors = [line for line in messages.splitlines() if ": error: " in line]
        named = [file for file in files if any(line.startswith(f"{file}:") for line in errors)]
        alone += named or (files if messages else [])
        files = [file for file in files if file not in named] if named else []
    extra = [f"--extra-arg={flag}" for flag in FLAGS]
    return "".join(run("-p", build, *extra, file) for file in alone + files)


def require_extensions_refused() -> None:
    for statement in EXTENSIONS:
        with tempfile.NamedTemporaryFile("w", suffix=".cpp") as file:
            print(f"void f(int n) {{ {statement} }}", file=file, flush=True)
            if "[clang-diagnostic-" not in run(file.name, "--", *FLAGS):
                sys.exit(f"clang-tidy accepts {statement}")


def main(build: str, *names: str) -> int:
    require_extensions_refused()
    commands = {
        Path(entry["file"]): entry["command"]
        for entry in json.loads(Path(build, "compile_commands.json").read_text())
    }
    groups = defaultdict(list)
    for file in (ROOT / name for name in names):
        is_joined = file in commands and (LIBRARY in file.parents or TESTS in file.parents)
        groups[file.parent if is_joined else file].append(file)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as threads:
        largest_first = sorted(groups.values(), key=len, reverse=True)
        messages = "".join(threads.map(lambda files: check(files, build, commands), largest_first))
    print(messages, end="")
    return 1 if messages else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
