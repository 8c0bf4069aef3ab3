"""Decoder-only models and adapters in the commands. tests/reference holds their numbers to Transformers and PEFT."""

import json
import math
import shutil
import signal

import pytest
from house import LAB, counts, spec, status, story, write
from small_study import wait_until

QUICK = ["--max-steps", 3, "--batch-size", 4]


def record_of(cli, run):
    return json.loads((cli.folder / run / "run.json").read_text())


@pytest.fixture
def base(cli, causal):
    shutil.copytree(causal / "model", cli.folder / "base")
    return cli.folder / "base"


def test_it_learns_to_track_states_and_a_linear_probe_sees_the_text(cli):
    write(cli, "train.jsonl", range(300))
    write(cli, "test.jsonl", range(300, 340))
    train = ["train", "--train", "train.jsonl", "--max-steps", 400, "--dev-examples", 10]
    cli.run(*train, "--model", "tiny-causal", "--tiny-decoder-layers", 2, "--method", "upper-bound", "--out", "run")
    cli.run(*train, "--from", "run", "--method", "linear-probe", "--out", "probe")
    # Chance is a quarter. A probe of the opening's mention could not see the room that follows it.
    for run, least in (("run", 0.7), ("probe", 0.4)):
        result = json.loads(cli.run("evaluate", run, "--data", "test.jsonl", "--json", "--metrics", "entity_accuracy"))
        assert result["metrics"]["entity_accuracy"]["value"] > least


@pytest.mark.parametrize("preset", ["diagnose", "annotations", "baked-in"])
def test_presets_run_with_every_method_and_control(cli, alchemy, base, preset):
    model = ["--model", "tiny-causal"] if preset == "diagnose" else ["--model", base, "--lora-rank", 2]
    cli.run("study", "run", preset, "--data", alchemy / "dev.jsonl", "--scale", "check", *model, *LAB)
    stages = status(cli, preset)["stages"]
    assert {stage["state"] for stage in stages} == {"done"} and "denoise" not in {stage["name"] for stage in stages}
    assert len(json.loads(cli.run("study", "export", preset, "--json", *LAB))) >= 5
    assert bool(list(cli.folder.glob("lab/stages/*/run/model/model.safetensors"))) == (preset == "diagnose")


def test_a_study_keeps_the_weights_under_an_adapter(cli):
    methods = {"methods": ["auxiliary"], "method-settings": {"auxiliary": {"lora-rank": 2}}}
    cli.run("study", "run", spec(cli, model="tiny-causal", keep="last-point", **methods), *LAB)
    (adapter,) = cli.folder.glob("lab/stages/*/run/model/adapter_config.json")
    assert cli.json_lines("complete", "--model", adapter.parent, "--max-tokens", 2, "-", lines=[{"context": "The"}])


def test_bits_per_byte_is_the_loss_of_perplexity_over_the_bytes(cli, alchemy, causal):
    options = ["--data", alchemy / "dev.jsonl", "--json", "--metrics", "perplexity,bits_per_byte"]
    perplexity, bits = json.loads(cli.run("evaluate", causal, *options))["metrics"].values()
    stories = cli.json_lines("convert", alchemy / "dev.jsonl")
    assert bits["n"] == sum(len(step["text"].encode()) for one in stories for step in one["steps"][2:])
    assert bits["value"] == pytest.approx(math.log2(perplexity["value"]) * perplexity["n"] / bits["n"])
    assert 0 < bits["low"] < bits["value"] < bits["high"]


def test_a_long_context_loses_its_oldest_steps_with_a_warning(cli, base):
    config = json.loads((base / "config.json").read_text())
    (base / "config.json").write_text(json.dumps(config | {"max_position_embeddings": 160}))
    long = story(1) | {"steps": [{"text": f"step {number} of the story"} for number in range(30)]}
    write(cli, "long.jsonl", [long])
    source, _ = cli.json_lines(
        "input", "long.jsonl", "--transcript", "day-1", "--step", 20, "--model", base, "--method", "text"
    )
    lines = "".join(source["tokens"]).removeprefix("<s>").splitlines()
    assert source["cut"] and 60 < len(source["ids"]) <= 80
    assert [line.strip() for line in lines] == [step["text"] for step in long["steps"][21 - len(lines) : 21]]
    cli.run("train", "--train", "long.jsonl", "--model", base, "--method", "text", "--out", "run", *QUICK)
    assert counts(record_of(cli, "run"))["cut_training_contexts"] == 29 - len(lines)


