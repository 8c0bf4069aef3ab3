"""Works out the new methods' equations with Transformers, from nothing but a run's saved weights."""

import json

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer


def train(cli, alchemy, method, *options):
    data = ["--train", alchemy / "train.jsonl", "--dev", alchemy / "dev.jsonl"]
    cli.run("train", *data, "--from", alchemy / "run", "--method", method, "--out", "run", "--no-augment", *options)
    return cli.folder / "run"


def load(folder, decoder=None):
    model = AutoModelForSeq2SeqLM.from_pretrained(folder, tie_word_embeddings=True).eval()
    if decoder:
        model.load_state_dict(weights := load_file(folder / decoder), strict=False)
        assert "model.shared.weight" in weights
    return model


@torch.no_grad()
def log_probability(encoder, decoder, source, labels):
    hidden = encoder.get_encoder()(torch.tensor([source])).last_hidden_state
    return -decoder(encoder_outputs=(hidden,), labels=torch.tensor([labels])).loss.item() * len(labels)


def words_of(state):
    ordinals = ["first", "second", "third", "fourth", "fifth", "second to last", "last"]
    phrases = []
    for ordinal, (_, _, contents) in zip(ordinals, state, strict=True):
        units = contents.split()
        amounts = " and ".join(f"{units.count(colour)} {colour}" for colour in sorted(set(units)))
        phrases.append(f"the {ordinal} beaker " + ("is empty" if units == ["empty"] else "has " + amounts))
    return phrases


def contexts_of(file):
    for line in file.read_text().splitlines():
        transcript = json.loads(line)
        texts = [step["text"] for step in transcript["steps"]]
        for step in range(1, 5):
            gold = transcript["steps"][step]["states"]["gold"]
            yield (transcript["id"], step), ". ".join(texts[: step + 1]), words_of(gold), texts[step + 1]


def last_dev_loss(run, term):
    events = map(json.loads, (run / "events.jsonl").read_text().splitlines())
    return [event["losses"][term] for event in events if event["event"] == "dev"][-1]


@pytest.mark.parametrize("control", ["none", "entity-names"])
def test_state_to_text_is_the_next_sentence_given_the_state(cli, alchemy, control):
    run = train(cli, alchemy, "state-to-text", "--max-steps", 5, "--control", control)
    model, tokenizer = load(run / "model"), AutoTokenizer.from_pretrained(run / "model")
    model.final_logits_bias[0, tokenizer.convert_tokens_to_ids(["[START]", "[END]"])] = -1e9
    total = tokens = 0
    for _, _, phrases, sentence in contexts_of(alchemy / "dev.jsonl"):
        source = ", ".join(phrases if control == "none" else [f"beaker {n}" for n in range(1, 8)])
        labels = tokenizer(sentence).input_ids
        total -= log_probability(model, model, tokenizer(source).input_ids, labels)
        tokens += len(labels)
    assert last_dev_loss(run, "text") == pytest.approx(total / tokens, abs=1e-4)


def test_latent_keeps_the_candidate_with_the_best_sum_of_both_terms(cli, alchemy):
    # With a rate this small, the saved weights are those that drew the round.
    options = "--max-steps 1 --rounds 1 --learning-rate 1e-12 --train-examples 12 --annotations 4"
    run = train(cli, alchemy, "latent", *options.split())
    tokenizer = AutoTokenizer.from_pretrained(run / "model")
    main, states = load(run / "model"), load(run / "model", "state_decoder.safetensors")
    scorer = load(run / "scorer/model")
    contexts = {key: rest for key, *rest in contexts_of(alchemy / "train.jsonl")}
    imputed = json.loads((run / "rounds/1.json").read_text())["states"]
    assert len(imputed) == 8
    for state in imputed:
        context, _, sentence = contexts[state["transcript"], state["step"]]
        sums = [one["state_logprob"] + one["next_logprob"] for one in state["candidates"]]
        assert len(sums) == 5 and sums[state["chosen"]] == max(sums)
        expected = log_probability(main, states, tokenizer(context).input_ids, state["ids"])
        assert state["candidates"][state["chosen"]]["state_logprob"] == pytest.approx(expected, abs=1e-3)
        for one in state["candidates"]:
            source = tokenizer(f"{context} | {one['text']}", split_special_tokens=True).input_ids
            expected = log_probability(scorer, scorer, source, tokenizer(sentence).input_ids)
            assert one["next_logprob"] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("layer", [1, 2])
@torch.no_grad()
def test_the_linear_probe_is_bilinear_in_mean_vectors(cli, alchemy, layer):
    run = train(cli, alchemy, "linear-probe", "--max-steps", 30, "--probe-layer", layer)
    encoder, tokenizer = load(run / "model").get_encoder(), AutoTokenizer.from_pretrained(run / "model")
    matrix = load_file(run / "model/linear_probe.safetensors")["matrix"]

    def vectors(text):
        hidden = encoder(**tokenizer(text, return_tensors="pt"), output_hidden_states=True).hidden_states[layer][0]
        return hidden / hidden.square().mean(1, keepdim=True).sqrt()

    line = cli.json_lines("predict", run, "--data", alchemy / "dev.jsonl", "--alternatives", 210, "--samples", 0)[1]
    _, context, _, _ = list(contexts_of(alchemy / "dev.jsonl"))[1]
    opening = context.split(", ")
    start = len(tokenizer(", ".join(opening[:2]) + ",").input_ids) - 1
    entity = vectors(context)[start : len(tokenizer(", ".join(opening[:3])).input_ids) - 1].mean(0)
    alternatives = line["state"]["beaker 3"]["alternatives"]
    candidates = torch.stack([vectors(words_of(one["facts"] * 7)[2]).mean(0) for one in alternatives])
    expected = (candidates @ matrix @ entity).softmax(0).tolist()
    assert [one["probability"] for one in alternatives] == pytest.approx(expected, abs=1e-4)
    assert expected[0] > 5 / 210
