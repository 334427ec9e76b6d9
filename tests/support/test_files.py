from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from mcterm.support.files import read_text

WORDS = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\r\ufeff"), min_size=1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@given(text=WORDS)
@example(text="row,column,action,q\n0,0,up,−6.0\n0,0,right,−5.0\n")
@example(text='name = "迷宫"\n---\nS.#\n..G\n')
def test_unicode_text_is_read_back_exactly(encoding, text):
    Path("file").write_bytes(text.encode(encoding))
    assert read_text(Path("file"), 10_000) == text


@pytest.mark.parametrize("text", ["Café", "État;Größe\n1;2\n", "“ice” – 5 €", "é"])
def test_the_old_windows_encoding_is_read(text):
    Path("file").write_bytes(text.encode("cp1252"))
    assert read_text(Path("file"), 10_000) == text
