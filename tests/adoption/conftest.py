import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True)
def one_thread():
    """The libraries' threads would spin while other tests have the cores."""
    with threadpool_limits(1):
        yield
