import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from mcterm.worlds.bundled import BUNDLED
from tests.helpers import MCTERM, ROOT


def test_a_wheel_holds_everything_and_runs_outside_the_checkout():
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(Path("dist").resolve()), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall("site")
        assert {"mcterm/tui/mcterm.tcss", *(f"mcterm/levels/{name}.txt" for name in BUNDLED)} <= {
            *archive.namelist()
        }

    def output(*command):
        environment = os.environ | {"PYTHONPATH": "site"}
        return subprocess.run(command, env=environment, capture_output=True, check=True).stdout.decode()

    assert Path(output(sys.executable, "-c", "import mcterm; print(mcterm.__file__)")).is_relative_to(
        Path.cwd()
    )
    assert "−13" in output(*MCTERM, "solve", "cliff")
    assert '"passed":true' in output(*MCTERM, "challenge", "mind-the-gap", "--epsilon", "0.2", "--json")
    script = ROOT / "tests" / "debugging" / "scripts" / "cliff_sarsa_plain.py"
    assert '"method":"sarsa"' in output(*MCTERM, "debug", str(script), "--json")
