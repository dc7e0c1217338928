#!/usr/bin/python3
"""Stands in for a program of nccl-tests, whichever it is named as.

It loads NCCL, notes how it was started, and reports the times of the launch that Ringside has just
made in PEER_RUN, scaled. For all_gather_perf, PEER_all_gather holds the factors of its launches in
turn, and LIBRARY_all_gather may name a file to load.
"""
import ctypes
import json
import os
import sys
from pathlib import Path
from statistics import mean

op = Path(sys.argv[0]).name.removesuffix("_perf").replace("alltoall", "all_to_all")
rank = int(os.environ.get("OMPI_COMM_WORLD_RANK", 0))
ranks = int(os.environ.get("OMPI_COMM_WORLD_SIZE", 1))
run = Path(os.environ["PEER_RUN"])

version = ctypes.c_int()
ctypes.CDLL(os.environ.get("LIBRARY_" + op, "libnccl.so.2")).ncclGetVersion(ctypes.byref(version))
latest = max(run.glob("samples/launch-*.jsonl"))
points = [json.loads(line) for line in latest.read_text().splitlines()]
launch = points[0]["launch"]
with open(run.parent / f"{op}-{rank}.calls", "a") as calls:
    print(launch, sorted(os.sched_getaffinity(0)), *sys.argv[1:], file=calls)

if rank == 0:
    factors = os.environ["PEER_" + op].split()
    factor = float(factors[launch % len(factors)])
    print(f"# nccl-tests version 2.19.6 nccl-headers={version.value} nccl-library={version.value}")
    print("# Using devices")
    for one in range(ranks):
        print(f"#  Rank {one} Group 0 Pid {os.getpid() + one} on node device {one} [0x07] Some GPU")
    print("#                              out-of-place               in-place")
    print("# size count type redop root  time algbw busbw #wrong   time algbw busbw #wrong")
    for point in points:
        if point["settings"]["op"] == op:
            size = point["sizeBytes"]
            micros = factor * mean(one["meanNanos"] for one in point["ranks"]) / 1000
            share = (ranks - 1) / ranks * (2 if op == "all_reduce" else 1)
            halves = [
                f"{time:.5f} {size / time / 1000:.2f} {share * size / time / 1000:.2f} 0"
                for time in (micros, 9 * micros)
            ]
            count = size // 4 // (1 if op == "all_reduce" else ranks)
            print(size, count, "float", "sum" if op == "all_reduce" else "none", -1, *halves)
    print("# Out of bounds values : 0 OK")
