"""Writes the fuzzers' first inputs: a made-up sample of each format, and the start of any public data at hand."""

import json
import os
import re
import struct
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent


def main() -> None:
    folder = Path(sys.argv[1])
    sources = [*TESTS.glob("formats/*.cpp"), *TESTS.glob("worlds/*.cpp"), TESTS / "helpers/small_game.h"]
    texts = [found[1] for file in sources for found in re.findall(r'R"(\w*)\((.*?)\)\1"', file.read_text(), re.DOTALL)]
    texts += [
        "transcript,step,text,entity,attribute,value\na,0,A cup.,cup,at,home\na,1,Rain.,,,\n",
        "a\t1:gg 2:_ 3:r 4:_ 5:_ 6:_ 7:yy\tpour the red into the last one\t1:gg 2:_ 3:_ 4:_ 5:_ 6:_ 7:yyr\n",
        "-= Hall =-\nA hall.\n> look\nA hall.\nAvailable actions: ['look']\n> n\nNo.\n",
    ]
    samples = [text.encode() for text in texts]
    if public := os.environ.get("STATELENS_PUBLIC_DATA"):
        files = {(file.parent, file.suffix): file for file in sorted(Path(public).rglob("*.*"))}
        samples += [file.read_bytes()[:6000].rpartition(b"\n")[0] for file in files.values() if file.is_file()]
    tensors = {"a": {"dtype": "F32", "shape": [2, 2], "data_offsets": [0, 16]}}
    header = json.dumps({"__metadata__": {"note": "", "checksum": ""}} | tensors).encode()
    for name, inputs in {
        "readers": samples,
        "safetensors": [struct.pack("<Q", len(header)) + header + bytes(16)],
    }.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(inputs):
            (folder / name / f"seed-{number}").write_bytes(content)


if __name__ == "__main__":
    main()
