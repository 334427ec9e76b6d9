"""The `challenge` command."""

import sys
from typing import Any

import click

from mcterm.cli import interactive, options
from mcterm.cli.output import print_json
from mcterm.support.errors import InputError, SettingError

_TUNABLE = ("epsilon", "alpha", "gamma", "visits", "method", "sampling", "initial_q", "max_steps")


@click.command()
@click.argument("name", required=False)
@options.setting_flags(*_TUNABLE)
@options.json_flag
def challenge(name: str | None, as_json: bool, **flags: Any) -> None:
    """Play the campaign, or one challenge by its name or file."""
    settings = {setting: value for setting, value in flags.items() if value is not None}
    if name:
        _one(name, settings, as_json)
    elif settings:
        raise SettingError(next(iter(settings)), "name the challenge that it is for.")
    elif as_json or not sys.stdout.isatty():
        _list(as_json)
    else:
        interactive._need_terminal("mcterm challenge --json")
        from mcterm.tui.campaign.chapters import CampaignScreen

        interactive._run(CampaignScreen)


def _one(name: str, settings: dict[str, Any], as_json: bool) -> None:
    from mcterm.game.campaign.crowd import Attempt
    from mcterm.game.campaign.loading import load_challenge

    found = load_challenge(name)
    found.check_changes(settings)
    if not as_json:
        interactive._need_terminal("--json, which scores a tune challenge")
        from mcterm.tui.campaign import challenge_screen

        screen = challenge_screen(
            found, settings
        )  # here, so that a bad setting is refused before the app opens
        interactive._run(lambda: screen)
        return
    if not found.may_change:
        raise InputError(
            f"{name} is a {found.type} challenge, which needs the screen. Only a tune is scored here."
        )
    result = Attempt(found, settings).result()
    print_json(
        {
            "passed": result.stars > 0,
            "stars": result.stars,
            "values": result.scores.tolist(),
            "successes": result.successes,
            "goal": found.goal.threshold,
            "measure": found.goal.measure.name,
        }
    )


def _list(as_json: bool) -> None:
    from mcterm.game.campaign import progress
    from mcterm.game.campaign.loading import CAMPAIGN, chapter_of, load_challenge

    stars, found = progress.best_stars(), [load_challenge(name) for name in CAMPAIGN]
    if not as_json:
        for each in found:
            click.echo(
                f"{progress.star_row(stars.get(each.key, 0))}  {each.name:<24}{each.type:<8}{each.title}"
            )
        return
    entries = [
        {
            "name": each.name,
            "type": each.type,
            "may_change": list(each.may_change),
            "title": each.title,
            "chapter": chapter_of(each.name),
            "stars": stars.get(each.key, 0),
        }
        for each in found
    ]
    print_json({"challenges": entries})
