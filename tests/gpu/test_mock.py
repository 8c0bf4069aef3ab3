"""The host's side of CUDA, on the real libtorch_cuda.so. The mock computes nothing, so its results mean nothing."""

import json
import re
from collections import namedtuple

import pytest

Call = namedtuple("Call", "kind thread card stream number time name")
LAUNCHES = ("KERNEL", "BLAS", "MEMSET", "COPY")
SHORT = "--max-steps 3 --batch-size 4 --train-examples 8 --dev-examples 4".split()


@pytest.fixture
def gpu(cli, mock, alchemy):
    """Runs a command on the mock, and gives its standard error and the calls that reached the driver."""
    for name in ("train.jsonl", "dev.jsonl", "run"):
        (cli.folder / name).symlink_to(alchemy / name)

    def run(*arguments, status=0, **options):
        result = cli.attempt(*arguments, **mock, MOCK_TRACE="trace", **options)
        assert result.returncode == status and "frame #" not in result.stderr, result.stderr
        trace = cli.folder / "trace"
        lines = trace.read_text().splitlines() if trace.exists() else []
        trace.unlink(missing_ok=True)
        return result.stderr, [Call(*line.split(" ", 6)) for line in lines]

    return run


def train(method, out, *options):
    return ["train", "--train", "train.jsonl", "--dev", "dev.jsonl", "--method", method, "--out", out, *options]


def steps_in(calls):
    """The calls between the ends of two optimiser steps."""
    updates = [index for index, call in enumerate(calls) if "FusedAdam" in call.name]
    ends = [one for one, after in zip(updates, [*updates[1:], len(calls) + 50], strict=True) if after - one > 20]
    return [calls[begin:end] for begin, end in zip(ends, ends[1:], strict=False)]


def peak_bytes(calls):
    return max(int(call.number) for call in calls if call.kind == "MALLOC")


def test_the_full_doctor_fails_on_numbers_alone(cli, gpu):
    """Every method, both families in each precision, sampling, splicing, resuming and a full memory run through."""
    errors, _ = gpu("doctor", "--full", "--device", "cuda", status=1)
    checks = re.findall(r"^    (\w+) +(.+?): (.+)$", (cli.folder / "statelens-doctor.txt").read_text(), re.MULTILINE)
    assert {"linear-probe", "latent", "splicing", "scoring and decoding recover"} <= {name for _, name, _ in checks}
    for outcome, name, detail in checks:
        assert outcome == "FAILED" and name in errors
        assert re.match("differs by|training with dropout does not|it recovers, but|the loss is 0", detail), detail


@pytest.mark.parametrize(("capability", "precision"), [(90, "bf16"), (75, "fp32")])
def test_t5_trains_and_answers(gpu, small_t5, capability, precision):
    options = ["--device", "cuda", "--precision", precision]
    card = {"MOCK_CC": str(capability)}
    gpu(*train("auxiliary", "t5", "--model", small_t5, *SHORT, *options), **card)
    gpu(*train("linear-probe", "probe", "--from", "t5", *SHORT, *options), **card)
    _, calls = gpu("evaluate", "t5", "--data", "dev.jsonl", "--samples", 2, "--max-tokens", 9, *options, **card)
    assert any("fmha" in call.name for call in calls)


@pytest.mark.parametrize(("capability", "precision"), [(90, "bf16"), (75, "fp32")])
def test_a_decoder_only_adapter_trains_without_waiting_and_answers(gpu, small_gemma, capability, precision):
    options = ["--device", "cuda", "--precision", precision]
    card = {"MOCK_CC": str(capability)}
    adapter = ["--model", small_gemma, "--lora-rank", 4, "--eval-every", 3]
    _, calls = gpu(*train("multitask", "lora", *adapter, *SHORT, *options), **card)
    assert not [call for call in steps_in(calls)[-1] if call.kind in ("WAIT", "TO_HOST")]
    gpu(*train("auxiliary", "both", "--from", "lora", *SHORT, *options), **card)
    gpu(*train("linear-probe", "probe", "--from", "both", *SHORT, *options), **card)
    _, calls = gpu("evaluate", "both", "--data", "dev.jsonl", "--samples", 2, "--max-tokens", 9, *options, **card)
    assert any("fmha" in call.name for call in calls)


