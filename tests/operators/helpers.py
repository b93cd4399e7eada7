"""The projects under test. Their paths are absolute, so that all tests share one build of each."""

from pathlib import Path

from tests.running import run

FOLDER = Path(__file__).with_name("projects")
AFFINE = FOLDER / "affine"
ACCUMULATE, POSITIVES = (FOLDER / "repository/math" / name for name in ("accumulate", "positives"))


def simulate(project, options, *more):
    return run("simulate", project, *options.split(), *more)


def line_of(file, text):
    (number,) = (number for number, line in enumerate(file.read_text().splitlines(), 1) if text in line)
    return number


def found(outcome):
    """Each problem of a run with `--format jsonl`."""
    problems = [each for each in outcome.objects if each["kind"] == "problem"]
    return [(each["code"], Path(each["file"]).parent.name, each["line"]) for each in problems]
