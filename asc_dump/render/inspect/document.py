"""The report of `inspect` as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from asc_dump.analysis.faults import wording as fault_wording
from asc_dump.analysis.faults.folding import FaultFold
from asc_dump.analysis.inspect.diagnosis.base import Diagnosis
from asc_dump.analysis.inspect.durations import Duration
from asc_dump.analysis.inspect.last_seen import Sighting
from asc_dump.analysis.inspect.survey import BufferFacts, Survey
from asc_dump.reader.events import Examined
from asc_dump.records import Problem
from asc_dump.render import jsonl
from asc_dump.render.escape import unicode

_Object = dict[str, Any]


def as_json(survey: Survey, diagnoses: Sequence[Diagnosis], problems: Sequence[Problem]) -> _Object:
    """The whole report. `blocks` must come first, since a folder search tells a saved report from a log by that."""
    runs = [({"run": unicode(name)}, run) for name, run in survey.runs.items()]
    return {
        "blocks": [_buffer_object(facts) for facts in survey.buffers],
        "problems": [jsonl.as_object(problem) for problem in problems],
        "formats": [{"format": form, "count": count, "bytes": size} for form, count, size in survey.formats.busiest()],
        "diagnosis": [_diagnosis_object(diagnosis) for diagnosis in diagnoses],
        "last_seen": [name | _sighting_object(seen) for name, run in runs for seen in run.last_seen.sightings()],
        "durations": [name | _duration_object(span) for name, run in runs for span in run.durations.found.values()],
        "unread_errors": [_errors_object(log) for log in survey.verdict.logs if log.unread_errors],
    }


def _buffer_object(facts: BufferFacts) -> _Object:
    buffer = facts.buffer
    stored = ("container", "core", "core_type", "thread", "ring_size", "read_offset", "write_offset", "pack_index")
    fields = {"source": unicode(buffer.source)} | {name: getattr(buffer, name) for name in stored}
    derived = {"records": facts.records, "kinds": facts.kinds, "laps": facts.laps, "pending": facts.pending}
    return jsonl.known(fields | derived)


def _diagnosis_object(diagnosis: Diagnosis) -> _Object:
    fields = {
        "what": diagnosis.what,
        "next_step": " ".join(filter(None, [diagnosis.next_step, diagnosis.command])),
        "command": diagnosis.command,
        "cause" if diagnosis.is_certain else "likely_cause": diagnosis.cause,
    }
    texts = {name: unicode(text) for name, text in fields.items() if text is not None}
    return texts | ({"fault": _fault_object(diagnosis.fault)} if diagnosis.fault else {})


def _fault_object(fold: FaultFold) -> _Object:
    shared = ("kernel", "core_type", "reason", "unit", "pc_offset", "file", "line", "function", "status")
    fields = {"count": fold.count, "name": fault_wording.kernel(fold.fault), "blocks": sorted(fold.blocks) or None}
    fields |= {name: getattr(fold.fault, name) for name in (*shared, "role", "hardware_event")}
    of_launch = ("time", "block_dim", "tiling_key", "saved_object", "exception_dump")
    return jsonl.known(fields | {name: getattr(fold.newest, name) for name in of_launch})


def _errors_object(log: Examined) -> _Object:
    first = {"source_line": log.first_error_line, "text": log.first_error}
    return {"source": unicode(log.source), "count": log.unread_errors, **first}


def _sighting_object(sighting: Sighting) -> _Object:
    return jsonl.known({name: getattr(sighting, name) for name in ("core_type", "block", "records", "text", "behind")})


def _duration_object(duration: Duration) -> _Object:
    place = {"core_type": duration.core_type, "from": duration.start, "to": duration.end}
    counts = {"count": duration.cycles.total(), "blocks": len(duration.blocks) or None}
    cycles = {"least": duration.least, "median": duration.median, "most": duration.most, "most_in": duration.slowest}
    return jsonl.known(place | counts | cycles)
