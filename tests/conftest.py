import ctypes
import fcntl
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

pytest.register_assert_rewrite("causal")

ROOT = Path(__file__).resolve().parent.parent

# Transformers allocates its gradients anew in each step, and the system would clear their memory every time.
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
ctypes.CDLL(None).mallopt(M_MMAP_MAX, 0)
ctypes.CDLL(None).mallopt(M_TRIM_THRESHOLD, 2**31 - 1)


class Cli:
    """Runs statelens-cli in a scratch folder."""

    program = os.environ.get("STATELENS_CLI", str(ROOT / "build/bin/statelens-cli"))

    def __init__(self, folder):
        self.folder = folder

    def start(self, *arguments, **variables):
        return subprocess.Popen(
            [self.program, *map(str, arguments)],
            cwd=self.folder,
            # Agreements to servers are kept in the state folder, which must not be the user's own.
            env=os.environ | {"XDG_STATE_HOME": str(self.folder / "state")} | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def attempt(self, *arguments, lines=(), **variables):
        process = self.start(*arguments, **variables)
        output, errors = process.communicate("".join(json.dumps(line) + "\n" for line in lines))
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def run(self, *arguments, **options):
        result = self.attempt(*arguments, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def json_lines(self, *arguments, **options):
        return [json.loads(line) for line in self.run(*arguments, **options).split("\n") if line]

    def error(self, status, *arguments, **options):
        result = self.attempt(*arguments, **options)
        assert (result.returncode, result.stdout) == (status, ""), result.stderr
        return result.stderr


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)


@pytest.fixture(scope="session")
def cli_in():
    """For fixtures that outlive a test."""
    return Cli


def made_once(tmp_path_factory, name, *commands):
    """A folder in which these commands have been run, by whichever of the parallel workers asked first."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    folder.mkdir(exist_ok=True)
    with open(folder.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.with_suffix(".done").exists():
            for command in commands:
                Cli(folder).run(*command.split())
            folder.with_suffix(".done").touch()
    return folder


@pytest.fixture(scope="session")
def alchemy(tmp_path_factory):
    """A folder with generated train.jsonl and dev.jsonl, and a briefly trained multitask run of tiny."""
    return made_once(
        tmp_path_factory,
        "alchemy",
        "generate alchemy --count 100 --seed 1 -o train.jsonl",
        "generate alchemy --count 6 --seed 2 -o dev.jsonl",
        "train --train train.jsonl --dev dev.jsonl --model tiny --method multitask --out run --max-steps 150",
    )


@pytest.fixture(scope="session")
def example_run(tmp_path_factory):
    """The example's multitask run of tiny on Alchemy, which has learned enough for its states to mean something."""
    workspace = made_once(tmp_path_factory, "example", "example --workspace lab") / "lab"
    runs = [folder.parent for folder in workspace.glob("stages/*/run/model")]
    records = {run: json.loads((run / "run.json").read_text()) for run in runs}
    [run] = [
        run for run, one in records.items() if (one["domain"], one["settings"]["method"]) == ("alchemy", "multitask")
    ]
    return run


@pytest.fixture(scope="session")
def causal(tmp_path_factory):
    """A briefly trained text run of a narrow tiny-causal on generated Alchemy."""
    shape = "--tiny-width 32 --tiny-decoder-layers 2 --batch-size 8 --max-steps 80"
    training = f"train --train train.jsonl --model tiny-causal --method text --out run {shape}"
    return (
        made_once(tmp_path_factory, "causal", "generate alchemy --count 40 --seed 1 -o train.jsonl", training) / "run"
    )


def preloading(name):
    library = Path(Cli.program).parent.parent / f"tests/gpu/libstatelens_{name}.so"
    assert library.exists(), "packaging/quickstart test builds it"
    return {"LD_PRELOAD": str(library)}


@pytest.fixture(scope="session")
def mock():
    """Variables that put the real libtorch_cuda.so over a driver which computes nothing."""
    return preloading("mock_cuda")


@pytest.fixture(scope="session")
def stand_in():
    """Variables that add a device which computes real numbers, and is as strict as a GPU."""
    return preloading("stand_in")


@pytest.fixture(scope="session")
def small_t5(tmp_path_factory, alchemy):
    """A folder with a narrow T5 of random weights that Transformers wrote, and the tokenizer of the tiny run."""
    from transformers import T5Config, T5ForConditionalGeneration, set_seed

    folder = tmp_path_factory.mktemp("t5")
    size = json.loads((alchemy / "run/model/config.json").read_text())["vocab_size"]
    set_seed(1)
    shape = {"d_model": 32, "d_kv": 8, "d_ff": 48, "num_layers": 2, "num_heads": 4}
    config = T5Config(vocab_size=size, pad_token_id=1, eos_token_id=2, decoder_start_token_id=1, **shape)
    T5ForConditionalGeneration(config).save_pretrained(folder)
    for file in (alchemy / "run/model").glob("tokenizer*"):
        shutil.copy(file, folder)
    return folder


@pytest.fixture(scope="session")
def small_gemma(tmp_path_factory, causal):
    """Likewise a Gemma 3, whose heads share keys and whose first layer has a window."""
    from transformers import Gemma3ForCausalLM, Gemma3TextConfig, set_seed

    folder = tmp_path_factory.mktemp("gemma")
    size = json.loads((causal / "model/config.json").read_text())["vocab_size"]
    set_seed(1)
    shape = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "head_dim": 16}
    attention = {"num_attention_heads": 4, "num_key_value_heads": 2, "sliding_window": 8, "sliding_window_pattern": 2}
    Gemma3ForCausalLM(Gemma3TextConfig(vocab_size=size, **shape, **attention)).save_pretrained(folder)
    for file in (causal / "model").glob("tokenizer*"):
        shutil.copy(file, folder)
    return folder
