import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from dataclasses import replace

import pytest

import asc_dump
from tests.containers.test_bad_input import SPECIMENS
from tests.dumps import lines, numbered, scalar, stream
from tests.running import read, save, texts


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
@pytest.mark.parametrize("data", SPECIMENS, ids=range(len(SPECIMENS)))
def test_a_compressed_file_gives_what_the_plain_one_gives(data, module):
    with module.open(save(module.compress(data), "packed")) as file:
        found = [replace(record, source="dump.bin") for record in asc_dump.read(file)]
        assert not file.closed
    assert repr(found) == repr(read(data))


def test_a_member_of_an_archive():
    name = save(scalar("a\n"), "run/asc_kernel_data_aic_7.bin")
    with tarfile.open("all.tgz", "w:gz") as tar, zipfile.ZipFile("all.zip", "w") as packed:
        tar.add(name)
        packed.write(name)
    with tarfile.open("all.tgz") as tar, zipfile.ZipFile("all.zip") as packed:
        assert texts(asc_dump.read(tar.extractfile(name))) == ["a\n"]
        (record,) = asc_dump.read(packed.open(name))
    assert (record.source, record.core_type, record.core, record.text) == (name, "aic", 7, "a\n")


def test_reading_starts_where_the_file_stands():
    file = io.BytesIO(b"prefix" + stream(*numbered(2)))
    file.read(6)
    assert [(record.source, record.offset) for record in asc_dump.read(file)] == [("<file>", 56), ("<file>", 136)]


def test_a_cut_archive_gives_its_records_and_then_an_error():
    found = []
    with gzip.open(save(gzip.compress(stream(*numbered(900)))[:-500], "cut.gz")) as file:
        with pytest.raises(asc_dump.InputError, match=r"cut\.gz: Compressed file ended"):
            for record in asc_dump.read(file):
                found.append(record)
        assert texts(found)[:700] == lines(700)
    with gzip.open(save("no archive")) as file, pytest.raises(asc_dump.InputError, match="Not a gzipped file"):
        list(asc_dump.read(file))


def test_a_text_file_is_refused():
    with pytest.raises(TypeError, match="'rb'"):
        list(asc_dump.read(io.StringIO("line\n")))


def test_a_file_that_was_not_rewound_is_not_called_empty():
    file = io.BytesIO()
    file.write(b"a line\n")
    with pytest.raises(asc_dump.NotADump, match=r"seek\(0\)"):
        list(asc_dump.read(file))
