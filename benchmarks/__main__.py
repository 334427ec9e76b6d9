import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks import challenges, debugging, grading, learning, screens, sizes, training

GROUPS = {
    "learning": learning.rows,
    "training": training.rows,
    "screens": screens.rows,
    "challenges": challenges.rows,
    "debugging": debugging.rows,
    "grading": grading.rows,
    "sizes": sizes.rows,
}


def main():
    chosen = sys.argv[1:] or list(GROUPS)
    if not set(chosen) <= set(GROUPS):
        sys.exit(f"Choose from {', '.join(GROUPS)}.")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print("\n| what | measured | target |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_STATE_HOME"] = os.environ["XDG_DATA_HOME"] = str(Path(folder, "home"))
        for group in chosen:
            print(f"| **`python -m benchmarks {group}`** | | |")
            for row in GROUPS[group]():
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
