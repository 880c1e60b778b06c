"""Writes ../reference/scipy.json: SciPy's and statsmodels' answers for statistics.test.ts."""
import json
from pathlib import Path

import numpy as np
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import NormalIndPower

rng = np.random.default_rng(1)
a, b, c = (np.round(rng.gamma(2, scale, n), 3) for scale, n in [(10, 200), (12, 200), (30, 17)])
p = [0.01, 0.04, 0.03, 0.005, 0.6, 0.04]


def bootstrap(samples, statistic):
    return list(stats.bootstrap(samples, statistic, method="percentile", n_resamples=50_000, rng=rng).confidence_interval)


values = {
    "a": a.tolist(),
    "b": b.tolist(),
    "c": c.tolist(),
    "welch": [stats.ttest_ind(x, y, equal_var=False).pvalue for x, y in [(a, b), (a, c), (a, b + 30)]],
    "pairedT": stats.ttest_rel(a, b).pvalue,
    "wilson": [[k, n, *stats.binomtest(k, n).proportion_ci(method="wilson")] for k, n in [(0, 50), (7, 1000), (25, 50), (3, 3)]],
    "fisher": [
        [k, n, j, m, stats.fisher_exact([[k, n - k], [j, m - j]]).pvalue]
        for k, n, j, m in [(7, 1000, 11, 1000), (14, 1000, 20, 1000), (0, 50, 0, 50), (9, 10, 1, 12), (490, 100_000, 380, 100_000), (5, 5, 7, 7)]
    ],
    "mcnemar": [[k, j, stats.binomtest(k, k + j).pvalue] for k, j in [(1, 9), (12, 5), (4, 4), (300, 100), (0, 1)]],
    "holm": [p, multipletests(p, method="holm")[1].tolist()],
    "trialsNeeded": [[gap, sd, NormalIndPower().solve_power(gap / sd, alpha=0.05, power=0.8)] for gap, sd in [(5, 30), (2, 4)]],
    "mean": bootstrap((a,), np.mean),
    "ratio": bootstrap((a, b), lambda x, y, axis: x.mean(axis) / y.mean(axis)),
    "median": [list(stats.quantile_test(x).confidence_interval()) for x in (a, c)],
}
(Path(__file__).parent.parent / "reference" / "scipy.json").write_text(json.dumps(values) + "\n")
