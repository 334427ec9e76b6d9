from pathlib import Path

from mcterm.learning.autosave import keep_unsaved
from mcterm.support.files import state_folder, unsaved_folder
from mcterm.tui.screens.home import HomeScreen
from tests.helpers import agent_on, posix_only
from tests.tui.driving import driving, watching


@posix_only  # Windows allows no escape character in a name
async def test_broken_and_awkward_files_are_listed_with_the_rest():
    Path("levels").mkdir()
    Path("levels/a[b]\x1b[31m.txt").write_text("[/x] = 1\n---\nSG")
    Path("levels/z.txt").write_text('name = "a[/x]c \\u001b[2J"\n---\nS.G')
    agent_on("tiny").train(42).save("saves/good.npz")
    async with driving(HomeScreen) as screen:
        await screen.press("end", "up")
        await screen.shows("about", "line 1")
        await screen.press("enter", "down")
        await screen.shows("about", "a[/x]c")
        await screen.shows("entries", "a[/x]c")
        assert "\x1b" not in screen.text
        await screen.press("home", "down")
        await screen.shows("entries", "42 ep · just now")
        await screen.press("enter")
        assert screen.agent.episodes >= 42


async def test_continue_is_the_last_run():
    async with watching(agent_on("tiny")) as screen:
        await screen.press("N", "N", "o")
        await screen.shows("entries", "Continue")
        await screen.press("home", "down")
        await screen.shows("about", "2 episodes of first-visit MC")


async def test_the_preview_learns_and_leaves_no_autosave():
    async with driving(HomeScreen) as screen:
        await screen.shows("showcase", "a preview: episode")
        await screen.press("q")
    assert not unsaved_folder().exists()


async def test_autosaves_are_folded_away_and_deleted_only_when_that_is_confirmed():
    paths = [keep_unsaved(agent_on("fog").train(episodes)) for episodes in (11, 22, 33)]
    async with driving(HomeScreen, (120, 36)) as screen:
        await screen.press("end")
        await screen.shows("entries", "▸ Autosaves (3)")
        assert "22 ep" not in screen.text
        await screen.press("enter", "down", "down")
        await screen.shows("about", "22 episodes")
        await screen.press("d", "enter")
        assert all(path.exists() for path in paths)
        await screen.press("d", "down", "enter")
        assert [path.exists() for path in paths] == [True, False, True]
        await screen.press("end", "up", "up", "d")
        await screen.shows("dialog", "all 2 autosaves")
        await screen.press("down", "enter")
        await screen.until(lambda: "Autosaves" not in screen.text_of("entries"))
    assert list(unsaved_folder().iterdir()) == []


async def test_a_save_cannot_be_deleted_here():
    path = agent_on("tiny").train(9).save("saves/good.npz")
    async with driving(HomeScreen) as screen:
        await screen.press("down", "d")
        assert not screen.text_of("dialog")
    assert path.exists()


async def test_the_selection_and_the_theme_are_remembered():
    async with driving(HomeScreen) as screen:
        await screen.press("down", "down", "ctrl+t", "q")
    async with driving(HomeScreen) as screen:
        assert (screen.top.list.chosen.source, screen.app.current_theme.dark) == ("corners", False)


async def test_damaged_preferences_are_passed_over():
    state_folder().mkdir(parents=True)
    (state_folder() / "preferences.json").write_bytes(b'{"light": "\xff')
    async with driving(HomeScreen) as screen:
        assert (screen.top.list.chosen.is_campaign, screen.app.current_theme.dark) == (True, True)
