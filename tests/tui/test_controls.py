"""The mouse, the settings sheet, the footer and the words that explain themselves."""

import pytest
from textual import events

from mcterm.support.files import unsaved_folder
from mcterm.tui.glossary import TERMS
from tests.helpers import agent_on
from tests.tui.driving import watching

TRACK_START, VALUE_WIDTH = 12, 5


async def test_a_slider_takes_a_click_a_drag_and_the_wheel():
    async with watching(agent := agent_on("cliff").train(1)) as screen:
        slider, pilot = screen.panel("epsilon"), screen.pilot
        end = slider.size.width - VALUE_WIDTH - 1
        await pilot.click(slider, offset=(end, 0))
        await screen.until(lambda: agent.epsilon == 1)
        await screen.shows("caption", "every move is random")

        await pilot.mouse_down(slider, offset=(end - 1, 0))
        await pilot.hover(slider, offset=(TRACK_START, 0))
        assert agent.epsilon == 1
        await pilot.mouse_up(slider, offset=(TRACK_START, 0))
        await screen.until(lambda: agent.epsilon == 0)
        assert len(agent.marks) == 2

        slider.post_message(events.MouseScrollUp(slider, 0, 0, 0, 0, 0, False, False, False))
        await screen.until(lambda: agent.epsilon == 0.01)


async def test_a_slider_reports_a_value_that_the_method_cannot_take():
    async with watching(agent := agent_on("cliff", method="off-policy")) as screen:
        await screen.pilot.click(screen.panel("epsilon"), offset=(TRACK_START, 0))
        await screen.shows("caption", "needs a behaviour policy")
        assert agent.epsilon == 0.1


async def test_the_buttons_and_the_speed_slider_run_it_and_the_footer_keeps_up():
    async with watching(agent_on("cliff")) as screen:
        session = screen.top.session
        await screen.until(lambda: "space go on" in screen.text)
        await screen.click_on("step", "buttons")
        await screen.until(lambda: session.replays and session.replays[0].beat == 1)
        await screen.press("b")
        await screen.click_on("turbo", "buttons")
        await screen.until(lambda: "space pause" in screen.text and "t watch" in screen.text)
        await screen.pilot.click(screen.panel("speed"), offset=(TRACK_START, 0))
        await screen.shows("title", "1 step/s")
        await screen.click_on("pause", "buttons")
        await screen.until(lambda: session.paused)


async def test_the_sheet_changes_a_method_and_restarts_for_a_seed():
    async with watching(agent_on("tiny")) as screen:
        await screen.press("N", "N", "comma", "enter", "end", "enter")
        assert (screen.agent.settings.method, screen.agent.episodes) == ("q-learning", 2)
        await screen.press("end", "enter", "end", "enter")
        await screen.answer("77")
        settings = screen.agent.settings
        assert (settings.seed, settings.method, screen.agent.episodes) == (77, "q-learning", 0)
        await screen.press("up", "enter", "down", "enter")
        await screen.shows("dialog", "Use sarsa to predict")
    assert len(list(unsaved_folder().iterdir())) == 1


@pytest.mark.parametrize(
    ("panel", "text", "explained"),
    [
        ("inspector", "seen", TERMS["seen"]),
        ("settings", "foresight", TERMS["γ foresight"]),
        ("title", "first-visit", TERMS["first-visit"]),
        ("board", "cliff:", "sends the agent back to the start"),
    ],
    ids=["column", "slider", "title", "tile"],
)
async def test_hovering_explains(panel, text, explained):
    async with watching(agent_on("cliff")) as screen:
        place = screen.find(text, panel)
        await screen.pilot.hover(offset=place)
        widget, _ = screen.top.get_widget_at(*place)
        assert explained in str(widget.tooltip)


async def test_help_opens_with_the_picture_and_goes_on_to_the_keys():
    async with watching(agent_on("windy")) as screen:
        await screen.press("question_mark")
        await screen.shows("dialog", "How to read the picture")
        assert "wind, which blows" in screen.text
        await screen.press("pagedown")
        await screen.shows("dialog", "One step back")


async def test_a_selected_cell_shows_returns_whose_mean_is_the_exact_value():
    """With ε = 0 and no slips, every try of the step into the goal returns −1, and of the one away −3."""
    async with watching(agent_on("tiny", method="q-learning").train(2000)) as screen:
        await screen.press("up", "right")
        await screen.shows("returns", "returns of →")
        await screen.shows("returns", "2k tries: mean −1.00")
        await screen.click_on("←", "inspector")
        await screen.shows("returns", "exact −3.00")
        await screen.shows("returns", "mean −3.00")


async def test_a_row_of_the_episode_table_goes_to_its_update():
    async with watching(agent_on("tiny").train(2000)) as screen:
        await screen.press("N", "b")
        await screen.click_on("(1,0)", "table")
        await screen.shows("caption", "Step 1, ")
