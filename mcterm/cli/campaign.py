"""The `challenge` command."""

import sys
from typing import Any

import click

from mcterm.cli import launch, options
from mcterm.cli.output import print_json
from mcterm.support.errors import InputError, SettingError


@click.command()
@click.argument("name", required=False)
@options.setting_flags()
@options.json_flag
def challenge(name: str | None, as_json: bool, **flags: Any) -> None:
    """Play the campaign, or one challenge by its name or file."""
    settings = {setting: value for setting, value in flags.items() if value is not None}
    if settings and not name:
        raise SettingError(next(iter(settings)), "name the challenge that it is for.")
    if name and as_json:
        _score(name, settings)
    elif name:
        _play(name, settings)
    elif as_json or not sys.stdout.isatty():
        _list(as_json)
    else:
        _browse()


def _browse() -> None:
    launch.prepare()
    launch.need_terminal("mcterm challenge --json")
    from mcterm.tui.campaign.chapters import CampaignScreen

    launch.run(CampaignScreen)


def _play(name: str, settings: dict[str, Any]) -> None:
    launch.prepare()
    from mcterm.game.campaign.loading import load_challenge

    found = load_challenge(name)
    found.check_changes(settings)
    launch.need_terminal("--json, which scores a tune challenge")
    from mcterm.tui.campaign import challenge_screen

    launch.run(lambda: challenge_screen(found, settings))


def _score(name: str, settings: dict[str, Any]) -> None:
    from mcterm.game.campaign.crowd import Attempt
    from mcterm.game.campaign.loading import load_challenge

    found = load_challenge(name)
    if not found.may_change:
        raise InputError(f"{name} is a {found.type} challenge, which needs the screen. --json scores a tune.")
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
