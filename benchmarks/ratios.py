"""The benchmark's statistics. docs/speed.md says why these.

The examples are worked by hand; scripts/test runs them.
"""

import random
import statistics
from collections import Counter
from typing import Callable, NamedTuple, Sequence


def mid_median(samples: Sequence[float]) -> float:
    """A median that moves smoothly between the steps of a coarse clock.

    Each distinct value stands at the middle of the ranks that it fills, and the middle rank is
    interpolated between them. Without ties it is the plain median.

    >>> mid_median([3, 1, 2]), mid_median([1, 2, 3, 10]), mid_median([7, 7])
    (2.0, 2.5, 7.0)
    >>> mid_median([280] * 3 + [290])
    282.5
    """
    middle = len(samples) / 2
    seen, below = 0, None
    for value, count in sorted(Counter(samples).items()):
        rank = seen + count / 2
        if rank >= middle:
            if below is None:
                return float(value)
            lower_value, lower_rank = below
            return lower_value + (value - lower_value) * (middle - lower_rank) / (rank - lower_rank)
        seen, below = seen + count, (value, rank)
    raise ValueError("no samples")


def lower_quartile(launches: Sequence[float]) -> float:
    """What a fast launch gives, so long as fewer than about seven in ten are slow.

    >>> lower_quartile([590, 280, 600, 290, 610]), lower_quartile([10, 20]), lower_quartile([5])
    (290.0, 12.5, 5.0)
    """
    ordered = sorted(launches)
    index, share = divmod((len(ordered) - 1) / 4, 1)
    lower = ordered[int(index)]
    return lower + share * (ordered[min(int(index) + 1, len(ordered) - 1)] - lower)


class Ratio(NamedTuple):
    value: float
    interval: tuple[float, float] | None

    def __str__(self) -> str:
        spread = " ({:.2f}-{:.2f})".format(*self.interval) if self.interval else ""
        return f"{self.value:.2f}{spread}"


def bootstrap(statistic: Callable[..., float], *groups: Sequence[float]) -> Ratio:
    """The statistic of groups of launches, with a 90% interval if each has two or more."""
    value = statistic(*groups)
    if min(map(len, groups)) < 2:
        return Ratio(value, None)
    draw = random.Random(0).choices
    resampled = sorted(statistic(*(draw(g, k=len(g)) for g in groups)) for _ in range(2000))
    return Ratio(value, (resampled[100], resampled[-101]))


def ratio(launches: Sequence[float], floor: Sequence[float]) -> Ratio:
    """The ratio of lower quartiles, with a 90% bootstrap interval over launches.

    >>> print(ratio([30, 30], [20, 20]))
    1.50 (1.50-1.50)
    >>> print(ratio([10, 20], [10, 10]))
    1.25 (1.00-2.00)
    >>> print(ratio([30], [20]))
    1.50
    """
    return bootstrap(lambda own, c: lower_quartile(own) / lower_quartile(c), launches, floor)


def launch_ratio(turns: Sequence[tuple[float, float, float]]) -> float | None:
    """The median of own / C over one launch's (C before, own, C after).

    A turn counts only if C's two figures are within 20% of each other, so that the machine kept
    its state. Ringside's own figure has no say in that.

    >>> launch_ratio([(100, 110, 100), (190, 220, 210), (100, 100, 250)])
    1.1
    >>> print(launch_ratio([(100, 100, 250)]))
    None
    """
    ratios = [2 * own / (a + b) for a, own, b in turns if max(a, b) <= 1.2 * min(a, b)]
    return statistics.median(ratios) if ratios else None


def paired_ratio(launches: Sequence[Sequence[tuple[float, float, float]]]) -> Ratio | None:
    """The median of the launches' ratios, with a 90% bootstrap interval over launches.

    Turns of one launch agree far better than two launches do, so more of them narrow nothing.

    >>> print(paired_ratio([[(100, 90, 100)] * 50, [(100, 120, 100)], [(100, 100, 250)]]))
    1.05 (0.90-1.20)
    >>> print(paired_ratio([[(100, 90, 100)] * 50]))
    0.90
    >>> print(paired_ratio([[(100, 100, 250)]]))
    None
    """
    ratios = [value for value in map(launch_ratio, launches) if value is not None]
    return bootstrap(statistics.median, ratios) if ratios else None
