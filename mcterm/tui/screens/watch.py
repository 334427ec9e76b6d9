"""Watching one learner, and changing how it learns."""

from collections.abc import Sequence
from typing import ClassVar

from mcterm.learning.learner import Learner
from mcterm.learning.sources import opening_notes
from mcterm.live.session import Session
from mcterm.render.commentary import commentary
from mcterm.render.palette import Line
from mcterm.render.picture import Picture
from mcterm.tui.keys import EVERYWHERE, KeysByTask, bindings_of, key
from mcterm.tui.screens.live_keys import PACE_KEYS, SAVE_KEYS, SETTING_KEYS
from mcterm.tui.screens.observing import LOOKING_KEYS, ObservingScreen
from mcterm.tui.screens.tuning import TuningScreen
from mcterm.tui.widgets.controls import Controls


class WatchScreen(ObservingScreen, TuningScreen):
    ABOUT = (
        "The agent plays the level over and over, and learns from what each episode earns. To see how, pause "
        "with space and step with n. After the last move comes the backward pass: B goes to it."
    )
    KEYS: ClassVar[KeysByTask] = {
        "Run it": PACE_KEYS,
        "Look closer": LOOKING_KEYS,
        "Change how it learns": [*SETTING_KEYS, key("f", "fix", "f", "Apply the coach's fix")],
        "Do something else": [
            key("p", "versus", "p", "Play against it", "play"),
            key("d", "duel", "d", "Duel: two settings at once", "duel"),
            key("m", "edit", "m", "Edit the map", "edit"),
            *SAVE_KEYS,
            key("o", "home", "o", "Home: levels and saves", "home"),
            key("escape,o", "return", "esc", "Back to the challenge", "challenge"),
        ],
        **EVERYWHERE,
    }
    BINDINGS: ClassVar = bindings_of(KEYS)

    def __init__(
        self,
        learner: Learner,
        episodes: int | None = None,
        until_stable: int | None = None,
        editing: bool = False,
        is_a_visit: bool = False,
    ) -> None:
        """A visit is from a challenge, which can make the run again: unless changed, it is not autosaved."""
        session = Session([learner], episodes, until_stable)
        self.controls = Controls()
        super().__init__(session, self.controls, Controls.ROOM)
        self.opening_notes = opening_notes(session.latest[0])
        self._editing, self._is_a_visit = editing, is_a_visit

    def on_mount(self) -> None:
        if self._editing:
            self.call_later(self.action_edit)
            return
        for note in self.opening_notes:
            self.say(note, "text", 6, queued=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        applies = {
            "edit": self.level.board is not None,
            "home": not self._is_a_visit,
            "return": self._is_a_visit,
        }
        return applies.get(action, super().check_action(action, parameters))

    def foremost_keys(self) -> Sequence[str]:
        rest = "turbo", "watch", "view", "play", "home", "save", "duel", "edit", "settings", "returns"
        if self.world.selected is not None:
            return "pause", "go on", "step", "returns", "follow", *rest
        if self.session.paused:
            return "challenge", "go on", "step", "backward pass", "turbo", "cell", "back", *rest
        return "challenge", "pause", "step", *rest

    def caption_lines(self) -> list[Line]:
        return commentary(self.session, self.meaning, self.message(), self.palette, *self.caption.room)

    async def action_home(self) -> None:
        await self.navigator.action_back()

    action_return = action_home

    def keep(self) -> None:
        if not self._is_a_visit or self.session.latest[0].history.marks:
            super().keep()

    def action_fix(self) -> None:
        finding = self.session.finding(0)
        if not (finding and finding.fix):
            self.say("The coach has nothing to fix.", "faint", 2)
            return
        self.session.replace(0, finding.fix.apply)
        self.say(f"From the next episode: {finding.fix.label}.", "accent", 3)

    def action_versus(self) -> None:
        from mcterm.tui.screens.opponent import match_screen_for_run

        self.session.halt()
        self.navigator.open(match_screen_for_run(self.session.latest[0], self.session.evaluation(0).optimal))

    def action_edit(self) -> None:
        from mcterm.game.editing import Draft
        from mcterm.tui.screens.editor import EditorScreen

        self.world.show(self.scene(0, Picture(self.level)))  # it may not have found its place yet
        draft = Draft(self.session.copy_of_agent(0))
        self.navigator.open(EditorScreen(draft, self.session, self.world.place))

    def action_duel(self) -> None:
        from mcterm.tui.screens.duel import offer_duels

        offer_duels(self, self.session.copy_of_agent(0))
