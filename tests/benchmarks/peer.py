"""Transformers' side of benchmark.py, with its best ordinary settings: SDPA, fused AdamW, one encoding a context."""

import json
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSeq2SeqLM, GenerationConfig
from transformers.modeling_outputs import BaseModelOutput

Work = dict[str, Any]
IGNORED = -100
SCORING_BATCH = 70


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
    settings = {"do_sample": True, "top_k": 0, "num_return_sequences": 5, "max_new_tokens": 64}
    model.generation_config = GenerationConfig(
        decoder_start_token_id=start[0],
        eos_token_id=model.config.eos_token_id,
        pad_token_id=pad,
        suppress_tokens=work["banned"],
        **settings,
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
    model = AutoModelForSeq2SeqLM.from_pretrained(work["model"], attn_implementation="sdpa", dtype=torch.float32)
    # cuDNN's attention compiles a plan for each new shape, which takes longer than a step.
    torch.backends.cuda.enable_cudnn_sdp(False)
    timer = time_training if "weights" in work else time_sampling if work["kind"] == "sample" else time_scoring
    model.to(work["device"])
    with torch.inference_mode(timer is not time_training):
        result = timer(model, work)
    on_host = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    print(json.dumps(result | {"peak_bytes": on_host if work["device"] == "cpu" else torch.cuda.max_memory_reserved()}))


if __name__ == "__main__":
    main()
