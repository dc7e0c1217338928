"""Compares Ringside with a C loop and other peers. Start it as benchmarks/speed."""

import argparse
import itertools
import os
import re
import statistics
import sys
from collections import defaultdict
from pathlib import Path

from contenders import ROOT, Contenders, Point, Samples
from ratios import lower_quartile, mid_median, paired_ratio, ratio
from whole_run import peak_rank_bytes, timed

MIB = 1 << 20
UNITS = {"MiB": MIB, "KiB": 1 << 10, "B": 1}
PARTS = ["calls", "turns", "run", "launch", "memory"]
OPS = ["all_reduce", "broadcast", "pt2pt"]
RIVALS = ["direct", "official", "mpi4py", "netpipe"]
ALLREDUCE = ROOT / "experiments" / "allreduce.groovy"
ALLREDUCE_LARGEST = 64 * MIB


def size(text: str) -> int:
    match = re.fullmatch(r"(\d+)(B|KiB|MiB)", text)
    value = int(match[1]) * UNITS[match[2]] if match else 0
    if value % 4 or not 0 < value <= 512 * MIB:
        raise argparse.ArgumentTypeError("give whole float32s up to 512MiB, such as 8B or 4KiB")
    return value


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number from 1")
    return int(text)


def size_text(value: int) -> str:
    return next(f"{value // unit} {name}" for name, unit in UNITS.items() if value % unit == 0)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benchmarks/speed", description="See docs/speed.md.")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--ops", nargs="+", choices=OPS, default=OPS)
    parser.add_argument("--sizes", nargs="+", type=size, default=[8, 4096, MIB, 64 * MIB])
    parser.add_argument("--with", nargs="+", choices=RIVALS, default=RIVALS, dest="rivals")
    parser.add_argument("--launches", type=count, default=8, help="of each contender (8)")
    parser.add_argument("--turns", type=count, default=4, help="within each launch (4)")
    parser.add_argument("--runs", type=count, default=3, help="of the whole script (3)")
    parser.add_argument("--each", action="store_true", help="also print every launch's median")
    return parser.parse_args()


