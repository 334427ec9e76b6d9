"""A level at a glance, or a run as it goes on."""

from textual.app import ComposeResult
from textual.containers import Container

from mcterm.render.drawings import drawing_of
from mcterm.tui.worlds import WORLD_VIEWS
from mcterm.tui.worlds.base import Scene


class Preview(Container):
    """It holds one of each world view, and shows the one that the level calls for."""

    def __init__(self) -> None:
        super().__init__(id="preview")
        self._worlds = {name: world_view() for name, world_view in WORLD_VIEWS.items()}

    def compose(self) -> ComposeResult:
        for world in self._worlds.values():
            world.display = False
            yield world

    def show(self, scene: Scene | None) -> None:
        wanted = drawing_of(scene.picture.level).world_view if scene else None
        for name, world in self._worlds.items():
            world.display = name == wanted
        if scene:
            self._worlds[wanted].show(scene)

    def animate_world(self, seconds: float) -> None:
        for world in self._worlds.values():
            world.show_frame(seconds)
