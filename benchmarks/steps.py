"""Trials of steps on two rate-limited namespace hosts. Start them through benchmarks/steps."""

import argparse
import functools
import json
import random
from pathlib import Path

from links import RINGSIDE, WORK, cluster, rows_of

MBIT = 400
# Open MPI's TCP then sends without a rendezvous, so the kernel carries the data by itself.
EAGER = "env " + ", ".join(f"OMPI_MCA_btl_tcp_{limit}: 4.MiB" for limit in ("eager_limit", "rndv_eager_limit", "max_send_size"))
OPS = ["all_reduce", "all_gather", "reduce_scatter", "all_to_all", "broadcast", "sendrecv"]


def measure(command, name: str, body: str) -> Path:
    script, run = WORK / f"{name}.groovy", WORK / name
    script.write_text(f"hosts 'node-a:1', 'node-b:1'\ndevice host\n{body}\n", encoding="utf-8")
    command("run", *RINGSIDE, script, "--out", run)
    return run


def serial(command, name: str, draw: random.Random, protocol: str = EAGER) -> bool:
    """The ops' times come from experiments of single ops, and compute's from the script."""
    ops = [(op, draw.randint(5, 12) << 18) for op in draw.sample(OPS, 3)]
    millis = draw.randint(15, 40)
    parts = [f"{op} {size}" for op, size in ops]
    parts.insert(draw.randint(0, len(parts)), f"compute {millis}.ms")
    body = [protocol] + [f"experiment('{op}') {{ ops {op}; sizes {size} }}" for op, size in ops]
    body.append(f"experiment('whole') {{ step('serial') {{ {'; '.join(parts)} }} }}")
    run = measure(command, name, "\n".join(body))
    *alone, whole = (float(row["median_us"]) / 1000 for row in rows_of(run / "results.csv"))
    ratio = whole / (sum(alone) + millis)
    own = whole / sum(float(row["alone_us"]) / 1000 for row in rows_of(run / "steps.csv"))
    print(f"{parts}: {whole:.1f} ms, {ratio:.3f} of the single ops' sum and {own:.3f} of steps.csv's", flush=True)
    return min(alone) > 10 and abs(ratio - 1) <= 0.05


def progress(command, name: str, draw: random.Random) -> bool:
    """An eager message moves in the background, but a rendezvous waits for a call to MPI."""
    size = draw.randint(4, 8) << 17
    millis = round(size * 8 / MBIT / 1000 * draw.uniform(0.8, 1.5))
    step = f"step('s') {{ overlap {{ compute {millis}.ms; sendrecv {size} }} }}"
    run = measure(command, name, f"experiment('rendezvous') {{ {step} }}\nexperiment('eager') {{ {EAGER}; {step} }}")
    findings = json.loads((run / "verdict.json").read_text(encoding="utf-8"))["findings"]
    named = [one["text"] for one in findings if one["kind"] == "no_overlap"]
    times = ", ".join(f"{row['experiment']} {float(row['median_us']) / 1000:.1f} ms" for row in rows_of(run / "results.csv"))
    print(f"{size} B beside {millis} ms: {times}; {len(named)} named", flush=True)
    return len(named) == 1 and "[rendezvous]" in named[0]


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/steps", description="Needs root, and a core for each of two ranks.")
    trials = {"serial": serial, "rendezvous": functools.partial(serial, protocol=""), "progress": progress}
    parser.add_argument("trial", choices=trials)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1, help="draws the ops, sizes and times")
    arguments = parser.parse_args()
    draw = random.Random(arguments.seed)
    trial = trials[arguments.trial]
    with cluster(2) as command:
        command("limit", f"{MBIT}mbit")
        right = sum(trial(command, f"run-{number}", draw) for number in range(arguments.runs))
    print(f"Right in {right} of {arguments.runs} runs.")


if __name__ == "__main__":
    main()
