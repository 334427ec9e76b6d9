"""A match at Blackjack, in words."""

from typing import cast

from mcterm.game.review import Mistake
from mcterm.game.rounds import Round, compared
from mcterm.render.card_table import Seat
from mcterm.render.drawings import drawing_of
from mcterm.render.match_report import RIGHT, WRONG, MatchReport, Row, how_often
from mcterm.support.text import number, signed
from mcterm.worlds.kinds.blackjack.cards import ACE, Card, hand_of
from mcterm.worlds.kinds.blackjack.dealing import Dealer
from mcterm.worlds.kinds.blackjack.states import HIT, OBSERVATIONS, STICK
from mcterm.worlds.referee import Side

DID = {HIT: "hit", STICK: "stuck"}
DOING = {HIT: "hitting", STICK: "sticking"}
# By the sign of a hand's payoff.
_BOTH = {1: "You both beat the dealer.", 0: "You both tie with the dealer.", -1: "The dealer beats you both."}
_YOURS = {1: "You beat the dealer", 0: "You tie with the dealer", -1: "You lose to the dealer"}
_THEIRS = {1: "wins", 0: "ties", -1: "loses"}


class HandReport(MatchReport):
    sheet_title = "hands"

    def rules(self) -> list[str]:
        return [
            drawing_of(self.level).how_to_play,
            "An ace counts as 11 while that does not bust the hand, which is then called soft.",
            "Each hand is a bet of 1, and the higher winnings take the match.",
        ]

    def round_verdict(self) -> str:
        played = self.match.round
        yours, theirs = compared(played.you.score, 0), compared(played.rival.score, 0)
        if yours == theirs:
            return _BOTH[yours]
        return f"{_YOURS[yours]}, and the agent {_THEIRS[theirs]}."

    def final_score(self) -> str:
        return f"with winnings of {self.totals()}"

    def score_row(self) -> Row:
        yours, theirs = self.match.points
        return Row("winnings", signed(yours), signed(theirs))

    def ending(self, played: Round, side: Side) -> str:
        hand = hand_of(cast(Dealer, played.referee).cards_of(side))
        return f"{'bust' if hand.bust else hand.total} {signed(side.score):>3}"

    def sheet(self, length: int) -> list[Row]:
        rows = self.round_rows()[-length:]
        to_come = range(len(self.match.played) + 1, self.match.length + 1)
        return rows + [Row(f"hand {each}") for each in to_come[: length - len(rows)]]

    def mistake_place(self, mistake: Mistake) -> str:
        return self.level.state_name(self._decision(mistake))

    def mistake_sentence(self, mistake: Mistake) -> str:
        return wrong_decision(self._decision(mistake), mistake.action, mistake.cost, mistake.times)

    def _decision(self, mistake: Mistake) -> int:
        return int(self.level.model.observations[mistake.state])


def situation(decision: int) -> str:
    """Such as "hard 16 against a 10"."""
    total, dealer, soft = OBSERVATIONS[decision]
    card = {ACE: "an ace", 8: "an 8"}.get(dealer, f"a {dealer}")
    return f"{'soft' if soft else 'hard'} {total} against {card}"


def other_action(action: int) -> int:
    return STICK if action == HIT else HIT


def wrong_decision(decision: int, action: int, cost: float, times: int = 1) -> str:
    deed = f"You {DID[action]} on {situation(decision)} {how_often(times)}".rstrip()
    return f"{deed}, when {DOING[other_action(action)]} was worth {number(cost, 2)} of a bet more."


def decision_seats(cards: list[Card], dealers_card: Card, action: int, is_right: bool) -> list[Seat]:
    """The table at the moment of a decision, with the better one beside it if it was wrong."""
    dealer = Seat("dealer", [dealers_card], hidden=1)
    if is_right:
        return [dealer, Seat("you", cards, remark=f"{RIGHT} {DID[action]}", remark_colour="good")]
    advice = f"{RIGHT} {'stick' if action == HIT else 'hit'}"
    return [dealer, Seat("you", cards, remark=f"{WRONG} {DID[action]}", remark_colour="bad", advice=advice)]
