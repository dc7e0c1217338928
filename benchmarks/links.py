"""Trials of link profiling and of predict. Start them through benchmarks/links."""

import argparse
import contextlib
import csv
import itertools
import json
import os
import re
import shutil
import statistics
import subprocess
import time
from pathlib import Path

import simulated_links

ROOT = Path(__file__).resolve().parent.parent
WORK = Path(os.environ["LINKS_WORK"])
RINGSIDE = [os.environ["LINKS_JAVA"], "-jar", str(ROOT / "runner.jar")]
HOSTS = ["node-a", "node-b", "node-c", "node-d"]
HEALTHY_MBIT = 400


def output_of(*command) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(words)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def rows_of(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def timed(*arguments) -> str:
    """Runs the jar, and tells what that cost."""
    start = time.monotonic()
    child = subprocess.Popen([*RINGSIDE, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"{arguments[0]} failed")
    return f"{time.monotonic() - start:.1f} s, {usage.ru_maxrss / 1024:.0f} MiB at the peak"


def cluster_script() -> list[Path]:
    return [ROOT / "cli/src/test/sh/cluster", WORK / "cluster"]


@contextlib.contextmanager
def cluster(hosts: int):
    script = cluster_script()
    output_of(*script, "up", hosts)
    try:
        yield lambda *words: output_of(*script, *words)
    finally:
        output_of(*script, "down")


def profile(run: Path, slow: tuple[str, str] | None) -> tuple[list[str], list[dict[str, str]]]:
    """The findings that accuse anything, and the rows of links.csv."""
    with cluster(len(HOSTS)) as command:
        command("limit", f"{HEALTHY_MBIT}mbit")
        if slow:
            command("limit", f"{HEALTHY_MBIT // 2}mbit", *slow)
        options = ["-Phosts=" + ",".join(HOSTS), "-Pranks=4", "-Psizes=256K,1M", "-Pbudget=100ms"]
        text = command("run", *RINGSIDE, ROOT / "experiments/links.groovy", "--out", run, *options)
    return re.findall(r"^(?:Slow|Suspect|Straggler).*", text, re.M), rows_of(run / "links.csv")


def name_links(arguments) -> None:
    pairs = itertools.cycle(itertools.combinations(HOSTS, 2))
    right = 0
    errors = []
    for number in range(arguments.runs):
        slow = next(pairs) if arguments.trial == "slow" else None
        findings, rows = profile(WORK / f"run-{number}", slow)
        accused = [(row["host_a"], row["host_b"]) for row in rows if row["verdict"] != "ok"]
        if slow:
            named = len(findings) == 1 and re.match("Slow link: .*%s .*%s " % slow, findings[0])
            right += bool(named) and accused == [slow]
        else:
            right += not findings and not accused
        for row in rows:
            mbit = HEALTHY_MBIT / (2 if (row["host_a"], row["host_b"]) == slow else 1)
            errors.append(abs(float(row["bandwidth_GBps"]) * 8000 / mbit - 1))
        print(f"run {number + 1}: {' '.join(findings) or 'no finding'}", flush=True)
    print(f"Right in {right} of {arguments.runs} runs.")
    print(
        f"Bandwidth against the limit, {len(errors)} links: "
        f"median error {statistics.median(errors):.1%}, worst {max(errors):.1%}."
    )


def without_sizes(run: Path, sizes: list[int]) -> Path:
    copy = Path(shutil.copytree(run, WORK / "fitted"))
    for file in (copy / "samples").glob("launch-*.jsonl"):
        lines = file.read_text(encoding="utf-8").splitlines(keepends=True)
        kept = (line for line in lines if json.loads(line)["sizeBytes"] not in sizes)
        file.write_text("".join(kept), encoding="utf-8")
    info = json.loads((copy / "run.json").read_text(encoding="utf-8"))
    (copy / "run.json").write_text(json.dumps(info | {"records": {}}), encoding="utf-8")
    (copy / "results.csv").unlink()
    return copy


def predict(_) -> None:
    left_out = [3 << power for power in range(3, 25, 2)]
    script = WORK / "predict.groovy"
    script.write_text(
        "experiment('predict') { device host; ranks 2; ops all_reduce, all_gather, pt2pt; "
        f"budget 200.ms; sizes 8.B..64.MiB, {left_out} }}",
        encoding="utf-8",
    )
    output_of(*RINGSIDE, script, "--out", WORK / "whole")
    fitted = without_sizes(WORK / "whole", left_out)
    errors = []
    covered = 0
    for row in rows_of(WORK / "whole/results.csv"):
        if int(row["size_bytes"]) in left_out:
            question = ["--op", row["op"], "--size", row["size_bytes"], "--json"]
            (answer,) = json.loads(output_of(*RINGSIDE, "predict", fitted, *question))
            value, low, high = answer["time_us"], answer["low_us"], answer["high_us"]
            measured = float(row["median_us"])
            errors.append(abs(value / measured - 1))
            covered += low <= measured <= high
    print(
        f"{len(errors)} points left out: median error {statistics.median(errors):.1%}, "
        f"worst {max(errors):.1%}; {covered} lie in their interval."
    )


def scale(arguments) -> None:
    run = arguments.out or WORK / "simulated"
    simulated_links.write(run, arguments.ranks)
    cost = timed("report", run)
    print(f"{arguments.ranks} ranks: {cost}; report.html has {(run / 'report.html').stat().st_size / 2**20:.1f} MiB.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/links")
    trials = parser.add_subparsers(dest="trial", required=True)
    for name, about in [("slow", "one link at half rate"), ("healthy", "all links alike")]:
        trial = trials.add_parser(name, help=f"four namespace hosts, {about}; needs root")
        trial.add_argument("--runs", type=int, default=10)
        trial.set_defaults(run=name_links)
    trials.add_parser("predict", help="sizes left out of a real run's fit").set_defaults(run=predict)
    trial = trials.add_parser("scale", help="time and memory for the report of a simulated cluster")
    trial.add_argument("--ranks", type=int, default=1024, help="a multiple of 8, from 32")
    trial.add_argument("--out", type=Path, help="keeps the run in this new folder")
    trial.set_defaults(run=scale)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
