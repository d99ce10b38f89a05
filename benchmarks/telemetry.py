"""What telemetry adds to the quickest calls, as a ratio of median CPU times.

python benchmarks/telemetry.py
"""

import statistics
import time
from itertools import count

import claimledger

ROUNDS = 1500


def ratio(method, run):
    """The call against its bare method, taking turns to go first."""
    times = {method: [], method.__wrapped__: []}
    for turn in range(ROUNDS):
        for each in list(times)[:: 1 if turn % 2 else -1]:
            start = time.thread_time_ns()
            run(each)
            times[each].append(time.thread_time_ns() - start)
    observed, bare = map(statistics.median, times.values())
    return observed / bare


def measure(state):
    with claimledger.open(":memory:") as ledger:
        ledger.claim("Kelpworks Ltd", "ceo", "Dana Royle", source="registry")
        view, firms = ledger.as_of(), (f"Firm {number} Ltd" for number in count())
        claim = ratio(
            claimledger.Ledger.claim,
            lambda it: it(ledger, next(firms), "ceo", "Dana Royle", source="registry"),
        )
        get = ratio(claimledger.View.get, lambda it: it(view, "Kelpworks Ltd", "ceo"))
    print(f"| {state} | {claim:.2f} | {get:.2f} |")


def main():
    measure("Not imported")
    from opentelemetry import metrics, trace
    from opentelemetry.sdk.metrics import MeterProvider
    from opentelemetry.sdk.metrics.export import InMemoryMetricReader
    from opentelemetry.sdk.trace import TracerProvider

    measure("Imported, with no provider")
    trace.set_tracer_provider(TracerProvider())
    metrics.set_meter_provider(MeterProvider([InMemoryMetricReader()]))
    measure("Set up with the SDK, before any export")


if __name__ == "__main__":
    main()
