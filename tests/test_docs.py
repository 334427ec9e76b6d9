"""The manual's examples run and print what it shows, and its lists are whole."""

import re
import shutil
from pathlib import Path

import pytest

import mcterm
from mcterm.cli import launch
from mcterm.cli.main import commands
from mcterm.debugging.faults import KINDS
from mcterm.game.campaign.challenge_file import TUNABLE, TYPES
from mcterm.game.campaign.measures import MEASURES
from mcterm.support import limits
from mcterm.tui.campaign import SCREENS
from mcterm.tui.campaign.chapters import CampaignScreen
from mcterm.tui.screens.drill import DrillScreen
from mcterm.tui.screens.duel import DuelScreen
from mcterm.tui.screens.editor import EditorScreen
from mcterm.tui.screens.home import HomeScreen
from mcterm.tui.screens.opponent import OpponentScreen
from mcterm.tui.screens.script import ScriptScreen
from mcterm.tui.screens.table import TableScreen
from mcterm.tui.screens.versus import VersusScreen
from mcterm.tui.screens.watch import WatchScreen
from mcterm.worlds.header import all_keys
from tests.debugging.planting import planted_script
from tests.helpers import ROOT, run

PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def text_of(name):
    return PAGES[name].read_text(encoding="utf-8")


def examples(name):
    return re.findall(r"^```(sh|console|python|toml)\n(.*?)^```", text_of(name), re.DOTALL | re.MULTILINE)


def squeezed(text):
    return " ".join(text.split())


@pytest.mark.parametrize("name", [name for name in PAGES if examples(name)])
def test_examples(name, monkeypatch):
    monkeypatch.setattr(launch, "need_terminal", lambda instead: None)
    monkeypatch.setattr(launch, "run", lambda opening: None)  # up to the point where the app opens
    shutil.copytree(ROOT / "levels", "levels")
    Path("my_agent.py").write_text(planted_script("last-visit", "lake_mc_sums_and_counts"), encoding="utf-8")
    names = {}
    for language, code in examples(name):
        if language == "python":
            exec(code, names)
        elif language == "toml":
            Path("level.txt").write_text(code, encoding="utf-8")
            assert run("train level.txt").exit_code == 0
        else:
            follow(code, shows_output=language == "console")


def follow(transcript, shows_output):
    for line in transcript.splitlines():
        if command := re.fullmatch(r"(?:\$ )?mcterm\b(.*?)(?: +#.*)?", line):
            result = run(command[1])
            assert result.exit_code == 0, (line, result.stderr)
        elif shows_output:
            assert squeezed(line) in squeezed(result.stdout)


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text_of(name)):
        target = PAGES[name].parent / path if path else PAGES[name]
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_every_flag_header_key_and_python_name_is_described():
    manual = "".join(map(text_of, PAGES))
    for command in commands.commands.values():
        for flag in (flag for parameter in command.params for flag in parameter.opts if flag[0] == "-"):
            assert flag in manual or f"`{flag[2:].replace('-', '_')}`" in manual
    assert [key for key in all_keys() if not re.search(rf"`\[?{key}\b", text_of("levels.md"))] == []
    assert [name for name in mcterm.__all__ if f"`{name}" not in text_of("python.md")] == []


@pytest.mark.parametrize(
    ("page", "screens"),
    [
        ("keys.md", [HomeScreen, WatchScreen, DuelScreen, EditorScreen]),
        ("matches.md", [OpponentScreen, VersusScreen, DrillScreen]),
        ("challenges.md", [CampaignScreen, *SCREENS.values()]),
    ],
)
def test_every_key_is_described(page, screens):
    keys = {binding.key_display for screen in screens for binding in screen.BINDINGS if binding.tooltip}
    assert [key for key in keys if f"`{key}`" not in text_of(page)] == []


@pytest.mark.parametrize(("page", "screen"), [("debugging.md", ScriptScreen), ("grading.md", TableScreen)])
def test_every_key_beyond_the_watch_screens_is_described(page, screen):
    own, *_ = screen.KEYS.values()
    assert [binding.key for binding in own if f"`{binding.key_display}`" not in text_of(page)] == []


def test_every_fault_is_described():
    assert [code for code in KINDS if f"| `{code}` |" not in text_of("debugging.md")] == []


def test_every_key_and_limit_of_a_challenge_file_is_described():
    names = [*TYPES, *MEASURES, *TUNABLE, *(key for kind in TYPES.values() for key in kind.fields)]
    assert [name for name in names if not re.search(rf"[`.]{name}\b", text_of("challenges.md"))] == []
    counts = limits.CROWD, limits.CROWD_EPISODES, limits.CHALLENGE_STATES, limits.BLIND_EPISODES
    assert [count for count in counts if f" {count:,} " not in squeezed(text_of("challenges.md"))] == []


def test_the_stated_limits_are_the_real_ones():
    counts = limits.MAP_SIDE, limits.HEADER_CHARACTERS, limits.OUTCOMES, limits.MAX_STEPS, limits.RUNS
    counts += limits.PICKLE_INSTRUCTIONS, limits.TABLE_NESTING, limits.TABLE_ARCHIVE_ARRAYS
    sizes = limits.LEVEL_FILE_BYTES, limits.TABLE_FILE_BYTES, limits.SAVE_UNPACKED_BYTES
    stated = [f"{count:,}" for count in counts] + [f"{size // 2**20:,} MB" for size in sizes]
    assert [limit for limit in [*stated, f"{limits.REWARD:g}"] if limit not in text_of("levels.md")] == []
