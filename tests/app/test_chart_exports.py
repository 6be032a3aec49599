"""The Export menu saves each chart that is on the screen."""

from xml.etree import ElementTree

import pytest


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("data=moons&depth=2&step=1", "mean entropy of the leaves"),
        ("data=moons&conditioner=bagging&members=3&step=3&detail=search", "is shuffled"),
        ("view=stream&data=blobs&rows=1000&step=2", "ε, the bound"),
        ("view=compare&data=moons&step=2", "right"),
        ("view=evaluate&part=complexity", "standard error"),
        ("view=evaluate&part=mistakes", "false alarm rate"),
        ("view=evaluate&part=features", "Partial dependence"),
        ("view=evaluate&part=variance", "A stump"),
    ],
)
def test_every_chart_on_the_screen_is_in_the_menu(app, link, said):
    app.open(link).press("Export")
    texts = []
    for button in app.page.locator("#export-charts").get_by_role("button", name="SVG").all():
        with app.page.expect_download() as pending:
            button.click()
        texts += ElementTree.parse(pending.value.path()).getroot().itertext()
    assert said in " ".join(texts)
