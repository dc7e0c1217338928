"""Starts one launch of Ringside or of a peer, and reads its samples."""

import itertools
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WARM_UP_NANOS = 50e6


class Point(NamedTuple):
    op: str
    size: int


class Turn(NamedTuple):
    c_before: list[float]
    ringside: list[float]
    c_after: list[float]


Samples = dict[Point, list[float]]


def output_of(command: list[str]) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)}\nended with {done.returncode}:\n{done.stderr}")
    return done.stdout


class Contenders:
    """Ringside sets the terms: peers get its latest launch's CPUs and sample counts."""

    def __init__(self, points: list[Point], work: Path, mpirun: str, java: str):
        self.points = points
        self.work = work
        self.mpirun = mpirun
        self.java = java
        self.floor = str(work / "floor")
        self.runs = itertools.count()
        self.cpus: list[str] = []
        self.pace: Samples = {}
        # Not counted: it gives the first terms, and fills the file and class caches.
        self.launch("direct")

    def launch(self, name: str) -> Samples:
        if name == "c":
            return self._peer([self.floor, "--samples"])
        if name == "mpi4py":
            return self._peer([sys.executable, str(HERE / "mpi4py_peer.py")])
        if name == "netpipe":
            return {point: [self._netpipe(point)] for point in self.points if point.op == "pt2pt"}
        return self._ringside(name)

    def ringside_command(self, script: Path) -> tuple[list[str], Path]:
        run = self.work / f"run-{next(self.runs)}"
        return [self.java, "-jar", str(ROOT / "runner.jar"), str(script), "--out", str(run)], run

    def one_point_command(self, launches: int) -> list[str]:
        script = self.work / "launches.groovy"
        words = f"ranks 2; device host; sizes 8; launches {launches}"
        script.write_text(f"experiment('launches') {{ {words} }}", encoding="utf-8")
        return self.ringside_command(script)[0]

    def on_ranks(self, program: list[str]) -> list[str]:
        command = [self.mpirun, "--oversubscribe", "--bind-to", "none"]
        if os.geteuid() == 0:
            command.append("--allow-run-as-root")
        for cpus in self.cpus:
            command += ["-n", "1", "taskset", "-c", cpus, *program, ":"]
        return command[:-1]

    def take_turns(self, binding: str, point: Point, turns: int) -> list[Turn]:
        """One launch, in which the C loop runs inside the ranks before and after each point."""
        log = self.work / "floor_in_rank.txt"
        log.unlink(missing_ok=True)
        terms = f"{point.op}:{point.size}:{self._warmups(point)}:{len(self.pace[point])}"
        variables = f"LD_PRELOAD: '{self.floor}_in_rank.so', FLOOR_POINT: '{terms}', FLOOR_LOG: '{log}'"
        words = [f"ops {point.op}", f"sizes {point.size}.B", f"seed 0..{turns}", f"env {variables}"]
        _, records = self._experiment(binding, words)
        floor = [[float(n) for n in line.split()[3:]] for line in log.read_text().splitlines()]
        # The ranks gather more than results, but equally often for each point.
        step, rest = divmod(len(floor), len(records))
        if rest or not step:
            sys.exit(f"C ran {len(floor)} times for {len(records)} points. Mend floor_in_rank.c.")
        # The first point only shows C the buffers.
        return [
            Turn(floor[step * turn - 1], records[turn]["nanos"], floor[step * turn])
            for turn in range(1, len(records))
        ]

    def _experiment(self, binding: str, words: list[str]) -> tuple[Path, list[dict]]:
        script = self.work / "speed.groovy"
        lines = ["experiment('speed') {", "ranks 2", "device host", f"mpiBinding {binding}", *words, "}"]
        script.write_text("\n".join(lines), encoding="utf-8")
        command, run = self.ringside_command(script)
        output_of(command)
        files = sorted((run / "samples").glob("*.jsonl"))
        return run, [json.loads(line) for f in files for line in f.read_text("utf-8").splitlines()]

    def _ringside(self, binding: str) -> Samples:
        ops = ", ".join(dict.fromkeys(point.op for point in self.points))
        sizes = ", ".join(dict.fromkeys(f"{point.size}.B" for point in self.points))
        run, records = self._experiment(binding, [f"ops {ops}", f"sizes {sizes}"])
        samples = {Point(r["settings"]["op"], r["sizeBytes"]): r["nanos"] for r in records}
        if binding == "direct":
            launch = json.loads((run / "run.json").read_text(encoding="utf-8"))["launches"][0]
            self.cpus = [rank["cpus"] for rank in launch["ranks"]]
            self.pace = samples
        return samples

    def _peer(self, program: list[str]) -> Samples:
        points = [
            f"{point.op}:{point.size}:{self._warmups(point)}:{len(self.pace[point])}"
            for point in self.points
        ]
        lines = output_of(self.on_ranks(program + points)).splitlines()
        return {
            Point(op, int(size)): [float(sample) for sample in samples]
            for op, size, _median, *samples in map(str.split, lines)
        }

    def _warmups(self, point: Point) -> int:
        return max(3, min(10_000, round(WARM_UP_NANOS / statistics.median(self.pace[point]))))

    def _netpipe(self, point: Point) -> float:
        table = self.work / "netpipe.out"
        size, repeats = str(point.size), str(self._warmups(point))
        options = ["-l", size, "-u", size, "-p", "0", "-n", repeats, "-o", str(table)]
        output_of(self.on_ranks(["NPopenmpi", *options]))
        # Its time column is rounded to 10 ns; its rate, in 2^20 bit/s, is not.
        rate = float(table.read_text(encoding="utf-8").split()[1])
        return point.size * 8 / (rate * 2**20) * 1e9
