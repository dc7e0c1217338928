"""Trials of the verdicts on hosts. Start them through benchmarks/accept."""

import argparse
import itertools
import random
import subprocess
import time
from pathlib import Path

from links import RINGSIDE, ROOT, WORK, cluster, cluster_script, rows_of, timed

# The runner has a host of its own, node-a, so that any of these can be the dead one.
HOSTS = [f"node-{letter}" for letter in "bcdefghi"]
MBIT = 200


def plant_sickness(command, draw: random.Random) -> dict[str, str]:
    dead, hung, corrupt, slow = draw.sample(HOSTS, 4)
    for peer in set(HOSTS) - {slow}:
        command("limit-one-way", f"{round(0.7 * MBIT)}mbit", slow, peer)
    command("sicken", hung, draw.choice(["hang", "hang-network"]))
    command("sicken", corrupt, draw.choice(["flip", "flip-network"]))
    command("unplug", dead)
    return {dead: "unreachable", hung: "hung", corrupt: "wrong_data", slow: "slow send"}


def plant_tiers(command, draw: random.Random) -> dict[str, str]:
    leaf = set(draw.sample(HOSTS, len(HOSTS) // 2))
    for pair in itertools.product(leaf, set(HOSTS) - leaf):
        command("limit", f"{MBIT // 2}mbit", *pair)
    return {}


PLANT = {"sick": plant_sickness, "healthy": lambda *_: {}, "tiers": plant_tiers}


def accept(trial: str, run: Path, draw: random.Random) -> list[str]:
    """What the run got wrong."""
    with cluster(len(HOSTS) + 1) as command:
        command("limit", f"{MBIT}mbit")
        planted = PLANT[trial](command, draw)
        print(f"{run.name}: {planted or trial}", end="; ", flush=True)
        options = ["-Phosts=" + ",".join(HOSTS), "-Plargest=1M", "-Ptimeout=5s", "--out", run]
        line = [*cluster_script(), "run", "env", f"LD_PRELOAD={WORK / 'sick_host.so'}", *RINGSIDE]
        with run.with_suffix(".log").open("w", encoding="utf-8") as log:
            ended = subprocess.run(
                [*line, ROOT / "experiments/accept.groovy", *options],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
    found = {row["host"]: row for row in rows_of(run / "hosts.csv")}
    mistakes = [
        f"{host} is {found[host]['verdict']} ({found[host]['reason']})"
        for host in HOSTS
        if f"{found[host]['verdict']} {found[host]['direction']}".strip() != planted.get(host, "good")
    ]
    if not planted:
        links = rows_of(run / "links.csv")
        mistakes += [f"{row['host_a']} to {row['host_b']} is {row['verdict']}" for row in links if row["verdict"] != "ok"]
    return mistakes + ([] if ended.returncode == (4 if planted else 0) else [f"exit {ended.returncode}"])


def on_namespaces(arguments) -> None:
    draw = random.Random(arguments.seed)
    arguments.keep.mkdir(parents=True, exist_ok=True)
    right = 0
    for number in range(1, arguments.runs + 1):
        start = time.monotonic()
        mistakes = accept(arguments.trial, arguments.keep / f"{arguments.trial}-{number}", draw)
        right += not mistakes
        print(f"{time.monotonic() - start:.0f} s: {'; '.join(mistakes) or 'right'}", flush=True)
    print(f"Right in {right} of {arguments.runs} runs.")


def nccl_log(hosts: list[str], gpus: int, busbw: float) -> str:
    """What all_reduce_perf prints from 8 B to 8 GiB."""
    ranks = gpus * len(hosts)
    lines = ["# Collective test starting: all_reduce_perf", "# nThread 1 nGpus 1 minBytes 8 maxBytes 8589934592"]
    lines += ["#", "# Using devices"]
    for rank in range(ranks):
        lines.append(f"#  Rank {rank:2} Group  0 Pid {rank + 300} on {hosts[rank // gpus]} device  {rank % gpus} [0x10] NVIDIA H100")
    lines += ["#", "#  out-of-place  in-place", "#  size  count  type  redop  root" + "  time  algbw  busbw #wrong" * 2]
    lines.append("#  (B)  (elements)" + "  (us)  (GB/s)  (GB/s)" * 2)
    factor = 2 * (ranks - 1) / ranks
    for size in (8 << step for step in range(31)):
        micros = 30 + size * factor / busbw / 1000
        algbw = size / micros / 1000
        lines.append(f"{size:12} {size // 4:12}  float  sum  -1" + f" {micros:9.2f} {algbw:7.2f} {algbw * factor:7.2f}  0" * 2)
    return "\n".join([*lines, "# Out of bounds values : 0 OK", "# Avg bus bandwidth    : 1", "#", ""])


def import_logs(arguments) -> None:
    hosts = [f"gpu{number:04}" for number in range(arguments.nodes)]
    slow = hosts[len(hosts) // 3]
    pairs = zip(hosts, hosts[1:] + hosts[:1])
    logs = {
        "one test on all nodes": nccl_log(hosts, 8, 350),
        "a test on each node": "".join(nccl_log([host], 8, 200 if host == slow else 450) for host in hosts),
        "a test on each pair of neighbours": "".join(nccl_log(list(pair), 8, 200 if slow in pair else 350) for pair in pairs),
    }
    for number, (shape, text) in enumerate(logs.items()):
        log, run = WORK / f"{number}.log", WORK / f"imported-{number}"
        log.write_text(text, encoding="utf-8")
        cost = timed("import", log, "--out", run)
        rows = rows_of(run / "hosts.csv")
        bad = [row["host"] for row in rows if row["verdict"] not in ("good", "untested")]
        untested_count = sum(row["verdict"] == "untested" for row in rows)
        print(f"{shape}: {cost}; bad: {bad or 'none'}; untested: {untested_count}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/accept")
    trials = parser.add_subparsers(dest="trial", required=True)
    for name, about in [
        ("sick", "a dead one, a hung one, one that corrupts data and one that sends 30%% slower"),
        ("healthy", "all alike"),
        ("tiers", "on two leaves, with half the rate between them"),
    ]:
        trial = trials.add_parser(name, help=f"eight namespace hosts: {about}; needs root")
        trial.add_argument("--runs", type=int, default=10)
        trial.add_argument("--seed", type=int, default=1, help="draws the places")
        trial.add_argument("--keep", type=Path, default=WORK, help="a folder for the runs")
        trial.set_defaults(run=on_namespaces)
    trial = trials.add_parser("import", help="time and memory for made-up logs of nccl-tests")
    trial.add_argument("--nodes", type=int, default=1000)
    trial.set_defaults(run=import_logs)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
