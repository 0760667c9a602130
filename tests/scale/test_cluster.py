"""On a real scheduler on 127.0.0.1, with worker processes of their own."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from collections import Counter

import dask
import pytest
from distributed import Client, LocalCluster

from mkdocs_attention.cli import common
from mkdocs_attention.engine import cluster
from tests.scale.support import explained, held, log, start_compute, stock, stored, until
from tests.sites import block

LOCAL = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp://"}
NO_PAGES = {"dashboard_address": "127.0.0.1:0", "dashboard": False}


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with LocalCluster(n_workers=0, scheduler_kwargs=NO_PAGES, **LOCAL) as started:
        address, scratch = started.scheduler_address, tmp_path_factory.mktemp("workers")
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
        command += ["--host=127.0.0.1", "--nthreads=2"]
        command += ["--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        workers = [
            subprocess.Popen(command, cwd=scratch, stderr=subprocess.DEVNULL) for _ in range(2)
        ]
        try:
            with Client(address) as client:
                client.wait_for_workers(2, timeout=90)
            yield address
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_cluster_ranks_an_export_as_this_machine_does(site, scheduler):
    stock(site, 300).configure("")
    here, there = site.root / "here.csv", site.root / "there.csv"
    asked = "predict", str(site.root / "reviews.csv"), "--model=watched", "--positive=good"
    assert site.command(*asked, f"--out={there}", "--scheduler", scheduler).exit_code == 0
    assert {int(pid) for pid, _ in log(site)} - {os.getpid()}
    assert site.command(*asked, f"--out={here}").exit_code == 0
    assert there.read_bytes() == here.read_bytes() and here.read_bytes().count(b"\n") == 301


def test_a_worker_killed_midway_changes_no_result(site, scheduler):
    page = (
        block(documents="all", idiom="ranking", method="occlusion")
        + block(documents={"correct": True, "limit": 9}, idiom="faithfulness")
        + block(text="good plot, dull cast n0", method="lime", samples=20)
    )
    stock(site, 260).configure(page)
    site.write("hold-n100", "")
    process = start_compute(site, "--scheduler", scheduler)
    victim = held(site)
    until(lambda: len({pid for pid, _ in log(site)}) == 3)
    os.kill(victim, signal.SIGKILL)
    said, complaints = process.communicate(timeout=120)
    assert process.returncode == 0 and "Traceback" not in complaints, complaints

    loads = Counter(int(pid) for pid, event in log(site) if event == "loaded")
    assert set(loads.values()) == {1} and len(loads) == 3 and victim in loads
    assert {event for pid, event in log(site) if int(pid) == process.pid} == {"loaded"}
    remote = stored(site)
    loose = sum(path.suffix == ".json" for path in remote)
    assert f"{2 * 260 + loose} new results" in said
    done = len(explained(site))
    assert "0 new results" in site.command("compute", "--scheduler", scheduler).stdout
    assert len(explained(site)) == done
    shutil.rmtree(site.store)
    assert site.command("compute").exit_code == 0 and stored(site) == remote


def test_only_so_many_tasks_are_out_at_once(site, scheduler, monkeypatch):
    sent, counts, send = [], [], Client.submit

    def counting(self, *task, **keys):
        sent.append(send(self, *task, **keys))
        counts.append(sum(not future.done() for future in sent[:-1]) + 1)
        return sent[-1]

    monkeypatch.setattr(Client, "submit", counting)
    stock(site, 60).configure(block(documents="all", idiom="position", method="occlusion"))
    assert site.command("compute", "--scheduler", scheduler).exit_code == 0
    assert len(counts) == 16 and 1 < max(counts) <= 2 * cluster.TASKS_PER_WORKER


def test_a_fault_on_a_worker_is_located_like_a_local_one(site, scheduler):
    site.configure(block(text="...") + block(document="a", idiom="projection") + block(text="ok"))
    remote = site.command("compute", "--scheduler", scheduler)
    assert remote.stderr == site.command("compute").stderr and "index.md:1" in remote.stderr
    assert len(list(site.store.glob("weights/*/*.json"))) == 1


def test_a_worker_with_another_model_is_refused(site, scheduler, monkeypatch):
    send = Client.submit

    def after_retraining(self, *task, **keys):
        site.write("lexicon.py", (site.root / "lexicon.py").read_text().replace("2.0", "-2.0"))
        return send(self, *task, **keys)

    monkeypatch.setattr(Client, "submit", after_retraining)
    site.configure(block(document="a") + block(document="b"))
    result = site.command("compute", "--scheduler", scheduler)
    (line,) = result.output.splitlines()
    assert result.exit_code == 1 and "the model 'lexicon:model' differ from those here" in line
    assert [path.parts[0] for path in stored(site)] == ["models"]


def test_a_lost_scheduler_gets_one_line(site, monkeypatch):
    send = Client.submit
    site.configure(block(document="a") + block(document="b"))
    # On closing, the cluster tries to reach its own scheduler.
    impatient = dask.config.set({"distributed.comm.timeouts.connect": "1s"})
    with impatient, LocalCluster(n_workers=0, scheduler_kwargs=NO_PAGES, **LOCAL) as doomed:

        def then_close(self, *task, **keys):
            future = send(self, *task, **keys)
            doomed.sync(doomed.scheduler.close)
            return future

        monkeypatch.setattr(Client, "submit", then_close)
        result = site.command("compute", "--scheduler", doomed.scheduler_address)
    assert result.exit_code == 1 and "has no workers yet" in result.stderr
    assert result.stderr.splitlines()[-1].startswith("Error: Lost the scheduler at tcp://127.0.0.1")


def test_an_unreachable_scheduler_gets_one_line(site, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    site.configure(block(document="a"))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{closed.getsockname()[1]}", "tcp://127.0.0.1:port"):
            result = site.command("compute", "--scheduler", address)
            (line,) = result.output.splitlines()
            assert line.startswith(f"Error: Cannot reach a Dask scheduler at {address}")


def test_a_missing_extra_gets_one_line(site, monkeypatch):
    monkeypatch.setattr(common, "find_spec", lambda name: None)
    site.configure(block(document="a"))
    (line,) = site.command("compute", "--scheduler", "tcp://127.0.0.1:0").output.splitlines()
    assert "'dask' extra" in line
