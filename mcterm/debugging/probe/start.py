"""`python start.py SCRIPT ARGUMENT…` runs a script under the probe, on a Python that need not have mcterm."""

import importlib
import importlib.util
import sys
from pathlib import Path

_PACKAGE = "mcterm_probe"


def main() -> None:
    sys.path[0] = str(Path(sys.argv[1]).resolve().parent)  # as `python SCRIPT` has it
    spec = importlib.util.spec_from_file_location(_PACKAGE, Path(__file__).with_name("__init__.py"))
    assert spec
    sys.modules[_PACKAGE] = importlib.util.module_from_spec(spec)
    importlib.import_module(f"{_PACKAGE}.runner").run(sys.argv[1], sys.argv[2:])


if __name__ == "__main__":
    main()
