"""The trial of tune on four rate-limited namespace hosts. Start it through benchmarks/tune."""

import argparse
import collections
import itertools
import os
import statistics
import time
from pathlib import Path

from links import HEALTHY_MBIT, HOSTS, RINGSIDE, ROOT, WORK, cluster, output_of, rows_of

LARGEST = 4 << 20


def job_times(command, job: Path, tuning: Path, points: list[tuple[str, int]], launches: int):
    """Each point's time in each launch, without tuning.env and with it, taken in turn."""
    times = {False: collections.defaultdict(list), True: collections.defaultdict(list)}
    line = ["mpirun", "--host", ",".join(HOSTS), "--bind-to", "none", job, *itertools.chain(*points)]
    for launch in range(launches):
        for tuned in sorted(times, reverse=launch % 2 == 1):
            source = '. "$0"; ' if tuned else ""
            for row in command("run", "sh", "-c", source + 'exec "$@"', tuning / "tuning.env", *line).splitlines():
                op, size, micros = row.split()
                times[tuned][op, int(size)].append(float(micros))
    return times.values()


def share_lost(plain: list[float], tuned: list[float]) -> float:
    return statistics.mean(one > other for one in tuned for other in plain)


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/tune", description="Needs root.")
    parser.add_argument("--openmpi", type=Path, help="the folder of another Open MPI, with bin and lib")
    parser.add_argument("--launches", type=int, default=7, help="of the C program, on each side")
    parser.add_argument("--keep", type=Path, default=WORK / "tuning", help="a new folder for the tuning")
    parser.add_argument("--assume-commutative", action="store_true", help="passes that option to tune")
    arguments = parser.parse_args()
    job, script, tuning = WORK / "job", WORK / "two_ops.groovy", arguments.keep.resolve()
    compiler = ["mpicc"]
    if arguments.openmpi:
        prefix = arguments.openmpi.resolve()
        os.environ["PATH"] = f"{prefix}/bin:{os.environ['PATH']}"
        compiler = ["env", "OMPI_CC=gcc", "mpicc"]
    output_of(*compiler, "-O2", ROOT / "benchmarks/tuned_job.c", "-o", job)
    hosts = ", ".join(f"'{host}:1'" for host in HOSTS)
    script.write_text(f"experiment('two_ops') {{ hosts {hosts}; device host; ops all_reduce, broadcast; sizes 8..{LARGEST} }}", encoding="utf-8")
    with cluster(len(HOSTS)) as command:
        command("limit", f"{HEALTHY_MBIT}mbit")
        start = time.monotonic()
        options = ["--assume-commutative"] if arguments.assume_commutative else []
        print(command("run", *RINGSIDE, "tune", script, "--out", tuning, *options))
        print(f"The tuning took {time.monotonic() - start:.0f} s.", flush=True)
        rows = {(row["op"], int(row["size_bytes"])): row for row in rows_of(tuning / "tuning.csv")}
        plain, tuned = job_times(command, job, tuning, list(rows), arguments.launches)
    gains = {point: statistics.median(plain[point]) / statistics.median(tuned[point]) for point in rows}
    losses = [point for point in rows if gains[point] < 1 / 1.05 and share_lost(plain[point], tuned[point]) >= 0.9]
    for (op, size), row in rows.items():
        print(f"{op:10} {size:8} B  {row['best']:24} tune says {float(row['gain']):.2f}, C gains {gains[op, size]:.2f}")
    for op in dict.fromkeys(op for op, _ in rows):
        ruled_gains = [(gains[point], point[1]) for point, row in rows.items() if point[0] == op and row["best"] != "default"]
        best_gain, best_size = max(ruled_gains, default=(1, 0))
        print(f"C's gain on {op}: {gains[op, LARGEST]:.2f} at {LARGEST} B; with a rule at most {best_gain:.2f}, at {best_size} B")
    for name, ruled in (("with a rule", True), ("without one, which is noise", False)):
        own = [gains[point] for point, row in rows.items() if (row["best"] != "default") == ruled]
        print(f"C's gain at {len(own)} points {name}: {min(own, default=1):.2f} to {max(own, default=1):.2f}")
    print(f"It loses over 5%, and nine in ten pairs of launches, at: {losses or 'no point'}")


if __name__ == "__main__":
    main()
