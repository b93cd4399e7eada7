"""Draw the README's picture: python -m tools.screenshot."""

import io
import re
from pathlib import Path

from rich.console import Console
from rich.text import Text

from asc_dump.analysis.inspect.diagnosis.overall import diagnose
from asc_dump.analysis.inspect.survey import Survey
from asc_dump.analysis.verdict import Verdict
from asc_dump.reader.inputs.paths import read_paths
from asc_dump.render.inspect.report import report

DUMP, PICTURE, WIDTH = "samples/crash.log", Path("docs/inspect.svg"), 80


def picture():
    verdict = Verdict()
    survey = Survey(verdict)
    for item in survey.take(read_paths([DUMP])):
        verdict.add(item)
    console = Console(file=io.StringIO(), width=WIDTH, record=True)
    for line in [Text(f"$ asc-dump inspect {DUMP}"), *report(survey, diagnose(survey, [DUMP]), WIDTH)]:
        console.print(line)
    # Without its web fonts, the picture loads nothing.
    return re.sub(r"@font-face \{.*?\}", "", console.export_svg(title="asc-dump", unique_id="inspect"), flags=re.DOTALL)


if __name__ == "__main__":
    PICTURE.write_text(picture(), encoding="utf-8")
