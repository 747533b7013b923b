import pytest

from robostream_bt.errors import ComponentError, InputError
from robostream_bt.runs.journal import Journal, read_journal


@pytest.fixture
def written(tmp_path):
    journal = Journal(tmp_path)
    journal.write("start")
    journal.write("notice", text="two\nlines")
    journal.close()
    return tmp_path / "journal.jsonl"


def test_records_come_back_in_order_and_the_first_has_the_format(written):
    first, second = read_journal(written.parent)
    assert (first["format"], first["n"], second["n"], second["text"]) == (1, 0, 1, "two\nlines")


def test_a_torn_last_record_loses_nothing_earlier(written):
    written.write_bytes(written.read_bytes() + b'{"n":2,"ty')
    assert len(list(read_journal(written.parent))) == 2


def test_a_damaged_record_in_the_middle_is_named_by_its_line(written):
    written.write_bytes(written.read_bytes().replace(b"\n", b"\nrubbish\n", 1))
    with pytest.raises(InputError, match=r"journal\.jsonl:2"):
        list(read_journal(written.parent))


def test_a_journal_of_a_later_format_is_refused(written):
    written.write_bytes(written.read_bytes().replace(b'"format":1', b'"format":99'))
    with pytest.raises(InputError, match="format 99"):
        list(read_journal(written.parent))


def test_an_earlier_run_is_never_overwritten(written):
    before = written.read_bytes()
    with pytest.raises(InputError, match="already holds a run"):
        Journal(written.parent)
    assert written.read_bytes() == before


def test_a_failed_write_is_raised_by_the_next_sync(tmp_path):
    journal = Journal(tmp_path)
    journal.attach("no/such/folder", lambda path: path.write_text(""))
    with pytest.raises(ComponentError, match="cannot be written"):
        journal.sync()
    journal.close()
