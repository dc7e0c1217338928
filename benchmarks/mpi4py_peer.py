"""floor.c's loop in mpi4py. Takes OP:BYTES:WARMUPS:TRIALS... and prints as `floor --samples`."""

import mmap
import statistics
import sys
from array import array
from functools import partial
from time import monotonic_ns

from mpi4py import MPI

WORLD = MPI.COMM_WORLD


def page_aligned(size: int) -> memoryview:
    memory = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    pattern = array("f", ((i + WORLD.rank) % 251 for i in range(1024))).tobytes()
    for start in range(0, size, len(pattern)):
        memory.write(pattern[: size - start])
    return memoryview(memory)


def bind(op: str, send: list, receive: list):
    def ping():
        WORLD.Send(send, 1)
        WORLD.Recv(receive, 1, 0)

    def pong():
        WORLD.Recv(receive, 0, 0)
        WORLD.Send(send, 0)

    return {
        "all_reduce": partial(WORLD.Allreduce, send, receive, MPI.SUM),
        "broadcast": partial(WORLD.Bcast, send if WORLD.rank == 0 else receive, 0),
        "pt2pt": ping if WORLD.rank == 0 else pong,
    }[op]


def own_times(call, calls: int) -> array:
    times = array("d", bytes(8 * calls))
    barrier = WORLD.Barrier
    for i in range(calls):
        barrier()
        start = monotonic_ns()
        call()
        times[i] = monotonic_ns() - start
    return times


def main() -> None:
    if WORLD.size != 2:
        sys.exit("needs two ranks, from the mpirun of the MPI that mpi4py was built with")
    fields = [text.split(":") for text in sys.argv[1:]]
    points = [(op, *map(int, numbers)) for op, *numbers in fields]
    largest = max(size for _, size, _, _ in points)
    send, receive = page_aligned(largest), page_aligned(largest)
    for op, size, warmups, trials in points:
        call = bind(op, [send[:size], MPI.FLOAT], [receive[:size], MPI.FLOAT])
        own = own_times(call, warmups + trials)[warmups:]
        slowest = array("d", own)
        WORLD.Allreduce(own, slowest, MPI.MAX)
        if WORLD.rank == 0:
            samples = [time / 2 for time in own] if op == "pt2pt" else slowest
            print(op, size, statistics.median(samples), *samples)


if __name__ == "__main__":
    main()
