"""The thin package, unpacked away from the checkout, with the PyTorch of this Python."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
WITH_PYTORCH = {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}
WITHOUT = {"PATH": "/usr/bin:/bin"}


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a lab's tools")
    archive = Path(subprocess.check_output([ROOT / "packaging/package", "--thin", folder], text=True).strip())
    subprocess.run(["tar", "--extract", "--file", archive, "--directory", folder], check=True)
    return folder / archive.name.removesuffix(".tar.gz")


def attempt(package, *arguments, folder=None, **variables):
    command = [package / "bin/statelens-cli", *arguments]
    return subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)


def test_it_is_small_and_takes_little_from_the_system(package):
    files = [path for path in package.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 30e6
    assert not [path for path in files if re.search("Qt|libtorch|libc10|libicu", path.name)]
    for library in ("libcurl", "libarchive"):
        assert list(package.glob(f"share/doc/statelens/licences/{library}*/copyright"))
    program = (package / "libexec/statelens-cli").read_bytes()
    assert str(ROOT).encode() not in program and sys.prefix.encode() not in program
    trace = attempt(package, "--version", **WITHOUT, STATELENS_TORCH=sys.prefix, LD_DEBUG="libs").stderr
    loaded = re.findall(r"calling init: (.+)", trace.split("initialize program")[-2])
    of_system = {Path(path).name.split(".so")[0] for path in loaded if path.startswith(("/lib", "/usr/lib"))}
    runtimes = "ld-linux-x86-64 libc libm libdl librt libutil libresolv libpthread libgcc_s libstdc++"
    assert "libc" in of_system and of_system <= {*runtimes.split(), "libz", "libssl", "libcrypto"}


def test_its_own_libarchive_unpacks_what_the_systems_does(package, tmp_path):
    variables = WITHOUT | {"STATELENS_TORCH": sys.prefix, "folder": tmp_path}
    (tmp_path / "plain").mkdir()
    text = attempt(package, "generate", "alchemy", "--count", "3", **variables).stdout
    (tmp_path / "plain/data.jsonl").write_text(text)
    expected = attempt(package, "convert", "plain/data.jsonl", **variables).stdout
    assert expected.count("\n") == 3
    for kind in ("zip", "gztar", "bztar", "xztar"):
        archive = shutil.make_archive(tmp_path / "data", kind, tmp_path / "plain")
        assert attempt(package, "convert", archive, **variables).stdout == expected


def test_it_finds_pytorch_or_names_the_one_needed(package, tmp_path):
    torch = next(Path(sys.prefix).glob("lib/*/site-packages/torch"))
    for folder in (sys.prefix, torch, torch.parent):
        assert attempt(package, "--version", **WITHOUT, STATELENS_TORCH=folder).returncode == 0
    (tmp_path / "link").symlink_to(package / "bin/statelens-cli")
    subprocess.run([tmp_path / "link", "--version"], env=WITH_PYTORCH, check=True)

    other = tmp_path / "torch"
    other.mkdir()
    (other / "__init__.py").touch()
    (other / "lib").symlink_to(torch / "lib")
    (other / "version.py").write_text("__all__ = ['__version__']\n__version__ = '2.1.2+cu121'\n")
    for variables, cause in (
        ({"STATELENS_TORCH": other}, "holds PyTorch 2.1.2+cu121"),
        ({"PYTHONPATH": tmp_path}, "holds PyTorch 2.1.2+cu121"),
        ({"STATELENS_TORCH": tmp_path / "nothing"}, "there is no PyTorch in"),
    ):
        result = attempt(package, "--version", **WITH_PYTORCH, **variables)
        assert result.returncode == 1 and cause in result.stderr and "needs PyTorch 2.11" in result.stderr


def test_the_full_doctor_passes_on_the_processor_and_the_stand_in(package, tmp_path, stand_in):
    variables = WITH_PYTORCH | stand_in | {"STATELENS_TORCH": sys.prefix, "HF_HUB_OFFLINE": "1", "HOME": tmp_path}
    result = attempt(package, "doctor", "--full", folder=tmp_path, **variables)
    assert result.returncode == 0, result.stdout
    assert os.listdir(tmp_path) == ["statelens-doctor.txt"]
    report = (tmp_path / "statelens-doctor.txt").read_text()
    assert report == result.stdout and report.endswith("All checks passed.\n") and str(tmp_path) not in report
    assert re.findall(r"^(cpu|standin:0): ", report, re.MULTILINE) == ["cpu", "standin:0"]
    assert report.count("ok     linear-probe") == report.count("ok     training recovers") == 2

    timed = subprocess.check_output(
        [sys.executable, package / "share/statelens/time_transformers.py", "--device", "cpu"], cwd=tmp_path, text=True
    )
    assert re.fullmatch(
        r"cpu: Transformers takes [\d.]+ s in \w+\. StateLens takes [\d.]+ s, and is [\d.]+ .*\n", timed
    )
