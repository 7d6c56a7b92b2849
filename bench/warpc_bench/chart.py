"""Draws times as an SVG: a group of bars for each kernel, as speeds relative to its fastest."""

from collections.abc import Mapping, Sequence
from html import escape

from .report import figure
from .runner import Times

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ["#d55e00", "#0072b2", "#56b4e9", "#999999"]
WIDTH = 760
LEFT = 130
LONGEST_BAR = 550
BAR_HEIGHT = 11
GROUP_GAP = 10
HEADER_HEIGHT = 84


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def _group(top: int, kernel: str, times: Times, colours: Mapping[str, str]) -> list[str]:
    middle = top + len(times) * BAR_HEIGHT / 2
    shapes = [_text(LEFT - 10, middle + 4, kernel, 'text-anchor="end"')]
    for index, (column, seconds) in enumerate(times.items()):
        y = top + index * BAR_HEIGHT
        length = LONGEST_BAR * min(times.values()) / seconds
        shapes.append(_box(LEFT, y, length, BAR_HEIGHT - 1, colours[column]))
        shapes.append(
            _text(LEFT + length + 5, y + 9, f"{figure(seconds, 1e3)} ms", 'font-size="10"')
        )
    return shapes


def draw(title: str, subtitle: str, columns: Sequence[str], results: Mapping[str, Times]) -> str:
    colours = dict(zip(columns, COLOURS, strict=False))
    shapes = [
        _text(16, 26, title, 'font-size="16" font-weight="bold"'),
        _text(16, 45, subtitle, 'fill="#555"'),
    ]
    for index, (column, colour) in enumerate(colours.items()):
        x = LEFT + index * 130
        shapes += [_box(x, 59, 11, 11, colour), _text(x + 16, 69, column)]
    top = HEADER_HEIGHT
    for kernel, times in results.items():
        shown = {column: times[column] for column in colours if column in times}
        shapes += _group(top, kernel, shown, colours)
        top += len(shown) * BAR_HEIGHT + GROUP_GAP
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{top}" '
            f'viewBox="0 0 {WIDTH} {top}" font-family="sans-serif" font-size="12" fill="#222">',
            f"<title>{escape(title)}</title>",
            _box(0, 0, WIDTH, top, "#fff"),
            *shapes,
            "</svg>\n",
        ]
    )