def print_table(title: str, rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    print(f"\n{title}\n")
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        print("| " + " | ".join(map(str.ljust, row, widths)) + " |", flush=True)


def alternate(contenders: Contenders, names: list[str], rounds: int) -> dict[str, list[Samples]]:
    launches: dict[str, list[Samples]] = {name: [] for name in names}
    for done in range(rounds):
        print(f"Round {done + 1} of {rounds}", file=sys.stderr)
        # Each round starts one further on, so nobody always goes first.
        first = done % len(names)
        for name in names[first:] + names[:first]:
            launches[name].append(contenders.launch(name))
    return launches


def compare_calls(contenders: Contenders, options: argparse.Namespace) -> None:
    rivals = list(dict.fromkeys(options.rivals))
    launches = alternate(contenders, ["c", *rivals], options.launches)

    def per_launch(name: str, point: Point, summary=mid_median) -> list[float]:
        return [summary(launch[point]) for launch in launches[name] if launch.get(point)]

    def cell(name: str, point: Point, summary=mid_median) -> str:
        own = per_launch(name, point, summary)
        return str(ratio(own, per_launch("c", point, summary))) if own else "-"

    plain = ["direct"] if "direct" in rivals else []
    rows = [["op", "size", "samples", "C, ns", *rivals, *(f"{n}, plain median" for n in plain)]]
    each = [["op", "size", "contender", "ns"]]
    for point in contenders.points:
        label = [point.op, size_text(point.size)]
        rows.append(
            label
            + [f"{statistics.median(per_launch('c', point, len)):.0f}"]
            + [f"{lower_quartile(per_launch('c', point)):,.0f}"]
            + [cell(name, point) for name in rivals]
            + [cell(name, point, statistics.median) for name in plain]
        )
        for name in launches:
            if medians := per_launch(name, point):
                each.append([*label, name, " ".join(f"{m:.0f}" for m in sorted(medians))])
    print_table(f"Time per call as a ratio to C (90% interval), {options.launches} launches", rows)
    if options.each:
        print_table("Each launch's median", each)


def compare_turns(contenders: Contenders, options: argparse.Namespace) -> None:
    bindings = [name for name in ("direct", "official") if name in options.rivals]
    launches = defaultdict(list)
    # A point's launches are spread over the whole trial, as the machine's state drifts.
    for done in range(options.launches):
        print(f"Round {done + 1} of {options.launches}", file=sys.stderr)
        for point, binding in itertools.product(contenders.points, bindings):
            turns = contenders.take_turns(binding, point, options.turns)
            launches[point, binding].append([tuple(map(mid_median, turn)) for turn in turns])
    rows = [["op", "size", "C, ns", *bindings]]
    for point in contenders.points:
        floor = [turn[0] for b in bindings for turns in launches[point, b] for turn in turns]
        rows.append(
            [point.op, size_text(point.size), f"{statistics.median(floor):,.0f}" if floor else "-"]
            + [str(paired_ratio(launches[point, binding]) or "-") for binding in bindings]
        )
    print_table(f"Ratio to C in the same launch (90% interval), {options.launches} launches", rows)


def compare_runs(contenders: Contenders, options: argparse.Namespace) -> None:
    ours, floor = [], []
    for _ in range(options.runs):
        ours.append(timed(contenders.ringside_command(ALLREDUCE)[0]))
        floor.append(timed(contenders.on_ranks([contenders.floor, "--osu"])).seconds)
    whole = [run.seconds for run in ours]
    first_rows = [run.first_row_seconds for run in ours]
    if None in first_rows:
        sys.exit("Ringside printed no row for 8 B. Does FIRST_ROW in whole_run.py fit its table?")

    def row(name: str, seconds: list[float]) -> list[str]:
        return [name, *(f"{f(seconds):.1f}" for f in (lower_quartile, min, max))]

    print_table(
        f"Seconds for all_reduce from 8 B to 64 MiB, {options.runs} runs",
        [
            ["", "lower quartile", "least", "most"],
            row("C with OSU's counts, unchecked", floor),
            row("Ringside, checked, with reports", whole),
            row("Ringside's first row", first_rows),
        ],
    )
    print(f"\nRingside / C: {ratio(whole, floor)}")


def compare_launches(contenders: Contenders, options: argparse.Namespace) -> None:
    """One more launch is what a run of six takes beyond a run of one, over five."""
    ours, floor = [], []
    for _ in range(options.runs):
        one, six = (timed(contenders.one_point_command(launches)).seconds for launches in (1, 6))
        ours.append((six - one) / 5)
        floor.append(timed(contenders.on_ranks([contenders.floor, "all_reduce:8:200:1000"])).seconds)
    print_table(
        f"Seconds for one more launch, {options.runs} runs",
        [["", "lower quartile"], ["C", f"{lower_quartile(floor):.2f}"], ["Ringside", f"{lower_quartile(ours):.2f}"]],
    )
    print(f"\nRingside / C: {ratio(ours, floor)}")


def compare_memory(contenders: Contenders, _: argparse.Namespace) -> None:
    commands = {
        "C": contenders.on_ranks([contenders.floor, f"all_reduce:{ALLREDUCE_LARGEST}:0:10"]),
        "Ringside": contenders.ringside_command(ALLREDUCE)[0],
    }
    rows = [["", "peak", "beyond its two 64 MiB buffers"]]
    for name, command in commands.items():
        peak = peak_rank_bytes(command)
        rows.append([name, f"{peak / MIB:.0f}", f"{(peak - 2 * ALLREDUCE_LARGEST) / MIB:.0f}"])
    print_table("A rank's resident memory in MiB", rows)


def main() -> None:
    options = parse_options()
    points = [Point(op, s) for op in dict.fromkeys(options.ops) for s in sorted(set(options.sizes))]
    contenders = Contenders(
        points if {"calls", "turns"} & set(options.parts) else [Point("all_reduce", 8)],
        Path(os.environ["SPEED_WORK"]),
        os.environ["SPEED_MPIRUN"],
        os.environ["SPEED_JAVA"],
    )
    print(f"Two ranks, on CPUs {' and '.join(contenders.cpus)}, under {contenders.mpirun}")
    for part, compare in zip(PARTS, [compare_calls, compare_turns, compare_runs, compare_launches, compare_memory]):
        if part in options.parts:
            compare(contenders, options)


if __name__ == "__main__":
    main()
