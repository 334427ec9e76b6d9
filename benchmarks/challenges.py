"""The campaign's attempts, from the key to the stars, in the app at 160×48."""

from statistics import median

from benchmarks.terminal import Terminal
from benchmarks.timing import MCTERM, duration, seconds
from mcterm.game.campaign.crowd import Attempt
from mcterm.game.campaign.loading import CAMPAIGN, load_challenge
from mcterm.tui.campaign.tune import TuneScreen


def slowest_choices():
    """For each challenge with a crowd, the notch that takes longest to score, and how long."""
    for challenge in filter(lambda each: each.agents, map(load_challenge, CAMPAIGN)):
        choices = [{}]
        if challenge.may_change:
            choices = [
                {knob.name: notch} for knob in TuneScreen(challenge, {}).knobs for notch in knob.notches
            ]
        Attempt(challenge, {}).result()  # loads the kernel
        times = [seconds(Attempt(challenge, choice).result, 1) for choice in choices]
        yield max(times), challenge.name, choices[times.index(max(times))]


def on_the_screen(name, choice):
    """Seconds from enter to the stars, and for another key to be answered while the crowd learns."""
    flags = [word for setting, value in choice.items() for word in (f"--{setting}", str(value))]
    with Terminal(*MCTERM, "challenge", name, *flags) as terminal:
        terminal.until("Press enter")
        terminal.listen(2)  # less than it takes to read the brief
        to_the_stars = terminal.answer_seconds("\r", "watch worst")
    with Terminal(*MCTERM, "challenge", name, *flags) as terminal:
        terminal.until("Press enter")
        terminal.listen(2)
        terminal.press("\r")
        return to_the_stars, terminal.answer_seconds("?", "crowd of agents learns", after=0.03)


def rows():
    slowest = sorted(slowest_choices())
    taken, name, _ = slowest[-1]
    yield "scoring a crowd in Python, slowest choice on offer", f"{duration(taken)} (`{name}`)", ""
    results, answers = zip(*(on_the_screen(name, choice) for _, name, choice in slowest), strict=True)
    yield "from enter to the stars", f"{duration(median(results))}, worst {duration(max(results))}", "2 s"
    yield "opening the help meanwhile", f"{duration(median(answers))}, worst {duration(max(answers))}", ""
