import os
import shutil
import subprocess
from pathlib import Path

import pytest
from small_study import prepare, study
from ssh_host import running_host


@pytest.fixture(scope="session")
def table(tmp_path_factory, cli_in):
    """What the study gives on threads, undisturbed."""
    cli = cli_in(tmp_path_factory.mktemp("threads"))
    prepare(cli)
    study(cli, "run")
    return study(cli, "export")


@pytest.fixture(scope="session")
def slurm():
    if not shutil.which("slurmctld", path=os.environ["PATH"] + ":/usr/sbin"):
        pytest.skip("Slurm is not installed")
    script = Path(__file__).resolve().parent.parent / "slurm/cluster"
    with subprocess.Popen([script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as cluster:
        configuration = cluster.stdout.readline().strip()
        assert configuration
        yield {"SLURM_CONF": configuration}


@pytest.fixture
def host(monkeypatch):
    with running_host(monkeypatch) as running:
        yield running
