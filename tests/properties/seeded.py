"""What the property tests share: the same examples in every run, and the incidents to draw from."""

from functools import cache
from random import Random

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

from tests.properties import incidents


def examples(count):
    # A seed has no smaller neighbour, so shrinking would only take time.
    return settings(
        max_examples=count,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.explicit, Phase.generate],
        suppress_health_check=list(HealthCheck),
    )


@cache
def report_on(name):
    return incidents.analyze(incidents.shipped()[name])


seeds = st.integers(0, 2**32)
randoms = seeds.map(Random)
any_incident = st.sampled_from(sorted(incidents.shipped()))
with_logs = st.sampled_from(
    [name for name, files in sorted(incidents.shipped().items()) if any(f.kind == "log" for f in files)]
)
