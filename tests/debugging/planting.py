"""The sound scripts, and the same with a fault planted."""

import tomllib

from tests.helpers import ROOT

FOLDER = ROOT / "tests" / "debugging"
SOUND = tomllib.loads((FOLDER / "sound.toml").read_text(encoding="utf-8"))
PLANTED = tomllib.loads((FOLDER / "planted.toml").read_text(encoding="utf-8"))["planted"]


def sound_script(name):
    return (FOLDER / "scripts" / f"{name}.py").read_text(encoding="utf-8")


def planted_script(fault, name):
    (plant,) = [plant for plant in PLANTED if (plant["fault"], plant["script"]) == (fault, name)]
    text = sound_script(name)
    for old, new in plant["edits"]:
        assert text.count(old) == 1
        text = text.replace(old, new)
    return text
