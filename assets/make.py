"""Make the README's pictures from the running app: python -m assets.make"""

import io
from pathlib import Path

from PIL import Image

from tests.app.driver import App, chromium, running

HERE = Path(__file__).parent
SCENES = [  # a link, and the steps to show
    ("view=grow&data=moons&depth=4", range(8)),
    ("view=grow&data=moons&sharpener=fern&depth=3", range(1, 4)),
    ("view=grow&data=moons&sharpener=trunk", range(1, 4)),
    ("view=grow&data=moons&preset=random-forest", (1, 3, 10, 100)),
]


def main():
    frames = []
    with running() as url, chromium() as browser, App(browser, url) as app:
        for link, steps in SCENES:
            app.open(f"{link}&theme=light")
            for step in steps:
                app.seek(step).page.evaluate("document.activeElement.blur()")
                shot = app.page.screenshot()
                frames.append(Image.open(io.BytesIO(shot)).convert("RGB"))
    # Step 3 comes first, so that a viewer which shows only one frame shows a tree at work.
    frames.insert(0, frames[3])
    frames[0].save(
        HERE / "grow.webp", save_all=True, append_images=frames[1:], duration=1300, quality=85
    )


if __name__ == "__main__":
    main()
