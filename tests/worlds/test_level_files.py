import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mcterm
from mcterm.worlds.bundled import BUNDLED, bundled_path
from mcterm.worlds.header import level_text
from mcterm.worlds.level_file import level_from_text

CLEAN = 'name = "Café"\nstep = -2\n\n[agent]\ngamma = 0.9\n---\nS.#\n..G\n'
DIGITS = "0=floor,1=wall,2=start,3=goal"
LAKE = ("SFFF", "FHFH", "FFFH", "HFFG")
ROOM = ("S.#", "..G")


def load(text, name="map.txt", **flags):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return mcterm.load_level(name, **flags)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "  \n").encode(),
        CLEAN.replace("\n", "\n\n").encode(),
        CLEAN.rstrip().encode(),
        CLEAN.replace(" ", "\xa0").encode(),
        CLEAN.replace("step", "Step").replace("[agent]\ngamma", "[AGENT]\nGAMMA").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(data):
    level = load(data, "мой уровень 1.txt")
    assert (level.name, level.spec.rows) == ("Café", ROOM)
    assert mcterm.solve(level).value == pytest.approx(-2 * (1 + 0.9 + 0.81))


@pytest.mark.parametrize(
    "text",
    [
        'desc = [\n  "SFFF",\n  "FHFH",\n  "FFFH",\n  "HFFG",\n]\n',
        "['SFFF', 'FHFH', 'FFFH', 'HFFG']",
        str([list(row) for row in LAKE]),
        "\n".join(LAKE).lower(),
    ],
)
def test_lakes_pasted_from_python(text):
    level = load(text)
    assert (level.kind, level.spec.rows) == ("lake", LAKE)


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("S . #\n. . G\n", {}),
        ("S\t.\t#\n.\t.\tG\n", {}),
        ("My first room\n\n   s.#\n   ..g\n", {}),
        ("2,0,1\n0,0,3\n,,\n", {"tiles": DIGITS}),
        ("2;0;1\n0;0;3\n", {"tiles": DIGITS}),
        ("201\n003\n", {"tiles": DIGITS}),
        ("2.0e+00 0.0e+00 1.0e+00\n0.0e+00 0.0e+00 3.0e+00\n", {"tiles": DIGITS}),
        ("2E+00;0,0;1.0\n0;0;3\n", {"tiles": DIGITS}),
        ("sep=;\n2;0;1\n0;0;3\n", {"tiles": DIGITS}),
        ("Room one,,\n2,0,1\n0,0,3\n", {"tiles": DIGITS}),
        ("0,1,2\n2,0,1\n0,0,3\n", {"tiles": DIGITS}),
        (",0,1,2\n0,S,.,#\n1,.,.,G\n", {}),
        ('MAP = [  # it\'s small\n "S.#",\n # "###",\n "..G",\n]', {}),
        ("[[S, ., #],\n # [#, #, #],\n [., ., G]]", {}),
        ("```text\nS.#\n..G\n```\n", {}),
        ("type octile\nheight 2\nwidth 3\nmap\n..@\n...\n", {"start": "0,0", "goal": "1,2"}),
    ],
)
def test_notations_for_one_room(text, flags):
    level = load(text, **flags)
    assert level.fingerprint == load("\n".join(ROOM)).fingerprint
    assert len(level.notes) == 1
    assert "2×3 grid" in level.notes[0]


def test_a_space_is_floor():
    assert load("#####\n#S  #\n# #G#\n#####\n").spec.rows[1] == "#S..#"


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("S  \n   \n  G\n", "S../.../..G"),
        ("S,,\n,,\n,,G\n,,\n", "S../.../..G"),
        ("S\t\t\n\t\t\n\t\tG\n", "S../.../..G"),
        ('"S","",""\n"","",""\n"","","G"\n', "S../.../..G"),
        ("S #G\n  # \n    \n", "S.#G/..#./...."),
        ("#####\n \n#S G#\n\n#####\n     \n", "#####/#S.G#/#####"),
    ],
)
def test_a_row_of_blank_floor_is_a_row_and_a_blank_line_is_not(text, rows):
    assert "/".join(load(text).spec.rows) == rows


