"""Programs written against a release keep working, and the files that it wrote still open. `record.py` keeps both."""

import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

import asc_dump
from tests.promises import interface
from tests.running import run, spawn

RELEASES = sorted((Path(__file__).parent / "releases").iterdir())
RUNS = [(release, *entry) for release in RELEASES for entry in json.loads((release / "runs.json").read_text()).items()]
# What is for people may be worded better. Only the runtime's own text, which other programs parse, is kept to the byte.
PROSE = {"message", "traceback", "what", "next_step"}
OUR_OWN_TEXT = {"inspect", "diff", "--fold", "--origin", "--tensors"}
# Defaults that were changed on purpose. CHANGELOG.md has the step to take for each.
NEW_DEFAULTS = {"container POSITIONAL_OR_KEYWORD = 'image'": "container POSITIONAL_OR_KEYWORD = None"}
REMOVED = {"simulate --keep-resent"}  # hidden, and without effect

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def accepts_every_call(old, new):
    """Whether a parameter list takes each call that the old one took, with the same meaning."""
    if old is None or new is None:
        return old is None

    def positional(parameters):
        return [parameter.split()[0] for parameter in parameters if " POSITIONAL" in parameter]

    def is_kept(parameter):
        parameter = NEW_DEFAULTS.get(parameter, parameter)
        relaxed = parameter.replace("KEYWORD_ONLY", "POSITIONAL_OR_KEYWORD").replace("_ONLY", "_OR_KEYWORD")
        return any(other == form or other.startswith(f"{form} = ") for other in new for form in (parameter, relaxed))

    added = [parameter for parameter in new if parameter.split()[0] not in {kept.split()[0] for kept in old}]
    return (
        all(map(is_kept, old))
        and positional(new)[: len(positional(old))] == positional(old)
        and all(" = " in parameter or " VAR_" in parameter for parameter in added)
    )


def broken_fields(old, new, path="$"):
    """Where JSON has lost or changed something. New fields may be added."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            if name not in new or (name in PROSE and type(value) is not type(new[name])):
                yield f"{path}.{name}"
            elif name not in PROSE:
                yield from broken_fields(value, new[name], f"{path}.{name}")
    elif path == "$.diagnosis" and old and new:  # there may be more or less to say
        for number, entry in enumerate(new):
            yield from broken_fields(old[0], entry, f"{path}[{number}]")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for number, pair in enumerate(zip(old, new)):
            yield from broken_fields(*pair, f"{path}[{number}]")
    elif (type(old), old) != (type(new), new):
        yield f"{path}: {old!r} became {new!r}"


def content(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@each_release
def test_names_signatures_options_and_exit_codes_are_kept(release):
    old, new = json.loads((release / "interface.json").read_text()), interface.describe()
    assert [name for part in old for name in old[part] if name not in new[part] and name not in REMOVED] == []
    assert [name for name, was in old["names"].items() if not accepts_every_call(was, new["names"][name])] == []
    for part in ("bases", "options"):
        assert [name for name, was in old[part].items() if not set(was) <= set(new[part].get(name, was))] == []
    assert old["exit codes"].items() <= new["exit codes"].items()


@pytest.mark.parametrize(("release", "command", "old"), RUNS, ids=[f"{r.name}: {command}" for r, command, _ in RUNS])
def test_a_command_gives_what_it_gave(release, command, old):
    shutil.copytree(release / "files", ".", dirs_exist_ok=True)
    args = shlex.split(command)
    if args[0] == "export":
        written = Path(args[-1])
        written.rename("as released")
    result = (spawn if args[0] == "simulate" else run)(*args)
    assert result.code == old["exit"]
    if "jsonl" in args:
        assert list(broken_fields([json.loads(line) for line in old["output"].splitlines()], result.objects)) == []
    elif "json" in args:
        assert list(broken_fields(json.loads(old["output"]), json.loads(result.text))) == []
    elif "trace" in args:
        assert list(broken_fields(*(json.loads(path.read_text()) for path in (Path("as released"), written)))) == []
    elif args[0] == "export":
        assert content(written) == content(Path("as released")) != {}
    elif OUR_OWN_TEXT.intersection(args):
        assert bool(result.text) == bool(old["output"])
    else:
        assert result.text == old["output"]


@each_release
def test_its_dumps_and_exports_open_in_python_and_serve_as_golden_data(release):
    files = release / "files"
    golden = np.load(files / "golden.npy")
    sums = [record for record in asc_dump.read(files / "good.bin") if record.kind == "tensor" and record.desc == 2]
    assert np.array_equal([tensor.array for tensor in sums], golden.reshape(8, 4, 8))
    assert asc_dump.compare(files / "npy/desc2_aiv_block0_1.npy", golden[0, 1]).ok
    assert not asc_dump.compare(files / "npy/desc2_aiv_block0_0.npy", golden[0, 1]).ok
    assert asc_dump.compare(golden[1, 0], files / "tree/dump_data/1/asc_kernel_data_aiv_1_index_2_loop_0.bin").ok


@pytest.mark.parametrize(
    ("new", "accepted"),
    [
        (lambda a, b=1, *, c=2: 0, True),
        (lambda a=0, b=1, c=2, d=3, **e: 0, True),
        (lambda a, b=2, *, c=2: 0, False),
        (lambda a, *, b=1, c=2: 0, False),
        (lambda a, d=0, b=1, *, c=2: 0, False),
        (lambda x, b=1, *, c=2: 0, False),
        (lambda a, b=1, *, c=2, d: 0, False),
    ],
)
def test_the_check_of_signatures_can_fail(new, accepted):
    assert accepts_every_call(interface.parameters(lambda a, b=1, *, c=2: 0), interface.parameters(new)) == accepted


def test_the_check_of_json_can_fail():
    old = {"kept": [1], "gone": 2, "retyped": 3, "message": "old"}
    new = {"kept": [1], "added": 0, "retyped": 3.0, "message": "new"}
    assert list(broken_fields(old, new)) == ["$.gone", "$.retyped: 3 became 3.0"]
    advice = [{"what": "new", "next_step": "new"}, {"what": "more"}]
    old = {"diagnosis": [{"what": "old", "next_step": "old"}]}
    assert list(broken_fields(old, {"diagnosis": advice})) == ["$.diagnosis[1].next_step"]
