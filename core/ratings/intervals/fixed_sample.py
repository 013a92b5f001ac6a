"""The interval of a mean score, from a number of blocks that was fixed beforehand."""

from collections.abc import Sequence

import numpy as np

from commune.core.ratings.intervals.scale import Estimate
from commune.core.ratings.intervals.student import estimate
from commune.core.ratings.results.finishes import Floats


def fixed_sample_estimate(variants: Sequence[Floats]) -> Estimate:
    """The mean over variants of their blocks' mean score, with Student's interval.

    Each variant's scatter includes an imagined block that is off by 1, so that a few blocks
    which happen to agree prove nothing.
    """
    mean = np.mean([blocks.mean() for blocks in variants])
    variances = [(one.var() + 1 / len(one)) / max(len(one) - 1, 1) for one in variants]
    freedom = min(map(len, variants)) - 1
    return estimate(float(mean), float(sum(variances)) / len(variants) ** 2, freedom)
