"""A ring as one line of characters. Each state has its own character, so colour only helps."""

from __future__ import annotations

from rich.text import Text

from asc_dump.analysis.inspect.survey import BufferFacts

# Later states win where one character stands for several bytes.
_STATES = {
    "free": (".", "dim"),
    "finished": ("#", "green"),
    "unwritten": ("0", "bold yellow"),
    "unfinished": ("W", "bold red"),
    "corrupt": ("X", "bold magenta"),
}


def legend() -> Text:
    entries = (Text.assemble((character, style), f" {name}") for name, (character, style) in _STATES.items())
    return Text("  ").join([*entries, Text("> wraps")])


def ring_map(facts: BufferFacts, width: int) -> list[Text]:
    """The map between two edge characters, and under it the read and write offsets."""
    buffer, pending = facts.buffer, facts.pending
    if pending is None or not buffer.ring_size or buffer.ring_start is None:
        return []
    size, cells = buffer.ring_size, width - 2
    read, pending = (buffer.read_offset or 0) % size, min(pending, size)
    stretches = [(read, pending, "finished")]
    stretches += [(offset - buffer.ring_start, length, code) for offset, length, code in facts.gaps]
    states = ["free"] * cells
    for start, length, state in sorted(stretches, key=lambda stretch: list(_STATES).index(stretch[2])):
        for cell in range(start * cells // size, -(-(start + length) * cells // size) if length else 0):
            states[cell % cells] = state

    edge = ">" if read + pending > size else "|"
    bar = Text.assemble(edge, *(_STATES[state] for state in states), edge)
    read_cell = read * cells // size
    write_cell = min(-(-(read + pending) * cells // size) - 1, 2 * cells) % cells if pending else read_cell
    if buffer.read_offset is None:
        return [bar, _markers({write_cell: "write"}, width)]
    if read_cell == write_cell:
        return [bar, _markers({read_cell: "read, write"}, width)]
    return [bar, _markers({read_cell: "read", write_cell: "write"}, width)]


def _markers(labels: dict[int, str], width: int) -> Text:
    """A line with a caret and a label under each cell. A label goes right, else left, else shrinks to its initial."""
    line = [" "] * width
    for cell in labels:
        line[cell + 1] = "^"
    for cell, label in sorted(labels.items()):
        size = len(label)
        for start in (cell + 2, cell + 1 - size):
            if start >= 0 and line[start : start + size] == [" "] * size:
                line[start : start + size] = label
                break
        else:
            line[cell + 1] = label[0]
    return Text("".join(line).rstrip(), "cyan")
