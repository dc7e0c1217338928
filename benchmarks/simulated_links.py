"""Writes the run folder of a made-up cluster of 8-rank hosts, with one slow rank and one slow link."""

import json
import random
from pathlib import Path

PER_HOST = 8
SIZES = [8] + [1 << power for power in range(18, 31, 3)]
SLOW_RANK = 13
SLOW_LINK = (2, 27)
HEALTHY_PEERS = [(0, 8), (1, 9)]


def medians(pair: tuple[int, int], noise: random.Random) -> list[float]:
    low, high = sorted(pair)
    if low // PER_HOST == high // PER_HOST:
        alpha, rate = 3000, 200
    else:
        alpha, rate = 9000, 4.1 if SLOW_RANK in pair else 11 if (low, high) == SLOW_LINK else 23
    return [round((alpha + size / rate) * noise.gauss(1, 0.02), 2) for size in SIZES]


def round_robin(ranks: int):
    turning = ranks - 1
    for turn in range(turning):
        others = (((turn + step) % turning, (turn - step) % turning) for step in range(1, ranks // 2))
        yield [(turn, turning)] + [tuple(sorted(pair)) for pair in others]


def write_rounds(run: Path, launch: int, settings: dict[str, str], rounds) -> None:
    noise = random.Random(launch)
    with (run / f"samples/links-{launch:05}.jsonl").open("a", encoding="utf-8") as file:
        for pairs in rounds:
            record = {
                "launch": launch,
                "experiment": "links",
                "settings": settings,
                "sizes": SIZES,
                "from": [pair[0] for pair in pairs],
                "to": [pair[1] for pair in pairs],
                "medianNanos": [medians(pair, noise) for pair in pairs],
                "samples": [[20] * len(SIZES)] * len(pairs),
                "cpuWaitShare": 0,
                "faults": [],
            }
            print(json.dumps(record, separators=(",", ":")), file=file)


def launch_record(number: int, ranks: int) -> dict:
    return {
        "number": number,
        "experiment": "links",
        "settings": {"ranks": str(ranks)},
        "command": [],
        "libraries": [],
        "hosts": [],
        "variables": {},
        "ranks": [
            {
                "rank": rank,
                "localRank": rank % PER_HOST,
                "localSize": PER_HOST,
                "host": f"node-{rank // PER_HOST:03}",
                "pid": 1,
                "cpus": str(rank % PER_HOST),
                "plannedCpus": "",
                "masks": [],
            }
            for rank in range(ranks)
        ],
    }


def write(run: Path, ranks: int) -> None:
    (run / "samples").mkdir(parents=True)
    settings = {"ranks": str(ranks), "device": "host", "backend": "mpi", "op": "pt2pt"}
    profile = settings | {"link_pass": "profile"}
    series = {"settings": profile, "sizes": SIZES, "groups": [list(range(ranks))]}
    info = {
        "format": 1,
        "status": "complete",
        "ringside": "(simulated)",
        "name": "simulated links",
        "started": "2026-01-01T00:00:00Z",
        "finished": "2026-01-01T00:10:00Z",
        "scripts": [],
        "warnings": [],
        "plan": [{"name": "links", "settings": {}, "series": [], "links": [series], "expectations": []}],
        "launches": [launch_record(1, ranks), launch_record(2, ranks)],
    }
    (run / "run.json").write_text(json.dumps(info), encoding="utf-8")
    write_rounds(run, 1, profile, round_robin(ranks))
    again = [*HEALTHY_PEERS, SLOW_LINK, (0, SLOW_RANK), (SLOW_RANK, 16), (SLOW_RANK, 24)]
    both_ways = again + [pair[::-1] for pair in again]
    write_rounds(run, 2, settings | {"link_pass": "alone"}, ([pair] for pair in again))
    write_rounds(run, 2, settings | {"link_pass": "one_way"}, ([pair] for pair in both_ways))
