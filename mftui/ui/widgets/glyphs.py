"""Numbers drawn as text, in characters that most fonts have."""

from collections.abc import Sequence

from mftui.ui.widgets.spans import Line, Span, apart, fit


def stars(value: float) -> str:
    whole, half = divmod(max(1, round(value * 2)), 2)
    return "★" * whole + "½" * half


def bar(fraction: float, width: int) -> str:
    """A thin bar, in half-cell steps. It leaves a gap between rows, where blocks would merge."""
    whole, half = divmod(round(min(1, max(0, fraction)) * width * 2), 2)
    return "━" * whole + "╸" * half


def gauge(fraction: float, width: int) -> list[Span]:
    filled = bar(fraction, width)
    return [Span(filled, "accent"), Span("─" * (width - len(filled)), "rule")]


def columns(counts: Sequence[int], height: int = 1) -> list[str]:
    """Draw a histogram as lines of blocks, the top line first. Only a count of 0 is blank."""
    tallest = max(max(counts, default=0), 1)
    eighths = [max(1, round(count / tallest * height * 8)) if count else 0 for count in counts]
    return [
        "".join(" ▁▂▃▄▅▆▇█"[min(8, max(0, level - 8 * floor))] for level in eighths)
        for floor in reversed(range(height))
    ]


def signed(value: float) -> Span:
    text = f"{abs(value):.2f}"
    return Span(f"−{text}", "bad") if round(value, 2) < 0 else Span(f"+{text}", "good")


def balance(rows: Sequence[tuple[Span, float]], names: int, width: int, least: float) -> list[Line]:
    """Draw named amounts as bars about zero. A full bar is the largest, or `least` if more."""
    largest = max([least, *(abs(value) for _, value in rows)])
    half, lines = max(1, (width - names - 7) // 2), []
    for name, value in rows:
        amount = signed(value)
        drawn = [Span("━" * round(abs(value) / largest * half), amount.style)]
        less, more = (drawn, []) if value < 0 else ([], drawn)
        bars = [*fit(less, half, right=True), Span("│", "rule"), *fit(more, half)]
        lines.append(apart([*fit([name], names), *bars], [amount], width))
    return lines


def duration(seconds: float) -> str:
    return f"{max(1, round(seconds))} s" if seconds < 90 else f"{round(seconds / 60)} min"


def brief(number: int | None) -> str:
    """Abbreviate a number, as in 870, 4.2k, 310k or 1.1M."""
    for size, unit in ((1e6, "M"), (1e3, "k")):
        if number and number >= size * 0.9995:
            return f"{number / size:.{1 if number < 9.95 * size else 0}f}{unit}"
    return str(number or "")
