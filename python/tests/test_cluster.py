"""A real scheduler and two worker processes, on the loopback interface. The workers have none of the files."""

import _thread
import json
import subprocess
import sys
import threading
import time
from pathlib import Path

import distributed
import fusee
import pytest

FAULTY = """int n; clock x;
process P() { state a { x <= 1 }; init a; trans a -> a { assign n += 100 / (random(5000) < 1 ? 0 : 1), x = 0; }; }
system P;"""
JOBS = {
    "estimate": lambda **more: fusee.check("bouncing.xta", epsilon=0.01, seed=5, **more),
    "run that errs": lambda **more: fusee.open("m.xta", text=FAULTY).check("E[<=3; 50000](max: n)", **more),
    "sweep": lambda **more: fusee.check("fischer.xml", constants={"N": range(2, 7)}, **more),
    "scenarios": lambda **more: fusee.check("voting/voting.conf", constants={"DELAY": 1}, **more),
    "imports": lambda **more: fusee.check("crossroads/Crossroads.gcd", **more),
    "requirements": lambda **more: fusee.check("tank/tank.smv", "tank/tank.fretish", **more),
    "models": lambda **more: fusee.check_each(["arbiter.smv", "arbiter-repaired.smv", "none.smv"], **more),
}


def digits(results):
    """Races may find different traces, as they do on one machine."""
    keys = ("index", "model", "verdict", "reason", "value", "interval", "successes", "curves", "histogram")
    scenarios = [[(one["failing"], one["verdict"]) for one in result.get("scenarios", [])] for result in results]
    return [[result.get(key) for key in keys] + [result["stats"].get("runs")] for result in results], scenarios


@pytest.fixture
def cluster(tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("worker")
    options = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as scheduler, distributed.Client(scheduler) as client:
        words = [Path(sys.executable).with_name("dask"), "worker", scheduler.scheduler_address, "--nthreads=1"]
        words += ["--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
        workers = [subprocess.Popen(words, cwd=elsewhere, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            client.wait_for_workers(2, timeout=120)
            yield client, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def done(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def busy(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executing_count).values())


def test_results_equal_the_local_ones(cluster, command):
    client, _ = cluster
    for name, job in JOBS.items():
        before, here, there = done(client), job(), job(executor=client)
        assert done(client) > before, name
        assert digits(there.data["results"]) == digits(here.data["results"]), name
        assert (there.diagnostics, there.status) == (here.diagnostics, here.status), name
    address = client.scheduler.address
    here, there = (command("check", "bouncing.xta", "--json", *more) for more in ([], ["--cluster", address]))
    assert digits(json.loads(there.stdout)["results"]) == digits(json.loads(here.stdout)["results"])


@pytest.mark.parametrize("name", ["estimate", "sweep", "scenarios"])
def test_a_killed_worker_changes_nothing(cluster, name):
    client, workers = cluster

    class Killing:
        """Kills a worker once the third job is on its way."""

        nthreads, jobs = client.nthreads, []

        def submit(self, *arguments, **options):
            self.jobs.append(client.submit(*arguments, **options))
            future = self.jobs[-1]
            if len(self.jobs) >= 3:
                workers[0].kill()
            return future

    there = JOBS[name](executor=Killing())
    assert workers[0].wait(10) != 0
    assert digits(there.data["results"]) == digits(JOBS[name]().data["results"])


def test_an_interrupt_frees_the_workers(cluster):
    client, _ = cluster

    def interrupt():
        while not busy(client):
            time.sleep(0.05)
        _thread.interrupt_main()

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        fusee.check("fischer.xml", "A[] not deadlock", constants={"N": 200}, trace="fastest", executor=client)
    for _ in range(1200):
        if not busy(client):
            break
        time.sleep(0.05)
    assert not busy(client)