def test_a_bart_base_step_is_few_launches_and_is_evaluated_in_8_gb(cli, gpu):
    _, calls = gpu(*train("multitask", "bart", "--model", "facebook/bart-base", "--max-steps", 8, "--dev-examples", 2))
    for step in steps_in(calls)[1:]:
        assert 500 < sum(call.kind in LAUNCHES for call in step) <= 850
        assert not [call for call in step if call.kind in ("WAIT", "TO_HOST") or call.name == "pageable"]
        sizes = {int(size) for call in step for size in re.findall(r"[mnk](5\d{4})\b", call.name)}
        assert sizes == {50304}
    cli.run("generate", "alchemy", "--count", 40, "-o", "test.jsonl")
    evaluate = ["evaluate", "bart", "--data", "test.jsonl", "--metrics"]
    errors, calls = gpu(*evaluate, "entity_accuracy,coherence")
    assert peak_bytes(calls) < 7e9 and "Memory ran out" not in errors
    errors, calls = gpu(*evaluate, "entity_accuracy", MOCK_MB="2000")
    assert "Memory ran out" in errors and any(call.kind == "FULL" for call in calls)
    assert "too little free memory for this model's weights" in gpu(*evaluate, "coherence", status=1, MOCK_MB="300")[0]


def test_sampling_reads_its_keys_in_place_and_seldom_waits(gpu):
    def calls_for(tokens):
        return gpu("complete", "--model", "run", "--max-tokens", tokens, "-", lines=[{"context": "mix it"}] * 5)[1]

    short, long = calls_for(16), calls_for(32)

    def added(pattern):
        return sum(bool(re.search(pattern, c.kind + c.name)) for c in long) - sum(
            bool(re.search(pattern, c.kind + c.name)) for c in short
        )

    # A token looks up its embedding and its position, and its hidden state is picked out. Two layers would add six.
    assert added("gather_kernel|indexSelect") <= 3 * 16
    assert added("^WAIT") == 2


def test_tf32_is_used_only_when_asked_for(gpu):
    def products(precision, **variables):
        _, calls = gpu(*train("text", precision, *SHORT, "--precision", precision), **variables)
        return {call.name.endswith(":tf32") for call in calls if call.kind == "BLAS"}

    assert products("tf32") == {True} and products("fp32", TORCH_ALLOW_TF32_CUBLAS_OVERRIDE="1") == {False}
    errors, _ = gpu(*train("text", "old", *SHORT, "--precision", "tf32"), status=1, MOCK_CC="75")
    assert "cannot compute in tf32" in errors


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"MOCK_CC": "70"}, "compute capability 7.0) is too old for this PyTorch, which needs 7.5"),
        ({"MOCK_CC": "60"}, "compute capability 6.0) is too old"),
        (
            {"MOCK_COUNT_ERROR": "35"},
            "supports CUDA 12.8, and this PyTorch needs CUDA 13.0. Update the driver to version 580",
        ),
    ],
)
def test_only_auto_falls_back_from_an_old_card_or_driver(cli, gpu, fault, cause):
    (cli.folder / "spec.json").write_text(
        json.dumps({"corpus": "train.jsonl", "methods": ["text"], "settings": {"max-steps": 2}, "test-examples": 2})
    )
    commands = (
        train("text", "new", *SHORT),
        ["evaluate", "run", "--data", "dev.jsonl", "--metrics", "perplexity"],
        ["study", "run", "spec.json", "--workspace", "lab"],
    )
    for command in commands:
        errors, calls = gpu(*command, "--device", "cuda", status=1, **fault)
        assert cause in errors and "CUDA 12.6 build" in errors and not calls
        errors, calls = gpu(*command, **fault)
        assert errors.count("computing on the processor") == 1 and cause in errors and not calls
    assert all(cause in log.read_text() for log in cli.folder.glob("lab/stages/*/run/events.jsonl"))


def test_two_gpus_share_a_study_and_one_is_left_alone_when_the_other_is_named(cli, gpu):
    study = ["study", "run", "baked-in", "--data", "train.jsonl", "--scale", "check", "--replicates", 3]
    _, calls = gpu(*study, "--workspace", "lab", MOCK_GPUS="2")
    assert {json.loads(run.read_text())["device"] for run in cli.folder.rglob("stages/*/run/run.json")} == {
        "cuda:0",
        "cuda:1",
    }
    assert len({(call.thread, call.card) for call in calls if call.kind == "BLAS"}) == 2
    _, calls = gpu(*train("linear-probe", "second", *SHORT, "--device", "cuda:1"), MOCK_GPUS="2")
    assert {call.card for call in calls} == {"1"}
    assert (
        "this machine has cpu, cuda:0, cuda:1"
        in gpu(*train("text", "x", "--device", "cuda:2"), status=1, MOCK_GPUS="2")[0]
    )
