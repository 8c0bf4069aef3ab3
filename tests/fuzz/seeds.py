"""Writes the fuzzers' first inputs: a made-up sample of each format, and the start of any public data at hand."""

import gzip
import io
import json
import os
import re
import struct
import sys
import tarfile
import zipfile
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent

TABLE = b"transcript,text,cup,cup.heat\na,A cup.,home,NA\na,A cup.,shed,cold\n"
WORKBOOK = {
    "xl/workbook.xml": '<workbook><sheets><sheet name="a" r:id="1"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": '<r><r Id="1" Target="a"/><r Type="/sharedStrings" Target="s"/>'
    '<r Type="/styles" Target="/xl/f"/></r>',
    "xl/s": "<sst><si><t>text</t></si><si><r><t>A cup.</t></r></si></sst>",
    "xl/f": '<s><numFmts><numFmt numFmtId="99" formatCode="[h]dd"/></numFmts>'
    '<cellXfs><xf numFmtId="99"/></cellXfs></s>',
    "xl/a": '<w><sheetData><row r="1"><c r="A1" t="s"><v>0</v></c></row><row><c t="s"><v>1</v></c></row>'
    '<row/><row><c><v>45000.5</v></c></row></sheetData><mergeCells><mergeCell ref="A2:A3"/></mergeCells></w>',
}


def packed_samples() -> list[bytes]:
    """A workbook is in a tar file too, where a changed byte breaks no checksum."""
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("train/a.csv", TABLE)
        archive.writestr("b.csv.gz", gzip.compress(TABLE))
    with tarfile.open(fileobj=tarred, mode="w", format=tarfile.USTAR_FORMAT) as tar:
        for name, text in WORKBOOK.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return [TABLE, gzip.compress(TABLE), zipped.getvalue(), tarred.getvalue()[:6144]]


def main() -> None:
    folder = Path(sys.argv[1])
    sources = [*TESTS.glob("formats/*.cpp"), *TESTS.glob("worlds/*.cpp"), TESTS / "helpers/small_game.h"]
    texts = [found[1] for file in sources for found in re.findall(r'R"(\w*)\((.*?)\)\1"', file.read_text(), re.DOTALL)]
    texts += [
        "transcript,step,text,entity,attribute,value\na,0,A cup.,cup,at,home\na,1,Rain.,,,\n",
        "a\t1:gg 2:_ 3:r 4:_ 5:_ 6:_ 7:yy\tpour the red into the last one\t1:gg 2:_ 3:_ 4:_ 5:_ 6:_ 7:yyr\n",
        "-= Hall =-\nA hall.\n> look\nA hall.\nAvailable actions: ['look']\n> n\nNo.\n",
        "Your task is: go.\n\x1b[1m> lx\book\x1b[K\r\n> A hall.\n\nYour task is: eat.\n> eat\n*** End ***\n> undo\n",
        "1 Ann went home.\n2 Where is Ann? \thome\t1\n1 Bob left.\n2 Where was Bob?\thome\t1\n",
        "1\tSID\tPARTICIPANTS\tice\n1\tstate1\t\t?\n1\tevent1\tIt melts.\n1\tstate2\t\t-\n",
        'transcript\ttext\na\t"Go," she said.\na\t"Now\nor never"\n',
    ]
    samples = [text.encode() for text in texts] + packed_samples()
    if public := os.environ.get("STATELENS_PUBLIC_DATA"):
        files = {(file.parent, file.suffix): file for file in sorted(Path(public).rglob("*.*"))}
        samples += [file.read_bytes()[:6000].rpartition(b"\n")[0] for file in files.values() if file.is_file()]
    # The target picks its options by the input's length.
    samples += [text.encode() + b"\n" * ((rest - len(text.encode())) % 8) for text in texts for rest in (0, 6)]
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
