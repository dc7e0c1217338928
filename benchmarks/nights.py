"""Runs unchanged nights and slowed ones in turn, each as the Nth night of its baseline.

On shared memory, a library beneath MPI slows all_reduce at some sizes. On links, the rate of two
namespace hosts is lowered, which needs root. Each night's baseline is the latest unchanged nights.
Each night is then shown to `history` without its verdict, which must come to the same one.
"""

import argparse
import contextlib
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
RINGSIDE = [os.environ["NIGHTS_JAVA"], "-jar", HERE.parent / "runner.jar"]
SIZES = [8 << step for step in range(17)]
SLOWED_SIZES = 8
MBIT = 800
USUAL = {"memory": {"night": 15, "percent": 20}, "links": {"night": 3, "percent": 10}}


def call(*command) -> subprocess.CompletedProcess:
    ended = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if ended.returncode not in (0, 1):
        sys.exit(f"{' '.join(map(str, command))} ended with {ended.returncode}:\n{ended.stderr}")
    return ended


@contextlib.contextmanager
def on_memory(options: argparse.Namespace):
    # One path for all nights, as a new LD_PRELOAD would be a change of the machine.
    shim = shutil.copy(os.environ["NIGHTS_SHIM"], options.work / "slowdown.so")

    def night(percent: int, draw: random.Random):
        start = draw.randrange(len(SIZES) - SLOWED_SIZES + 1)
        sizes = SIZES[start : start + SLOWED_SIZES]
        params = {"shim": shim} | ({"percent": percent, "from": sizes[0], "to": sizes[-1]} if percent else {})
        command = [*RINGSIDE, HERE / "nights.groovy", *(f"-P{name}={value}" for name, value in params.items())]
        return command, lambda row: row["subject"] == "all_reduce" and row["sizeBytes"] in sizes

    yield night


@contextlib.contextmanager
def on_links(options: argparse.Namespace):
    cluster = [HERE.parent / "cli/src/test/sh/cluster", options.work / "cluster"]
    subprocess.run([*cluster, "up", "2"], check=True)

    def night(percent: int, _: random.Random):
        subprocess.run([*cluster, "limit", f"{MBIT / (1 + percent / 100):.0f}mbit"], check=True)
        return [*cluster, "run", *RINGSIDE, HERE / "nights-links.groovy"], lambda row: row["sizeBytes"] >= 1 << 14

    try:
        yield night
    finally:
        subprocess.run([*cluster, "down"], check=True)


def history_says_slower(baseline: Path, run: Path) -> bool:
    shutil.copytree(run, baseline / "tonight", ignore=shutil.ignore_patterns("comparison.json"))
    printed = call(*RINGSIDE, "history", baseline).stdout
    return any(line.startswith("Slower since") and "(tonight, " in line for line in printed.splitlines())


def judge(night, percent: int, options: argparse.Namespace, number: int) -> dict:
    command, is_slowed = night(percent, random.Random(f"{options.seed} {options.night} {number}"))
    pool = sorted((options.work / "unchanged").iterdir())
    out = options.work / "tonight"
    shutil.rmtree(out, ignore_errors=True)
    with tempfile.TemporaryDirectory() as name:
        for earlier in pool[1 - options.night :]:
            Path(name, earlier.name).symlink_to(earlier)
        failed = call(*command, "--baseline", name, "--out", out, "--quiet").returncode == 1
        compared = json.loads((out / "comparison.json").read_text("utf-8"))
        slower = [row for row in compared["points"] if row["outcome"] == "slower"]
        agrees = history_says_slower(Path(name), out) == bool(slower)
    launches = len(json.loads((out / "run.json").read_text("utf-8"))["launches"])
    kept = "unchanged" if not percent and not slower else "others"
    out.rename(options.work / kept / f"{len(list((options.work / kept).iterdir())):03}")
    return {
        "night": options.night,
        "percent": percent,
        "failed": failed,
        "slower": bool(slower),
        "insensitive": (compared.get("sensitivity") or {}).get("enforced", False),
        "caught": any(map(is_slowed, slower)),
        "agrees": agrees,
        "launches": launches,
    }


def summarise(trials: list[dict], options: argparse.Namespace) -> None:
    unchanged = [one for one in trials if not one["percent"]]
    slowed = [one for one in trials if one["percent"]]
    print(f"As night {options.night}:")
    print(f"False 'slower' verdicts: {sum(one['slower'] for one in unchanged)} in {len(unchanged)}")
    for name, group in (("unchanged", unchanged), ("slowed", slowed)):
        print(f"Exits for insufficient sensitivity, {name}: {sum(one['insensitive'] for one in group)} in {len(group)}")
    other_failure_count = sum(one["failed"] and not (one["slower"] or one["insensitive"]) for one in trials)
    print(f"Other exits with 1: {other_failure_count} in {len(trials)}")
    print(f"Slowdowns caught where they were: {sum(one['caught'] for one in slowed)} in {len(slowed)}")
    print(f"The history agrees: {sum(one['agrees'] for one in trials)} in {len(trials)}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/nights", description=__doc__)
    parser.add_argument("on", choices=USUAL)
    parser.add_argument("--night", type=int, help="which night each is (default: 15 on memory, 3 on links)")
    parser.add_argument("--percent", type=int, help="the slowdown (default: 20 on memory, 10 on links)")
    parser.add_argument("--unchanged", type=int, default=20, help="such nights to judge (default: 20)")
    parser.add_argument("--slowed", type=int, default=20, help="such nights to judge (default: 20)")
    parser.add_argument("--seed", type=int, default=0, help="chooses each night's slowed sizes")
    parser.add_argument("--work", type=Path, default=Path("runs/nights"), help="a trial there goes on")
    options = parser.parse_args()
    for name, usual in USUAL[options.on].items():
        setattr(options, name, getattr(options, name) or usual)
    options.work = options.work.resolve() / options.on
    for kept in ("unchanged", "others"):
        (options.work / kept).mkdir(parents=True, exist_ok=True)

    record = options.work / f"night-{options.night}.json"
    trials = json.loads(record.read_text("utf-8")) if record.exists() else []
    turns = sorted([(at, 0) for at in range(options.unchanged)] + [(at, options.percent) for at in range(options.slowed)])
    with (on_memory if options.on == "memory" else on_links)(options) as night:
        for number in range(len(list((options.work / "unchanged").iterdir())), options.night - 1):
            call(*night(0, random.Random())[0], "--out", options.work / "unchanged" / f"{number:03}", "--quiet")
        for _, percent in turns[len(trials) :]:
            trials.append(judge(night, percent, options, len(trials)))
            record.write_text(json.dumps(trials), "utf-8")
            print(json.dumps(trials[-1]), file=sys.stderr)
    summarise(trials, options)


if __name__ == "__main__":
    main()
