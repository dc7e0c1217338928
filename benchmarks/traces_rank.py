"""One rank of benchmarks/traces: trains and profiles a DDP job for each line of standard input."""

import json
import statistics
import sys
import time

import torch
import torch.distributed as dist
from torch.profiler import ProfilerActivity, profile, schedule

WARMUPS = 3
STEPS = 8


def train(job: dict, rank: int) -> float:
    """The median step in seconds, by this rank's own clock."""
    torch.manual_seed(job["seed"])
    width = job["width"]
    layers = [part for _ in range(job["layers"]) for part in (torch.nn.Linear(width, width), torch.nn.Tanh())]
    model = torch.nn.parallel.DistributedDataParallel(torch.nn.Sequential(*layers), bucket_cap_mb=job["bucket_mb"])
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    batch = torch.randn(16, width)
    times = []
    with profile(
        activities=[ProfilerActivity.CPU],
        record_shapes=True,
        schedule=schedule(wait=0, warmup=WARMUPS, active=STEPS, repeat=1),
    ) as profiler:
        for _ in range(WARMUPS + STEPS):
            start = time.monotonic()
            if rank == job.get("late_rank"):
                time.sleep(job["late_ms"] / 1000)
            optimizer.zero_grad()
            model(batch).square().mean().backward()
            optimizer.step()
            times.append(time.monotonic() - start)
            profiler.step()
    profiler.export_chrome_trace(f"{job['folder']}/rank{rank}.json")
    return statistics.median(times[WARMUPS:])


def main() -> None:
    rank, ranks, store = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
    torch.set_num_threads(1)
    dist.init_process_group("gloo", init_method=f"file://{store}", rank=rank, world_size=ranks)
    for line in sys.stdin:
        print(train(json.loads(line), rank), flush=True)
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
