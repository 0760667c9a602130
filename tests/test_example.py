"""The data of examples/screening. `make example` builds its page, and so checks its claims."""

import csv
import runpy
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from click.testing import CliRunner

from tests.conftest import REPOSITORY

NAME = "Bannach-Brown_2019.csv"


def prepare(source, out):
    main = runpy.run_path(str(REPOSITORY / "examples/screening/prepare.py"))["main"]
    return CliRunner().invoke(main, ["--source", str(source), "--out", str(out)])


def test_a_download_and_a_copy_give_the_same_records(real_data, tmp_path, monkeypatch):
    folder, copied, fetched = real_data / "bannach-brown", tmp_path / "a.csv", tmp_path / "b.csv"
    assert prepare(folder / NAME, copied).exit_code == 0
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        prepare(f"http://127.0.0.1:{server.server_port}/{NAME}", fetched)
        server.shutdown()
    assert fetched.read_bytes() == copied.read_bytes()
    with copied.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert Counter(row["decision"] for row in rows) == {"Included": 280, "Excluded": 1713}
    assert Counter(row["split"] for row in rows) == {"train": 998, "val": 398, "test": 597}


def test_other_data_is_refused(tmp_path):
    source, out = tmp_path / NAME, tmp_path / "records.csv"
    assert "Cannot get" in prepare(source, out).output
    source.write_text("record_id,title\n")
    assert "wrong checksum" in prepare(source, out).output and not out.exists()
