"""Writes the first inputs of the fuzzers of worlds, tokenizers and chat templates."""

import ast
import sys
from pathlib import Path

from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

ROOT = Path(__file__).resolve().parent.parent.parent
SENTENCES = (
    "Box 0 contains the oar and the pen, Box 1 is empty. the red block is free and l1 is in hall\n"
    "Move the oar from Box 0 to Box 1.\nput the red block on the table\nflip l1\nsail isle cape"
)


def worlds() -> list[str]:
    texts = []
    for domain in [*ROOT.glob("tests/fixtures/worlds/*/domain.pddl"), *ROOT.glob("resources/worlds/*/domain.pddl")]:
        wording = domain.with_name("wording.json")
        for problem in domain.parent.glob("problems/*"):
            files = [domain.read_text(), problem.read_text(), wording.read_text() if wording.exists() else ""]
            texts.append("\f".join([*files, SENTENCES]))
    return texts


def tokenizers() -> list[str]:
    pieces = ["<s>", "</s>", "<unk>", "a", "b", "ab", "▁", "Ġ", "<0x41>"]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    byte_level = Tokenizer(models.BPE(vocabulary, [("a", "b")]))
    byte_level.normalizer = normalizers.NFC()
    split = pre_tokenizers.Split(Regex(r"\p{L}+|\d{1,3}"), "isolated")
    byte_level.pre_tokenizer = pre_tokenizers.Sequence([split, pre_tokenizers.Digits(True), pre_tokenizers.ByteLevel()])
    byte_level.post_processor = processors.RobertaProcessing(("</s>", 1), ("<s>", 0))
    byte_level.decoder = decoders.ByteLevel()
    with_fallback = Tokenizer(models.BPE(vocabulary, [("a", "b")], unk_token="<unk>", byte_fallback=True))
    with_fallback.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    with_fallback.post_processor = processors.TemplateProcessing(single="<s> $A", special_tokens=[("<s>", 0)])
    with_fallback.decoder = decoders.Sequence([decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()])
    unigram = Tokenizer(models.Unigram([(piece, -1.5) for piece in pieces], 2))
    unigram.pre_tokenizer = pre_tokenizers.Metaspace()
    unigram.decoder = decoders.Metaspace()
    for tokenizer in (byte_level, with_fallback, unigram):
        tokenizer.add_special_tokens(pieces[:3])
    return [tokenizer.to_str() for tokenizer in (byte_level, with_fallback, unigram)]


def templates() -> list[str]:
    source = ast.parse((ROOT / "tests/reference/test_prompts.py").read_text())
    texts = [node.value for node in ast.walk(source) if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    macro = "{% macro say(m, end='.') %}{{ m.content[1:] * 2 }}{{ end }}{% endmacro %}{{ say(messages[-2]) }}"
    return [macro, *(text for text in texts if "{%" in text)]


def main() -> None:
    for make in (worlds, tokenizers, templates):
        folder = Path(sys.argv[1]) / make.__name__
        folder.mkdir(parents=True, exist_ok=True)
        for number, text in enumerate(make()):
            (folder / f"seed-{number}").write_text(text)


if __name__ == "__main__":
    main()
