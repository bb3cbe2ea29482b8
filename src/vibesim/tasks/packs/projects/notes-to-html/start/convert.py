"""Turn notes into HTML."""

import sys
from pathlib import Path

if __name__ == "__main__":
    for line in Path(sys.argv[1]).read_text().splitlines():
        print(f"<p>{line}</p>")
