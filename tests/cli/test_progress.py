import io

from crashlens.cli import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def drawn(monkeypatch, stream, patience):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr", stream)
    monkeypatch.setattr(progress, "_PATIENCE", patience)
    with progress.reading_progress() as advance:
        if advance:
            advance(1 << 20, 1 << 30)
    return stream.getvalue()


def test_a_bar_is_drawn_only_for_long_work_on_a_terminal(monkeypatch):
    assert "Reading" in drawn(monkeypatch, Terminal(), patience=-1)
    assert drawn(monkeypatch, Terminal(), patience=3600) == ""
    assert drawn(monkeypatch, io.StringIO(), patience=-1) == ""