def test_a_short_model_counts_what_it_cuts_of_states_and_sentences(cli, alchemy, base):
    config = json.loads((base / "config.json").read_text())
    (base / "config.json").write_text(json.dumps(config | {"max_position_embeddings": 64}))
    train = ["train", "--model", base, "--state-order", "fixed", *QUICK]
    cli.run(*train, "--train", alchemy / "dev.jsonl", "--method", "upper-bound", "--out", "states")
    result = cli.run("evaluate", "states", "--data", alchemy / "dev.jsonl", "--json", "--metrics", "entity_accuracy")
    assert counts(json.loads(result))["cut_states"] == 24

    # Each sentence has 27 tokens, which fit into a target's 32, but neither after the state nor into half of it.
    step = {"text": " ".join(["beaker"] * 26), "states": {"gold": [["mix", "red", "red"]]}}
    write(cli, "one.jsonl", [{"steps": [step, {"text": step["text"]}]}])
    cli.run(*train, "--train", "one.jsonl", "--method", "ras", "--state-weight", 1, "--out", "ras")
    assert counts(record_of(cli, "ras"))["cut_training_sentences"] == 1
    result = json.loads(cli.run("evaluate", "ras", "--data", "one.jsonl", "--json", "--metrics", "bits_per_byte"))
    assert counts(result)["cut_sentences"] == 1 and result["metrics"]["bits_per_byte"]["n"] == 16 * 7 - 1


def test_probes_of_an_encoder_are_alike_with_and_without_an_adapter(cli, alchemy):
    train = ["train", "--train", alchemy / "dev.jsonl", *QUICK]
    cli.run(*train, "--from", alchemy / "run", "--method", "auxiliary", "--out", "whole")
    cli.run(*train, "--from", "whole", "--method", "auxiliary", "--lora-rank", 2, "--out", "adapter")
    assert counts(record_of(cli, "adapter"))["new_state_decoder"] == 1
    cli.run(*train, "--from", "adapter", "--method", "probe", "--out", "probe")
    assert (cli.folder / "probe/model/state_decoder.safetensors").exists()


def test_a_preset_on_an_adapters_run_takes_an_adapters_rate(cli, alchemy, base):
    data = alchemy / "dev.jsonl"
    cli.run("train", "--train", data, "--model", base, "--method", "text", "--lora-rank", 2, "--out", "run", *QUICK)
    cli.run("study", "run", "training-size", "--data", data, "--scale", "check", "--model", "run", *LAB)
    runs = [record_of(cli, run) for run in cli.folder.glob("lab/stages/*/run")]
    assert {(run["settings"]["lora-rank"], run["settings"]["learning-rate"]) for run in runs} == {(2, 3e-4)}


def test_an_adapters_run_resumes_to_the_same_weights_on_the_same_base(cli, alchemy, base):
    command = ["train", "--train", alchemy / "dev.jsonl", "--model", base, "--method", "auxiliary", "--lora-rank", 2]
    command += ["--max-steps", 40, "--batch-size", 4, "--dropout", 0.1, "--log-every", 1, "--threads", 1]
    cli.run(*command, "--out", "whole")
    process, log = cli.start(*command, "--out", "broken"), cli.folder / "broken/events.jsonl"
    wait_until(lambda: log.exists() and '"train"' in log.read_text())
    process.send_signal(signal.SIGINT)
    assert process.wait() == 1
    weights = (base / "model.safetensors").read_bytes()
    (base / "model.safetensors").write_bytes(weights[:-4] + b"\0\0\0\1")
    assert "other weights than when this run began" in cli.error(1, *command, "--out", "broken")
    (base / "model.safetensors").write_bytes(weights)
    cli.run(*command, "--out", "broken")
    for name in ("adapter_model.safetensors", "state_adapter.safetensors"):
        assert (cli.folder / "broken/model" / name).read_bytes() == (cli.folder / "whole/model" / name).read_bytes()
    assert record_of(cli, "broken")["settings"]["learning-rate"] == 3e-4


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--model tiny-causal --method denoise", "is decoder-only"),
        ("--model tiny-causal --method text --lora-rank 2", "are random"),
        ("--model tiny-causal --method linear-probe --probe-layer 5", "choose from 0 to 4"),
    ],
)
def test_what_cannot_be_learned_is_refused(cli, alchemy, options, cause):
    assert cause in cli.error(2, "train", "--train", alchemy / "dev.jsonl", "--out", "run", *options.split())
    assert not (cli.folder / "run").exists()


def test_describe_counts_the_parameters_and_gives_the_remedy(cli, alchemy, causal):
    assert (
        json.loads(cli.run("describe", "--model", causal, "--json"))["parameters"]
        == record_of(cli, causal)["parameters"]
    )
    memory = json.loads(cli.run("describe", "--model", "tiny", "--json"))["device_bytes"]
    # Its weights take three eighths of the memory, and training them all takes four times that.
    sizes = {"hidden_size": 2048, "intermediate_size": 2048, "num_hidden_layers": 1, "num_attention_heads": 16}
    config = sizes | {"model_type": "llama", "vocab_size": memory * 3 // 8 // (2 * 2048 * 4)}
    (cli.folder / "large").mkdir()
    (cli.folder / "large/config.json").write_text(json.dumps(config))
    options = ["--model", "large", "--method", "text", "--precision", "fp32"]
    (warning,) = json.loads(cli.run("describe", *options, "--json"))["warnings"]
    assert "will not fit" in warning["message"] and "lora-rank" in warning["remedy"]
    assert json.loads(cli.run("describe", *options, "--lora-rank", 8, "--json"))["warnings"] == []
    assert "lora-rank" in cli.error(1, "train", "--train", alchemy / "dev.jsonl", "--out", "run", *options)
