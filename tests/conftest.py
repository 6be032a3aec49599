import gc
import os
import signal

from hypothesis import HealthCheck, settings

# The workers fill the cores, and the libraries' own threads would only spin while they wait.
for library in ("OMP", "OPENBLAS"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")

# Collection makes a million objects that last, which the collector would go through time and again.
gc.set_threshold(50_000)

# A shell starts its background jobs with Ctrl+C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "served_only(reason): a browser test of the server itself")


def pytest_collection_finish():
    gc.freeze()
