"""A match on a map, in words."""

from mcterm.game.match import Match
from mcterm.game.review import Mistake
from mcterm.game.rounds import Round
from mcterm.render.drawings import board_drawing_of
from mcterm.render.drawings.base import Phrase
from mcterm.render.match_report import RIVAL, YOU, MatchReport, Row, how_often
from mcterm.render.palette import Line, Palette
from mcterm.support.text import number, plural, short, signed
from mcterm.worlds.model import Event
from mcterm.worlds.referee import FINISHED, Side

_ROUND_VERDICTS = {1: "You take the round", 0: "The round is a draw", -1: "The agent takes the round"}
# What a move does if it is certain, and what it risks if it is not.
_DANGERS = {
    Event.FELL: ("off the cliff", "falling off the cliff"),
    Event.CRASHED: ("into a crash", "crashing"),
    Event.PIT: ("into a pit", "falling in"),
}
_ENDINGS: dict[int, str] = {
    Event.FELL: "fell",
    Event.CRASHED: "crashed",
    Event.ARRIVED: "★",
    Event.PIT: "fell",
}


class RaceReport(MatchReport):
    sheet_title = "moves"

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self._drawing = board_drawing_of(self.level)

    def rules(self) -> list[str]:
        rules = [self._drawing.how_to_play]
        if epsilon := self.match.round.epsilon:
            rules.append(f"{epsilon:.0%} of moves go a random way, for both of you: that is the agent's ε.")
        elif self._drawing.slip_chance:
            rules.append(self._drawing.slip_rule.format(self._drawing.slip_chance))
        if (gamma := self.match.opponent.snapshot.settings.gamma) < 1:
            rules.append(f"Hurry: each move multiplies what is still to come by γ = {gamma:g}.")
        if self.match.adds_up_scores:
            return [*rules, "Finish every round. Returns add up, so one disaster can lose the match."]
        return [*rules, "Finishing beats not finishing, and then the higher return takes the round."]

    def luck_label(self) -> str:
        if epsilon := self.match.round.epsilon:
            return f"{epsilon:.0%} random moves"
        chance = self._drawing.slip_chance
        return f"{chance:.0%} {self._drawing.slip_label}" if chance else ""

    def score_row(self) -> Row:
        match = self.match
        counted = match.rounds if match.adds_up_scores else [match.round]
        yours, theirs = sum(each.you.score for each in counted), sum(each.rival.score for each in counted)
        return Row("total" if match.adds_up_scores else "return", short(yours, 6), short(theirs, 6))

    def round_verdict(self) -> str:
        played = self.match.round
        return f"{_ROUND_VERDICTS[played.result]}: you {_fate(played.you)}, and it {_fate(played.rival)}."

    def final_score(self) -> str:
        match = self.match
        if match.is_decided_by_finishes:
            return f"by finishing {plural(max(match.finishes), 'round')} to {min(match.finishes)}"
        if match.adds_up_scores:
            return f"with a total of {self.totals()}"
        most, fewest = sorted(map(int, match.points), reverse=True)
        if not most:
            return "as every round was"
        draws = match.length - most - fewest
        score = f"{plural(most, 'round')} to {fewest}"
        return f"{score}, with {draws} drawn" if draws else score

    def sheet(self, length: int) -> list[Row]:
        played = self.match.round
        first = max(len(played.you.moves) - length, 0)
        return [
            Row(f"{t + 1:>3}", self._noted(played.you, t), self._noted(played.rival, t))
            for t in range(first, first + length)
        ]

    def mistake_place(self, mistake: Mistake) -> str:
        if len(self.match.under_review) > 1:
            return f"round {mistake.round.number}, move {mistake.move}"
        return f"move {mistake.move}"

    def mistake_sentence(self, mistake: Mistake) -> str:
        deed = f"you chose {self.level.action_label(mistake.action)}{self._danger(mistake)}"
        better = f"{self.level.action_label(mistake.better)} was worth {number(mistake.cost, 3)} more"
        again = f", and you did so {how_often(mistake.times)}" if mistake.times > 1 else ""
        return f"At {self.mistake_place(mistake)} {deed}, when {better}{again}."

    def last_moves(self, palette: Palette) -> list[Line]:
        """A line for each side, during a round."""
        played, lines = self.match.round, []
        for name, side, (glyph, colour) in (("you  ", played.you, YOU), ("agent", played.rival, RIVAL)):
            phrases = self._last_move(played, side) if side.moves else [("at the start", "faint")]
            if side.playing and (speed := self._drawing.speed_phrase(side.state)):
                phrases.append((f"  {speed}", "faint"))
            lines.append([palette(f"{glyph} {name} ", colour, True), *(palette(*each) for each in phrases)])
        return lines

    def _last_move(self, played: Round, side: Side) -> list[Phrase]:
        move = side.moves[-1]
        phrases = [(self._drawing.deed(move.chosen), "text")]
        if side is played.rival and len(side.moves) - 1 in played.rival_guesses:
            phrases.append((" on a whim", "explore"))
        if move.in_place_of is not None:
            phrases.append((f", but a random move went {self.level.action_label(move.action)}", "explore"))
        happenings = self._drawing.happenings(move.event, move.slipped)
        return phrases + [(f", {text}", style) for text, style in happenings]

    def _noted(self, side: Side, t: int) -> str:
        """A move, for the sheet: the action chosen, and the most notable thing that came of it."""
        if t >= len(side.moves):
            return "·"
        move, name_of = side.moves[t], self.level.short_action_label
        chosen = name_of(move.chosen)
        if move.event in _ENDINGS:
            return f"{chosen} {_ENDINGS[move.event]}"
        if move.in_place_of is not None:
            return f"{chosen} went {name_of(move.action)}"
        if move.slipped:
            return f"{chosen} slipped"
        return f"{chosen} bumped" if move.event == Event.BUMPED else chosen

    def _danger(self, mistake: Mistake) -> str:
        """What the move ran into, or risked more than the better one did, as a clause."""
        model = self.level.model

        def chance(action: int, event: Event) -> float:
            return float(model.chance[mistake.state, action] @ (model.event[mistake.state, action] == event))

        for event, (certain, risked) in _DANGERS.items():
            risk = chance(mistake.action, event)
            if risk > chance(mistake.better, event):
                return f" {certain}" if risk > 0.999 else f", with a {risk:.0%} risk of {risked}"
        if chance(mistake.action, Event.BUMPED) > 0.999:
            return " into a wall"
        return self._danger_of_a_random_move(mistake) if mistake.round.epsilon else ""

    def _danger_of_a_random_move(self, mistake: Mistake) -> str:
        """From where the move leads, and not from where the better one does. There is no other luck."""
        model = self.level.model

        def leads_beside(action: int, event: Event) -> bool:
            following = model.next[mistake.state, action, 0]
            return bool(following >= 0 and (model.event[following, :, 0] == event).any())

        for event, (certain, _) in _DANGERS.items():
            if leads_beside(mistake.action, event) and not leads_beside(mistake.better, event):
                return f", to where a random move can send you {certain}"
        return ""


def _fate(side: Side) -> str:
    return f"earned {signed(side.score)}" if side.status == FINISHED else side.status
