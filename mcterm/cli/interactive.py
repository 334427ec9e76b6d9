"""The commands that watch and play."""

from typing import TYPE_CHECKING, Any

import click

from mcterm.cli import launch, options
from mcterm.cli.output import note
from mcterm.support.errors import SettingError
from mcterm.support.text import shell_word

if TYPE_CHECKING:
    from mcterm.formats.table_agents import TableRun


def pick() -> None:
    launch.prepare()
    launch.need_terminal("mcterm train cliff (or see mcterm --help)")
    from mcterm.tui.screens.home import HomeScreen

    launch.run(HomeScreen)


def _table_on_a_board(source: str, table: str, given: dict[str, Any]) -> "TableRun":
    from mcterm.formats.table_agents import open_table
    from mcterm.learning.sources import require_drawing

    run = open_table(source, table, given)
    require_drawing(run.agent.level)
    launch.need_terminal(f"mcterm grade {shell_word(source)} {shell_word(table)}")
    note(run.reading, *run.warnings)  # they are still there once the app has closed
    return run


@click.command()
@click.argument("source")
@options.setting_flags()
@options.stable_flag
@click.option("--vary", multiple=True, metavar="NAME=A,B", help="Watch two settings learn side by side.")
@options.table_flags
@options.map_flags
def play(
    source: str, until_stable: int | None, vary: tuple[str, ...], table: str | None, **given: Any
) -> None:
    """Watch it learn, or watch a table of yours play."""
    launch.prepare()
    if table is not None:
        if vary:
            raise SettingError("vary", "a table is watched alone. Leave out --vary or --table.")
        run = _table_on_a_board(source, table, given)
        from mcterm.tui.screens.table import TableScreen

        launch.run(lambda: TableScreen(run, until_stable))
        return
    options.refuse_without_table(given)
    from mcterm.learning.sources import open_runs, require_drawing

    varied = options.parse_vary(vary, given)
    if any(len(values) != 2 for values in varied.values()):
        raise SettingError("vary", "two agents fit side by side: give two values. mcterm compare takes more.")
    if "episodes" in varied:
        raise SettingError("vary", "side by side, both have the same episodes. mcterm compare can vary them.")
    variations = [{name: values[side] for name, values in varied.items()} for side in range(2)]
    agents, episodes = open_runs(source, given, variations if varied else [{}])
    agent = agents[0]
    require_drawing(agent.level)
    launch.need_terminal(f"mcterm train {shell_word(source)}")
    if varied:
        from mcterm.tui.screens.duel import DuelScreen

        launch.run(lambda: DuelScreen(agents, episodes, until_stable))
        return
    from mcterm.tui.screens.watch import WatchScreen

    launch.run(lambda: WatchScreen(agent, episodes, until_stable))


@click.command()
@click.argument("source")
@click.option(
    "--difficulty", type=click.Choice(["easy", "medium", "hard"]), help="On a level: how strong an opponent."
)
@click.option(
    "--rounds", type=click.IntRange(1, 1000), metavar="N", help="[default: 3 on a grid, 10 at Blackjack]"
)
@click.option("--drill", is_flag=True, help="At Blackjack: practise 20 hard decisions, or --rounds of them.")
@options.setting_flags()
@options.table_flags
@options.map_flags
def versus(
    source: str, difficulty: str | None, rounds: int | None, drill: bool, table: str | None, **given: Any
) -> None:
    """Play against the learned policy, or against a table of yours."""
    launch.prepare()
    if table is not None:
        if difficulty or drill:
            raise SettingError("table", "it is played as it stands. Leave out --difficulty and --drill.")
        run = _table_on_a_board(source, table, given)
        from mcterm.tui.screens.table import match_against_table

        launch.run(lambda: match_against_table(run, rounds))
        return
    options.refuse_without_table(given)
    from mcterm.learning.sources import is_save, open_run, require_drawing
    from mcterm.render.drawings import drawing_of

    agent, _ = open_run(source, given)
    require_drawing(agent.level)
    if drill and not drawing_of(agent.level).has_drill:
        raise SettingError("drill", "only Blackjack has one. Try: mcterm versus blackjack --drill")
    if drill and difficulty:
        raise SettingError("difficulty", "a drill has no opponent. Leave out --difficulty or --drill.")
    if difficulty and is_save(source):
        raise SettingError(
            "difficulty", "a save is played as it stands. Give a level to choose a difficulty."
        )
    launch.need_terminal(f"mcterm train {shell_word(source)}")
    if drill:
        from mcterm.tui.screens.drill import DrillScreen

        launch.run(lambda: DrillScreen(agent.level, rounds))
        return
    from mcterm.tui.screens.opponent import match_screen

    launch.run(lambda: match_screen(agent, is_save(source), difficulty, rounds))
