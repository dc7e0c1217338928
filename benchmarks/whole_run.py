"""What a whole run costs, seen from outside: wall time, time to the first row, and memory."""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Iterator, NamedTuple

# The row of 8 B, but not a heading that gives the range of sizes.
FIRST_ROW = re.compile(r"\b8 B +\d")


class Times(NamedTuple):
    seconds: float
    first_row_seconds: float | None


def timed(command: list[str]) -> Times:
    first_row = None
    with tempfile.TemporaryFile("w+") as errors:
        start = time.monotonic()
        with _start(command, subprocess.PIPE, errors) as process:
            for line in process.stdout:
                if first_row is None and FIRST_ROW.search(line):
                    first_row = time.monotonic() - start
        seconds = time.monotonic() - start
        _require_success(process, errors)
    return Times(seconds, first_row)


def peak_rank_bytes(command: list[str]) -> int:
    """The kernel's high-water mark of resident memory, for the rank where it is highest."""
    peaks = []
    with tempfile.TemporaryFile("w+") as errors:
        with _start(command, subprocess.DEVNULL, errors) as process:
            while process.poll() is None:
                peaks += _rank_peaks(str(process.pid))
                time.sleep(0.02)
        _require_success(process, errors)
    if not peaks:
        sys.exit("No rank was seen in /proc, so its memory is unknown.")
    return max(peaks)


def _rank_peaks(pid: str) -> Iterator[int]:
    process = Path("/proc", pid)
    try:
        if b"OMPI_COMM_WORLD_RANK=" in (process / "environ").read_bytes():
            for kib in re.findall(rb"VmHWM:\s+(\d+)", (process / "status").read_bytes()):
                yield int(kib) * 1024
            return
        for children in process.glob("task/*/children"):
            for child in children.read_text().split():
                yield from _rank_peaks(child)
    except OSError:
        return  # It ended while we looked.


def _start(command: list[str], output: int, errors) -> subprocess.Popen:
    return subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, encoding="utf-8"
    )


def _require_success(process: subprocess.Popen, errors) -> None:
    if process.returncode != 0:
        errors.seek(0)
        sys.exit(f"{' '.join(process.args)}\nended with {process.returncode}:\n{errors.read()}")
