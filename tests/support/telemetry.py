"""Collects what is emitted, without setting OpenTelemetry's providers for the whole process."""

import logging
from contextlib import contextmanager

import pytest
from opentelemetry import metrics, trace
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from claimledger.services import telemetry


class Emitted:
    def __init__(self, caplog):
        self._caplog, self._spans, self._reader = (
            caplog,
            InMemorySpanExporter(),
            InMemoryMetricReader(),
        )
        self.tracers, self.meters = TracerProvider(), MeterProvider([self._reader])
        self.tracers.add_span_processor(SimpleSpanProcessor(self._spans))

    @property
    def spans(self):
        return self._spans.get_finished_spans()

    @property
    def records(self):
        return [it for it in self._caplog.records if it.name.startswith("claimledger")]

    def points(self, name):
        [resource] = self._reader.get_metrics_data().resource_metrics
        found = [it for scope in resource.scope_metrics for it in scope.metrics if it.name == name]
        return [point for metric in found for point in metric.data.data_points]

    def text(self):
        """All of it, with every field."""
        records = [f"{logging.Formatter().format(it)} {vars(it)}" for it in self.records]
        spans = [span.to_json() for span in self.spans]
        return "\n".join([*spans, self._reader.get_metrics_data().to_json(), *records])


@contextmanager
def collecting(caplog):
    emitted = Emitted(caplog)
    with pytest.MonkeyPatch.context() as patch, caplog.at_level(logging.DEBUG):
        patch.setattr(trace, "get_tracer_provider", lambda: emitted.tracers)
        patch.setattr(metrics, "get_meter", emitted.meters.get_meter)
        telemetry._instruments.cache_clear()
        try:
            yield emitted
        finally:
            telemetry._instruments.cache_clear()
