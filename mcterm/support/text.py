"""Numbers and users' words, made fit to show."""

import math
import re
import shlex
import sys

# Control characters, lone surrogates, line separators and the marks that reverse a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069\ufffe\uffff]")


def printable(text: object) -> str:
    """One line that cannot steer a terminal."""
    return _UNSAFE.sub("\ufffd", str(text))


def quoted(value: object) -> str:
    """A user's value, short enough for an error message."""
    text = repr(value)
    return text if len(text) <= 40 else text[:39] + "…"


def slug(name: str) -> str:
    """A name as part of a file's name."""
    return "-".join(re.findall(r"\w+", name.lower()))[:40] or "level"


def shell_word(value: object) -> str:
    """An argument for a command that the user is to paste. Windows's cmd knows only double quotes."""
    text = str(value)
    if sys.platform == "win32":
        return text if re.fullmatch(r"[\w./\\:-]+", text) else '"' + text.replace('"', '""') + '"'
    return shlex.quote(text)


def number(value: float, digits: int = 4) -> str:
    """`digits` significant figures, never rounding away whole units, with a true minus sign."""
    size = abs(value)
    if math.isinf(value):
        text = "∞"
    elif 10 ** (digits - 1) <= size < 1e12:
        text = f"{size:,.0f}"
    else:
        text = f"{size:.{digits}g}"
    return "−" + text if value < 0 else text


def signed(value: float) -> str:
    return "+" + number(value) if value > 0 else number(value)


def fitted(value: float, width: int, decimals: int = 4) -> str:
    """As many figures as fit in `width` cells, up to so many decimals."""
    sign = "−" if value < 0 else ""
    size, room = abs(float(value)), width - len(sign)
    if size == 0:
        return "0"
    if math.isinf(size):
        return sign + "∞"
    for scale, suffix in ((1, ""), (1e3, "k"), (1e6, "M"), (1e9, "G"), (1e12, "T")):
        most_decimals = 2 if size >= scale else 3
        if size < 0.1 and width > 5:
            most_decimals = 4
        for places in range(min(most_decimals, decimals), -1, -1):
            digits = f"{size / scale:.{places}f}"
            if places:
                digits = digits.removeprefix("0")
            rounded_away = suffix and not digits.strip("0.")
            if len(digits + suffix) <= room and not rounded_away:
                return sign + digits + suffix
    return sign + ("big" if room > 2 else "…")


def short(value: float, width: int) -> str:
    """Like `fitted`, but a round number stays round."""
    text = f"{value + 0.0:g}".replace("-", "−")
    return text if len(text) <= width and math.isfinite(value) else fitted(value, width)


def tally(count: int, width: int = 4) -> str:
    """A count in so many cells at most."""
    text = str(count) if count < 1000 else fitted(count, width)
    if text.startswith(".") and width < 4:  # .2M is too easily read as 2M
        return f"{count:.0e}".replace("e+0", "e").replace("e+", "e")
    return text


def round_count(count: int) -> str:
    """Like `tally`, but 1k and not 1.0k."""
    if count % 1000 == 0 and 0 < count < 10_000:
        return f"{count // 1000}k"
    return re.sub(r"\.0+(?=\D)", "", tally(count))


def wrapped(text: str, width: int) -> list[str]:
    import textwrap

    return textwrap.wrap(text, max(width, 1), break_on_hyphens=False)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