def test_a_row_that_only_looks_like_column_numbers():
    assert load("0,1,2,3\n0,0,0,0\n", tiles=DIGITS).spec.rows == ("0123", "0000")


@pytest.mark.parametrize("text", ["2,4\n#..F\nS..#\n", "dim: 2 4\nx..g\ns..x\n"])
def test_racetracks_under_a_size(text):
    level = load(text)
    assert (level.kind, level.board.terrain.tiles.shape) == ("racetrack", (2, 4))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("201\n003\n", "--tiles 0=floor,1=wall,2=start,3=goal"),
        ("type octile\nheight 1\nwidth 2\nmap\n..\n", "--start ROW,COLUMN --goal ROW,COLUMN"),
        ("S...\n...\n....\n...G\n", "line 2 has 3 cells, the others 4"),
        ("nan,0,1\n0,0,3\n2,0,0\n", "line 1: a cell is one character, not 'nan'"),
        ("slpi = 0.1\n---\nSG", "line 1: unknown header key 'slpi'. Did you mean slip?"),
        ('name = "a"\n---\nS.\n~G', "line 4: unknown tile '~'"),
        ("---\n.G", "line 2: the map has no start"),
        ("S#G", "line 1: no goal can be reached"),
        ("[agent]\ngamma: 0.9\n---\nSG", "line 2: write this as gamma = 0.9"),
        ("[agent]\ngamma = 0,9\n---\nSG", "line 2: write this as gamma = 0.9"),
        ("[agent]\n\nepsilon = 2\n---\nSG", "line 3: epsilon: expected a number from 0 to 1"),
        ("slip = 1/4\n---\nSG", "line 1: write this as slip = 0.25"),
        ("step = inf\n---\nSG", "line 1: step must be a finite number"),
        ("step = 1e300\n---\nSG", "line 1: step must be a finite number"),
        ("wind = [1]\n---\nSG", "line 1: wind has 1 numbers"),
        ("", "there is no map"),
        ("S" + "." * 1024 + "G", "larger than the limit of 1,024×1,024"),
        (("S" + "." * 498 + "F\n") * 500, "outcomes, and the limit is"),
        ("." * 9_000_000, "larger than the limit of 8 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_file_and_the_cause(text, expected):
    with pytest.raises(mcterm.InputError, match=re.escape(expected)) as refusal:
        load(text)
    assert str(refusal.value).startswith("map.txt")


@pytest.mark.parametrize("name", BUNDLED)
def test_a_level_written_out_reads_back_the_same(name):
    level = mcterm.load_level(name)
    assert level_from_text(level_text(level.spec)).spec == level.spec


@given(
    st.sampled_from(["cliff", "windy", "two-prizes", "track-bend", "blackjack"]),
    st.lists(
        st.tuples(st.integers(0, 999), st.integers(0, 6), st.text('SGF#.,;"[]=-\n \t019é\x1b', max_size=4)),
        max_size=4,
    ),
)
def test_damaged_files_give_a_level_or_a_refusal(name, damage):
    text = bundled_path(name).read_text(encoding="utf-8")
    for place, cut, inserted in damage:
        place %= len(text)
        text = text[:place] + inserted + text[place + cut :]
    _trains_or_is_refused(text)


@given(st.one_of(st.binary(max_size=60), st.text("SGFH#.,;'[]() \t\n0123", max_size=40)))
def test_any_bytes_give_a_level_or_a_refusal(data):
    _trains_or_is_refused(data)


def _trains_or_is_refused(data):
    try:
        assert mcterm.Agent(load(data), max_steps=20).train(3).episodes == 3
    except mcterm.InputError as refusal:
        assert str(refusal).startswith("map.txt")
