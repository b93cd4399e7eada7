"""Programs that follow a release's manual keep working, and the files that it wrote still open.

`record.py` keeps both. What the manual did not show is not promised, and may change.
"""

import inspect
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
PROSE = {"message", "traceback", "what", "next_step", "unread_errors"}  # the last shrinks as more is understood
OUR_OWN_TEXT = {"inspect", "diff", "--fold", "--origin", "--tensors"}
# Defaults that were changed on purpose. CHANGELOG.md has the step to take for each.
NEW_DEFAULTS = {("asc_dump.simt.Device.save", "container"): "None"}

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def promises(release):
    return json.loads((release / "interface.json").read_text())


def accepts_every_call(promised, function):
    """Whether the function takes each call that was promised, with the same meaning."""
    unclaimed = interface.parameters(function)
    for old in promised:
        if not (kept := [new for new in unclaimed if old.items() <= new.items()]):
            return False
        unclaimed.remove(kept[0])
    return all("default" in new for new in unclaimed)


def broken_fields(old, new, shown=None, path="$"):
    """Where JSON has lost or changed a field, of those that are `shown`. New fields may be added."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name in filter(lambda name: shown is None or name in shown, old):
            if name not in new or (name in PROSE and type(old[name]) is not type(new[name])):
                yield f"{path}.{name}"
            elif name not in PROSE:
                yield from broken_fields(old[name], new[name], shown, f"{path}.{name}")
    elif path == "$.diagnosis" and old and new:  # there may be more or less to say
        for number, entry in enumerate(new):
            yield from broken_fields(old[0], entry, ("what", "next_step"), f"{path}[{number}]")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for number, pair in enumerate(zip(old, new)):
            yield from broken_fields(*pair, shown, f"{path}[{number}]")
    elif (type(old), old) != (type(new), new):
        yield f"{path}: {old!r} became {new!r}"


def content(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@each_release
def test_names_calls_and_options_are_kept(release):
    old, names, options = promises(release), interface.public_names(), interface.options()
    assert [name for name in old["names"] if name not in names] == []
    for (name, parameter), default in NEW_DEFAULTS.items():
        next(promise for promise in old["names"][name] if promise.get("name") == parameter)["default"] = default
    changed = [
        name for name, was in old["names"].items() if was is not None and not accepts_every_call(was, names[name])
    ]
    assert changed == []
    for name, bases in old["bases"].items():
        assert set(bases) <= {base.__name__ for base in inspect.getmro(names[name])}
    assert [name for name, takes in old["options"].items() if not set(takes) <= set(options.get(name, ()))] == []


@pytest.mark.parametrize(("release", "command", "old"), RUNS, ids=[f"{r.name}: {command}" for r, command, _ in RUNS])
def test_a_command_gives_what_it_gave(release, command, old):
    shutil.copytree(release / "files", ".", dirs_exist_ok=True)
    args, shown = shlex.split(command), promises(release)["json"]["fields"]
    if args[0] == "export":
        written = Path(args[-1])
        written.rename("as released")
    result = (spawn if args[0] == "simulate" else run)(*args)
    assert result.code == old["exit"]
    if "jsonl" in args:
        assert (
            list(broken_fields([json.loads(line) for line in old["output"].splitlines()], result.objects, shown)) == []
        )
    elif "json" in args:
        assert list(broken_fields(json.loads(old["output"]), json.loads(result.text), shown)) == []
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
    assert accepts_every_call(interface.parameters(lambda a, b=1, *, c=2: 0), new) == accepted


def test_only_what_a_manual_shows_is_promised():
    Path("README.md").write_text("`Device(seed=1)` has `records`. Use `--fold`, but not --origin.")
    promised = interface.describe(interface.Manual(Path()))
    assert promised["names"]["asc_dump.simt.Device"] == [{"name": "seed", "default": "None"}]
    assert [name for name in promised["names"] if ".Device." in name] == ["asc_dump.simt.Device.records"]
    assert list(promised["options"]) == ["decode --fold", "simulate --fold"]


def test_the_check_of_json_can_fail():
    old = {"kept": [1], "gone": 2, "retyped": 3, "message": "old"}
    new = {"kept": [1], "added": 0, "retyped": 3.0, "message": "new"}
    assert list(broken_fields(old, new)) == ["$.gone", "$.retyped: 3 became 3.0"]
    assert list(broken_fields(old, new, shown=["kept", "gone"])) == ["$.gone"]
    advice = [{"what": "new", "next_step": "new"}, {"what": "more"}]
    old = {"diagnosis": [{"what": "old", "next_step": "old"}]}
    assert list(broken_fields(old, {"diagnosis": advice})) == ["$.diagnosis[1].next_step"]
