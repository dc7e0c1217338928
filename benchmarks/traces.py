"""Trials of trace. Start them through benchmarks/traces."""

import argparse
import contextlib
import json
import os
import random
import shutil
import statistics
import subprocess
from pathlib import Path

from links import RINGSIDE, ROOT, WORK, cluster, cluster_script, output_of, rows_of, timed

MBIT = 400
# How the last sentence of trace begins.
VERDICTS = {
    "none": "In line with this cluster",
    "late": "Late rank",
    "slow": "Slower than this cluster can do",
    "tiny": "Limited by latency",
}


@contextlib.contextmanager
def pytorch_on(hosts: list[str]):
    """Yields a function that runs a job, and gives its step time. PyTorch starts only once."""
    program = ["env", "GLOO_SOCKET_IFNAME=eth0", os.environ["TRACES_PYTHON"], "-B", ROOT / "benchmarks/traces_rank.py"]
    log = WORK / "pytorch.log"
    with log.open("w", encoding="utf-8") as errors:
        ranks = [
            subprocess.Popen(
                [*cluster_script(), "on", host, *program, str(rank), str(len(hosts)), WORK / "store"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                encoding="utf-8",
            )
            for rank, host in enumerate(hosts)
        ]

    def train(job: dict) -> float:
        for rank in ranks:
            print(json.dumps(job), file=rank.stdin, flush=True)
        answers = [rank.stdout.readline() for rank in ranks]
        if not all(answers):
            raise SystemExit(f"PyTorch failed:\n{log.read_text(encoding='utf-8')}")
        return statistics.median(map(float, answers))

    try:
        yield train
    finally:
        for rank in ranks:
            rank.kill()
            rank.wait()


def draw_job(fault: str, ranks: int, draw: random.Random) -> dict:
    job = {"width": draw.randrange(384, 641, 32), "layers": draw.randint(3, 6), "bucket_mb": draw.choice([1, 2, 25])}
    if fault == "late":
        job |= {"late_rank": draw.randrange(ranks), "late_ms": draw.randint(40, 120)}
    elif fault == "slow":
        job |= {"slow_rank": draw.randrange(ranks), "mbit": round(MBIT / draw.uniform(2, 4))}
    elif fault == "tiny":
        # DDP never splits a tensor, so only small layers make small buckets.
        job |= {"width": draw.randint(8, 16), "layers": draw.randint(30, 60), "bucket_mb": 0.0001}
    return job


def on_namespaces(arguments) -> None:
    draw = random.Random(arguments.seed)
    hosts = [f"node-{letter}" for letter in "abcdefgh"[: arguments.hosts]]
    where = ["-Phosts=" + ",".join(hosts)]
    arguments.keep.mkdir(parents=True, exist_ok=True)
    curve, script = arguments.keep / "curve", WORK / "curve.groovy"
    # Open MPI's own choice can leave half of a link unused, and trace takes the faster curve.
    script.write_text(
        f"experiment('curve') {{ hosts param('hosts', null); ranks {len(hosts)}; device host; "
        "ops all_reduce; sizes 8.B..16.MiB; budget 300.ms; env OMPI_MCA_coll_tuned_use_dynamic_rules: 1, "
        "OMPI_MCA_coll_tuned_allreduce_algorithm: [null, 'ring'] }",
        encoding="utf-8",
    )
    right = 0
    errors = {fault: [] for fault in VERDICTS}
    with cluster(len(hosts)) as command:
        command("limit", f"{MBIT}mbit")
        command("run", *RINGSIDE, script, *where, "--out", curve)
        with pytorch_on(hosts) as train:
            for number in range(arguments.runs):
                fault = list(VERDICTS)[number % len(VERDICTS)]
                job = draw_job(fault, len(hosts), draw)
                folder = arguments.keep / f"{number + 1}-{fault}"
                (folder / "traces").mkdir(parents=True)
                if fault == "slow":
                    command("limit", f"{job['mbit']}mbit", hosts[job["slow_rank"]])
                seconds = train(job | {"seed": number, "folder": str(folder.resolve() / "traces")})
                said = output_of(*RINGSIDE, "trace", folder / "traces", "--out", folder / "out", "--against", curve)
                verdict = said.splitlines()[-1]
                late = [int(row["rank"]) for row in rows_of(folder / "out/ranks.csv") if row["verdict"] == "late"]
                is_right = verdict.startswith(VERDICTS[fault]) and late == ([job["late_rank"]] if fault == "late" else [])
                right += is_right
                print(f"{folder.name} {job}: {'right' if is_right else 'WRONG'}\n  {verdict}", flush=True)
                if arguments.replay:
                    replay = [folder / "out/replay.groovy", *where, "-Pbudget=2s", "--out", folder / "replay"]
                    command("run", *RINGSIDE, *replay)
                    (row,) = rows_of(folder / "replay/results.csv")
                    replayed = float(row["median_us"]) / 1e6
                    errors[fault].append(replayed / seconds - 1)
                    print(f"  step {seconds * 1000:.0f} ms, replay {replayed * 1000:.0f} ms: {errors[fault][-1]:+.0%}", flush=True)
                if fault == "slow":
                    command("limit", f"{MBIT}mbit", hosts[job["slow_rank"]])
    print(f"Right in {right} of {arguments.runs} jobs.")
    for fault, found in errors.items():
        if found:
            print(
                f"Replay against job, {fault}: median {statistics.median(found):+.0%}, from {min(found):+.0%} "
                f"to {max(found):+.0%}; {sum(abs(error) <= 0.15 for error in found)} of {len(found)} within 15%."
            )


def step_events(number: int, layers: int):
    """A step in today's NCCL layout: each layer has 20 ops with their kernels, and an all-reduce."""

    def event(category, name, thread, start, length, args):
        return {"ph": "X", "cat": category, "name": name, "pid": 1, "tid": thread, "ts": start, "dur": length, "args": args}

    origin = 4e12 + number * layers * 2500.125
    yield event("user_annotation", f"ProfilerStep#{number}", 1, origin, layers * 2500, {})
    for op in range(layers * 21):
        start, serial = origin + op * 110.5, number * layers * 21 + op
        ids = {"External id": serial, "correlation": serial + 7}
        if op % 21 < 20:
            shapes = {"Input Dims": [[64, 4096], [4096, 4096]], "Input type": ["float", "float"]}
            yield event("cpu_op", "aten::mm", 1, start, 30.25, ids | shapes)
            yield event("kernel", "ampere_sgemm_128x64_nn", 7, start + 20, 90.5, ids | {"grid": [8, 1, 1]})
        else:
            fields = {"Collective name": "allreduce", "dtype": "Float", "In msg nelems": 1 << 20, "Out msg nelems": 1 << 20}
            fields |= {"Group size": 2, "Process Group Name": "0", "Process Group Ranks": "[0, 1]"}
            yield event("cpu_op", "record_param_comms", 1, start, 30.25, ids | fields)
            yield event("user_annotation", "nccl:all_reduce", 1, start + 5, 20.25, {})
            yield event("kernel", "ncclDevKernel_AllReduce_Sum_f32_RING_LL", 20, start + 20, 180.5, ids | fields)
        yield event("cuda_runtime", "cudaLaunchKernel", 1, start + 10, 5.125, ids)


def speed(arguments) -> None:
    layers = 100
    for megabytes in arguments.megabytes:
        file, out, steps = WORK / "large.json", WORK / "large", 0
        with file.open("w", encoding="utf-8") as text:
            text.write('{"distributedInfo": {"backend": "nccl", "rank": 0, "world_size": 2}, "traceEvents": [\n')
            while text.tell() < megabytes * 1e6:
                text.write(json.dumps(list(step_events(steps, layers)))[1:-1] + ",\n")
                steps += 1
            text.write("{}]}\n")
        cost = timed("trace", file, "--out", out)
        (row,) = rows_of(out / "collectives.csv")
        print(f"{file.stat().st_size / 1e6:.0f} MB: {cost}; found {row['calls']} of {steps * layers} calls.", flush=True)
        shutil.rmtree(out)


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/traces")
    trials = parser.add_subparsers(dest="trial", required=True)
    about = "DDP jobs on namespace hosts, in turn with no fault, a late rank, a slow link and tiny buckets; needs root"
    trial = trials.add_parser("jobs", help=about)
    trial.add_argument("--runs", type=int, default=20)
    trial.add_argument("--seed", type=int, default=1, help="draws the models, and the faults' places and sizes")
    trial.add_argument("--hosts", type=int, default=4, choices=range(2, 9))
    trial.add_argument("--replay", action=argparse.BooleanOptionalAction, default=True, help="also run each replay.groovy")
    trial.add_argument("--keep", type=Path, default=WORK, help="a new folder for the traces and runs")
    trial.set_defaults(run=on_namespaces)
    trial = trials.add_parser("speed", help="time and memory for made-up traces")
    trial.add_argument("--megabytes", type=int, nargs="+", default=[250, 500, 1000])
    trial.set_defaults(run=speed)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
