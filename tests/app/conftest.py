"""The app and a browser to drive it with.

    def test_stepping(app):
        app.open("view=grow&data=moons")
        app.press("Step")
        assert "gain" in app.narration
        assert len(app.rows("plane.regions")["left"]) == 2

`app.page` is Playwright's page. A console error or an outside request fails the test.

Each such test runs against the server and, with `-m site`, against the static site. One that is
about the server itself says so: `@pytest.mark.served_only("why")`.
"""

import pytest

from tests.app.driver import HOSTS, App, chromium


def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("site") and (only := item.get_closest_marker("served_only")):
            item.add_marker(pytest.mark.skip(*only.args))


@pytest.fixture(scope="session", params=["served", pytest.param("site", marks=pytest.mark.site)])
def host(request):
    """`with host() as url` gives the app; with `sample=True`, that of sample.py."""
    return HOSTS[request.param]


@pytest.fixture(scope="session")
def server(host):
    with host() as url:
        yield url


@pytest.fixture(scope="session")
def app_browser():
    # A page serves many tests, so it keeps its compiled code and seldom collects garbage.
    roomy = "--no-flush-bytecode --min-semi-space-size=32 --initial-old-space-size=400"
    with chromium(f"--js-flags={roomy}") as browser:
        yield browser


@pytest.fixture
def blank(app_browser):
    """A page with no server behind it: `blank.open(path)` shows a saved page."""
    with App(app_browser) as app:
        yield app


@pytest.fixture
def app(app_browser, server):
    with App(app_browser, server) as app:
        yield app
