"""Take a picture of a run's report, such as the one in the README.

python benchmarks/screenshot.py RUN docs/report.png
"""

import argparse
import sys
import tempfile
from pathlib import Path

from vibesim.api.report import report

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from browser import chromium, visit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--at", default="", help="A place on the page, such as gap or chain=3.")
    parser.add_argument("--width", type=int, default=1120)
    parser.add_argument("--height", type=int, help="By default, down to the end of the findings.")
    parser.add_argument("--dark", action="store_true")
    asked = parser.parse_args()

    size = {"width": asked.width, "height": asked.height or 900}
    look = {"color_scheme": "dark" if asked.dark else "light", "device_scale_factor": 1.5}
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        written = report(asked.run, Path(folder)).page
        with visit(browser, written, f"#{asked.at}", viewport=size, **look) as page:
            if not asked.height and not asked.at:
                box = page.locator("section").first.bounding_box()
                page.set_viewport_size(size | {"height": round(box["y"] + box["height"] + 16)})
            page.screenshot(path=asked.picture)
    print(asked.picture)


if __name__ == "__main__":
    main()
