"""A library that cannot be imported disables only its own feature, and is named."""

import io
import random
import struct
import sys
import zipfile

import pytest
from support.commands import zipped

from autograder.intake.archives import list_zip
from autograder.intake.entries import Refused
from coursekit.spans.synthetic import synthetic_tweets

DEFLATE64 = 9


def test_the_overview_omits_only_the_word_clouds_without_wordcloud(tmp_path, monkeypatch, capsys):
    pytest.importorskip("matplotlib", reason="needs the spans extra")
    monkeypatch.setitem(sys.modules, "wordcloud", None)
    monkeypatch.delitem(sys.modules, "coursekit.spans.plots", raising=False)
    from coursekit.spans.plots import draw_overview

    paths = draw_overview(synthetic_tweets(30, random.Random(0)), tmp_path)
    assert [path.name for path in paths] == ["labels.png", "frequent_words.png", "unique_words.png"]
    assert set(tmp_path.iterdir()) == set(paths)
    assert "package wordcloud" in capsys.readouterr().err


def test_only_a_deflate64_member_is_unreadable_without_stream_inflate(monkeypatch):
    monkeypatch.setitem(sys.modules, "stream_inflate", None)
    archive = bytearray(zipped({"deflate.py": "a = 1", "deflate64.py": "b = 2"}, zipfile.ZIP_DEFLATED))
    struct.pack_into("<H", archive, archive.rindex(b"PK\x01\x02") + 10, DEFLATE64)  # the last member's method
    deflate, deflate64 = list_zip(io.BytesIO(archive))
    assert deflate.read() == b"a = 1"
    with pytest.raises(Refused, match="stream_inflate"):
        deflate64.read()
