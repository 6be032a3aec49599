"""The main path in Firefox, which is driven through Marionette, its own WebDriver server."""

import os
import shutil
import subprocess

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

from tests.app.driver import free_port
from tests.app.test_layout import LEGIBILITY

PREFERENCES = """
user_pref("marionette.port", {port});
user_pref("browser.download.folderList", 2);
user_pref("browser.download.dir", "{downloads}");
user_pref("browser.download.alwaysOpenPanel", false);
"""
PLACE = """const [plot] = explorer.player.stage.figures.get("plane").plots();
const {left, top} = plot.el.getBoundingClientRect(), [x, y] = arguments;
return [left + plot.frame.x_scale.compute(x), top + plot.frame.y_scale.compute(y)];"""


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def run(self, script, *values):
        return self.driver.execute_script(script, values, sandbox=None)

    def until(self, condition):
        return Wait(self.driver, timeout=90).until(lambda _: condition())

    def settle(self):
        self.until(lambda: self.run("return document.documentElement.dataset.state") == "ready")

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def press(self, name):
        path = f'//button[normalize-space()="{name}"]'
        self.until(
            lambda: [b for b in self.driver.find_elements(By.XPATH, path) if b.is_displayed()]
        )[0].click()
        self.settle()

    def says(self, words):
        self.until(lambda: words in self.find("[role=status]").text)

    def drag(self, start, end):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        start, end = ([round(at) for at in self.run(PLACE, *place)] for place in (start, end))
        mouse.pointer_move(*start).pointer_down().pointer_move(*end, duration=100)
        mouse.pointer_up().perform()


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("This test needs Firefox on PATH.")
    port, profile = free_port(), tmp_path / "profile"
    profile.mkdir()
    (profile / "user.js").write_text(PREFERENCES.format(port=port, downloads=tmp_path))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, env=os.environ | {"HOME": str(profile)}) as process:
        try:
            driver = Marionette("127.0.0.1", port=port)
            driver.start_session(timeout=120)
            driver.set_window_rect(width=1366, height=850)
            yield Firefox(driver)
            driver.delete_session()
        finally:
            process.terminate()


def test_the_main_path(firefox, server, tmp_path):
    firefox.driver.navigate(f"{server}?data=dozen&test=0")
    firefox.settle()
    firefox.press("Step")
    firefox.says("x ≥ 4.5, gain 0.459")
    assert firefox.run(f"return (\n{LEGIBILITY}\n)(11)") == []

    firefox.find('[name="sharpener"] [value="fern"]').click()
    firefox.says("Level 1")
    firefox.find('[name="sharpener"] [value="tree"]').click()
    firefox.says("Node 1")

    # One A lies left of x = 1.5, so that cut gains 1 − 11/12 × H(5/11) = 0.089.
    firefox.press("Reset")
    firefox.press("Your turn")
    firefox.says("Your")
    firefox.drag((6, 5), (1.5, 5))
    firefox.until(lambda: "0.0888" in firefox.find('[data-panel="meter"]').text)
    firefox.press("Back to Grow")

    table = tmp_path / "plants.csv"
    table.write_text(
        "water,grew\n" + "".join(f"{n},{'no' if n < 10 else 'yes'}\n" for n in range(20))
    )
    firefox.find('[data-upload="own-upload"]').send_keys(str(table))
    firefox.press("Use this table")
    firefox.until(lambda: "plants" in firefox.driver.title)
    firefox.settle()
    firefox.press("Reset")
    firefox.press("Step")
    firefox.says("water ≥")

    firefox.press("Export")
    firefox.press("Stand-alone page (HTML)")
    [saved] = firefox.until(
        lambda: [
            file
            for file in tmp_path.glob("*.html")
            if file.read_bytes().endswith((b"</html>", b"</html>\n"))
        ]
    )
    firefox.driver.navigate(saved.as_uri())
    firefox.settle()
    firefox.press("Finish")
    firefox.says("0% on training rows")
