"""Transformers' side of benchmark.py, with its best ordinary settings: SDPA, fused AdamW, one encoding a context."""

import json
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, GenerationConfig
from transformers.modeling_outputs import BaseModelOutput

Work = dict[str, Any]
IGNORED = -100
SCORING_BATCH = 70
SAMPLING: dict[str, Any] = {"do_sample": True, "top_k": 0, "num_return_sequences": 5, "max_new_tokens": 64}


def padded(rows: list[list[int]], value: int, model: Any) -> torch.Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=value).to(model.device)


def seconds_of(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter() - start


def freeze_encoder(model: Any) -> None:
    table = torch.nn.Parameter(model.lm_head.weight.detach().clone())
    model.get_encoder().requires_grad_(False).eval()
    model.model.shared.requires_grad_(False)
    model.get_decoder().embed_tokens.weight = model.lm_head.weight = table


def time_training(model: Any, work: Work) -> Work:
    model.train()
    if work["kind"] == "probe":
        freeze_encoder(model)
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(weights, lr=1e-5, weight_decay=0, fused=True)
    pad = model.config.pad_token_id

    def step(batch: list[Work]) -> None:
        sources = padded([example["source"] for example in batch], pad, model)
        with torch.autocast(model.device.type, torch.bfloat16, enabled=work["precision"] == "bf16"):
            encoded = model.get_encoder()(sources, attention_mask=sources != pad)
            losses = []
            for term, weight in enumerate(work["weights"]):
                labels = padded([example["targets"][term] for example in batch], IGNORED, model)
                losses.append(
                    weight * model(encoder_outputs=encoded, attention_mask=sources != pad, labels=labels).loss
                )
        torch.stack(losses).sum().backward()
        torch.nn.utils.clip_grad_norm_(weights, 1)
        optimiser.step()
        optimiser.zero_grad()

    def run(batches: list[list[Work]]) -> None:
        for batch in batches:
            step(batch)

    run(work["warm_up"])
    return {"seconds": seconds_of(lambda: run(work["batches"]))}


def with_markers(model: Any, work: Work) -> Any:
    markers = work["markers"]
    if max(markers) >= model.config.vocab_size:
        model.resize_token_embeddings(max(markers) + 1, mean_resizing=False)
    with torch.no_grad():
        for table in (model.get_input_embeddings().weight, model.get_output_embeddings().weight):
            table[markers] = table[: min(markers)].mean(0)
    if not work["lora_rank"]:
        return model
    adapter = LoraConfig(r=work["lora_rank"], target_modules="all-linear", trainable_token_indices=markers)
    return get_peft_model(model, adapter).get_base_model()


def time_epoch(model: Any, work: Work) -> Work:
    """A sequence for each target, in batches of 24 that are grouped by length, with logits for target tokens only.

    The gradients of 48 sequences make a step, as those of 24 contexts do on the other side. A batch of long sequences
    is run in parts, since it would not fit into the memory.
    """
    model = with_markers(model, work).train()
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(weights, lr=1e-5, weight_decay=0, fused=True)
    size = len(work["batches"][0])
    most_tokens = 75_000_000 // (model.config.hidden_size * model.config.num_hidden_layers)

    def learn(pairs: list[tuple[list[int], list[int]]]) -> None:
        rows = padded([source + target[:-1] for source, target in pairs], 0, model)
        labels = padded([[IGNORED] * (len(source) - 1) + target for source, target in pairs], IGNORED, model)
        # Padding on the right needs no mask, which lets attention take its causal kernel.
        hidden = model.base_model(rows, use_cache=False).last_hidden_state
        logits = model.get_output_embeddings()(hidden[labels != IGNORED])
        torch.nn.functional.cross_entropy(logits, labels[labels != IGNORED]).backward()

    def run(batches: list[list[Work]]) -> int:
        pairs = [(one["source"], target) for batch in batches for one in batch for target in one["targets"]]
        pairs.sort(key=lambda pair: len(pair[0]) + len(pair[1]))
        for first in range(0, len(pairs), 2 * size):
            rest = pairs[first : first + 2 * size]
            count = max(1, min(size, most_tokens // sum(map(len, rest[-1]))))
            for begin in range(0, len(rest), count):
                learn(rest[begin : begin + count])
            torch.nn.utils.clip_grad_norm_(weights, 1)
            optimiser.step()
            optimiser.zero_grad()
        return sum(len(target) for _, target in pairs)

    run(work["warm_up"])
    tokens: list[int] = []
    seconds = seconds_of(lambda: tokens.append(run(work["batches"])))
    return {"seconds": seconds, "tokens": tokens[0]}


def time_continuing(model: Any, work: Work) -> Work:
    """Sampling from a decoder-only model, with the contexts grouped by length."""
    pad = model.config.vocab_size - 1
    model.generation_config = GenerationConfig(
        eos_token_id=[model.config.eos_token_id, *work["ends"]],
        pad_token_id=pad,
        suppress_tokens=[*work["banned"], pad],
        **SAMPLING,
    )

    def sample(batch: list[list[int]]) -> int:
        sources = padded([source[::-1] for source in batch], pad, model).flip(1)
        written = model.generate(sources, attention_mask=(sources != pad).long())
        return int((written[:, sources.shape[1] :] != pad).sum())

    size = len(work["batches"][0])
    ordered = sorted((source for batch in work["batches"] for source in batch), key=len)
    sample(ordered[:1])
    tokens: list[int] = []
    seconds = seconds_of(lambda: tokens.extend(sample(ordered[at : at + size]) for at in range(0, len(ordered), size)))
    return {"seconds": seconds, "tokens": sum(tokens)}


def score_set(model: Any, hidden: torch.Tensor, prefix: list[int], candidates: list[list[int]]) -> torch.Tensor:
    scores = torch.empty(len(candidates), device=model.device)
    order = sorted(range(len(candidates)), key=lambda index: len(candidates[index]))
    for first in range(0, len(order), SCORING_BATCH):
        chosen = order[first : first + SCORING_BATCH]
        labels = padded([prefix + candidates[index] for index in chosen], IGNORED, model)
        logits = model(
            encoder_outputs=(hidden.expand(len(chosen), -1, -1),),
            decoder_input_ids=model.prepare_decoder_input_ids_from_labels(labels),
            use_cache=False,
        ).logits
        losses = torch.nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="none")
        scores[chosen] = -losses.view_as(labels)[:, len(prefix) :].sum(1)
    return scores


def time_scoring(model: Any, work: Work) -> Work:
    results: list[Any] = []

    def answer(source: list[int], sets: list[tuple[list[int], list[list[int]]]]) -> list[Any]:
        hidden = model.get_encoder()(padded([source], 0, model)).last_hidden_state
        scores = [score_set(model, hidden, prefix, candidates) for prefix, candidates in sets]
        return [(row if work["kind"] == "score" else row.topk(5).indices).tolist() for row in scores]

    sets = list(zip(work["prefixes"], work["candidates"], strict=True))
    answer(work["sources"][0], [(sets[0][0], sets[0][1][:5])])
    seconds = seconds_of(lambda: results.extend(answer(source, sets) for source in work["sources"]))
    return {"seconds": seconds, "results": results}


def time_sampling(model: Any, work: Work) -> Work:
    pad, start = model.config.pad_token_id, [model.config.decoder_start_token_id, *work["prefix"]]
    model.generation_config = GenerationConfig(
        decoder_start_token_id=start[0],
        eos_token_id=model.config.eos_token_id,
        pad_token_id=pad,
        suppress_tokens=work["banned"],
        **SAMPLING,
    )

    def sample(batch: list[list[int]]) -> int:
        sources = padded(batch, pad, model)
        hidden = model.get_encoder()(sources, attention_mask=sources != pad).last_hidden_state
        written = model.generate(
            encoder_outputs=BaseModelOutput(hidden),
            attention_mask=(sources != pad).long(),
            decoder_input_ids=padded([start] * len(batch), pad, model),
        )
        return int((written[:, len(start) :] != pad).sum())

    sample(work["batches"][0][:1])
    tokens: list[int] = []
    seconds = seconds_of(lambda: tokens.extend(map(sample, work["batches"])))
    return {"seconds": seconds, "tokens": sum(tokens)}


def main() -> None:
    work = json.loads(Path(sys.argv[1]).read_text())
    has_encoder = AutoConfig.from_pretrained(work["model"]).is_encoder_decoder
    kind: Any = AutoModelForSeq2SeqLM if has_encoder else AutoModelForCausalLM
    model = kind.from_pretrained(work["model"], attn_implementation="sdpa", dtype=torch.float32)
    # cuDNN's attention compiles a plan for each new shape, which takes longer than a step.
    torch.backends.cuda.enable_cudnn_sdp(False)
    if "weights" in work:
        timer = time_training if has_encoder else time_epoch
    elif work["kind"] == "sample":
        timer = time_sampling if has_encoder else time_continuing
    else:
        timer = time_scoring
    model.to(work["device"])
    with torch.inference_mode("weights" not in work):
        result = timer(model, work)
    on_host = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    print(json.dumps(result | {"peak_bytes": on_host if work["device"] == "cpu" else torch.cuda.max_memory_reserved()}))


if __name__ == "__main__":
    main()
