"""Builds the packages, unpacks each away from the checkout, and does the main job with it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
WITH_PYTORCH = {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    return run(ROOT / "packaging/package", tmp_path_factory.mktemp("packages")).stdout.splitlines()


def do_the_main_job(prefix, folder):
    """Returns each library that the programs loaded. They see nothing of this process's environment."""
    variables = {"PATH": f"{prefix}/bin:/usr/bin:/bin", "HOME": str(folder), "LANG": "C.UTF-8"}
    script = """
        statelens-cli generate alchemy --count 40 -o data
        statelens-cli train --train data --method multitask --max-steps 20 --out run
        statelens-cli evaluate run --data data --split held-out --json > metrics
        statelens-cli study run probe-vs-upper-bound --data data --scale check --workspace lab
        LD_DEBUG=libs statelens --workspace lab --export probe-vs-upper-bound
        LD_DEBUG=libs statelens-cli generate textworld --sample -o games
    """
    trace = run("sh", "-ec", script, cwd=folder, env=variables).stderr
    assert len(json.loads((folder / "metrics").read_text())["metrics"]) == 10
    assert (folder / "probe-vs-upper-bound-1.pdf").read_bytes().startswith(b"%PDF")
    return {Path(os.path.normpath(path)) for path in re.findall(r"calling init: (.+)", trace)}


def check_installation(prefix, folder):
    libraries = do_the_main_job(prefix, folder)
    assert prefix / "lib/statelens/libtorch_cpu.so" in libraries
    assert all(path.is_relative_to(prefix) or path.parts[1] in ("lib", "lib64", "usr") for path in libraries)
    for program in (prefix / "bin").glob("statelens*"):
        assert str(ROOT).encode() not in program.read_bytes()
    run("desktop-file-validate", prefix / "share/applications/org.statelens.StateLens.desktop")
    for page in ("statelens.1", "statelens-cli.1"):
        assert run("groff", "-man", "-ww", "-z", prefix / "share/man/man1" / page).stderr == ""
    completion = '. "$0"; COMP_WORDS=(x train --method); COMP_CWORD=3; _statelens_cli x la --method; echo $COMPREPLY'
    assert (
        run("bash", "-c", completion, prefix / "share/bash-completion/completions/statelens-cli").stdout == "latent\n"
    )
    assert list(prefix.glob("share/doc/statelens/licences/torch-*/LICENSE"))
    assert "StateLens" in run(prefix / "lib/statelens/thin/bin/statelens-cli", "--version", env=WITH_PYTORCH).stdout
    return libraries


def test_the_deb(packages, tmp_path):
    run("dpkg-deb", "--extract", packages[0], tmp_path / "root")
    check_installation(tmp_path / "root/usr", tmp_path)
    assert "libqt6widgets6" in run("dpkg-deb", "--field", packages[0], "Depends").stdout
    assert "Inst statelens" in run("apt-get", "--simulate", "install", packages[0]).stdout


def test_the_archive(packages, tmp_path):
    prefix = tmp_path / "a lab's tools"
    prefix.mkdir()
    run("tar", "--extract", "--strip-components=1", "--file", packages[1], "--directory", prefix)
    libraries = check_installation(prefix, tmp_path)
    ours = [path for path in libraries if re.search("Qt6|offscreen|QCustomPlot|csv|sentencepiece", path.name)]
    assert len(ours) >= 7 and all(path.is_relative_to(prefix) for path in ours)
    assert list(prefix.glob("share/doc/statelens/licences/libqt6core*/copyright"))


def test_the_command_line_alone(tmp_path):
    variables = os.environ | {"CMAKE_ARGS": os.environ.get("CMAKE_ARGS", "") + " -DSTATELENS_WINDOW=OFF"}
    deb, archive = run(ROOT / "packaging/package", tmp_path, env=variables).stdout.splitlines()
    assert "qt" not in run("dpkg-deb", "--field", deb, "Depends").stdout
    run("tar", "--extract", "--strip-components=1", "--file", archive, "--directory", tmp_path)
    assert [path.name for path in (tmp_path / "bin").iterdir()] == ["statelens-cli"]
    assert not list(tmp_path.rglob("libQt*"))
    run(tmp_path / "bin/statelens-cli", "doctor", env={"HOME": str(tmp_path)})

    run(ROOT / "packaging/quickstart", "build")
    run("cmake", "--install", ROOT / "build", "--prefix", tmp_path / "next")
    assert (tmp_path / "next/bin/statelens").exists()


@pytest.mark.skipif("STATELENS_TEST_CLONE" not in os.environ, reason="a second build takes ten minutes")
def test_a_build_from_a_clone(tmp_path):
    run("git", "clone", ROOT.as_uri(), tmp_path / "clone")
    run(tmp_path / "clone/packaging/quickstart", "build")
    run("cmake", "--install", tmp_path / "clone/build", "--prefix", tmp_path / "prefix")
    run("rm", "-rf", tmp_path / "clone")
    check_installation(tmp_path / "prefix", tmp_path)
