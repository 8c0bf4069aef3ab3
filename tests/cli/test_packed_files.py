"""Compressed files, archives and workbooks, and the options that say how a file is read."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pytest

TABLE = "transcript,text\na,Zoë lights it.\na,It burns.\n"
STEPS = [{"text": "Zoë lights it."}, {"text": "It burns."}]


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(sheets):
    """Each sheet is the XML inside its worksheet. Style 1 is a date, and the shared strings are the usual headers."""
    entries = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    relations = "".join(f'<Relationship Id="{name}" Target="/xl/{name}.xml"/>' for name in sheets)
    parts = {
        "xl/workbook.xml": f"<workbook><sheets>{entries}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": f'<Relationships>{relations}<Relationship Type="a/styles" Target="styles.xml"/>'
        '<Relationship Type="a/sharedStrings" Target="strings.xml"/></Relationships>',
        "xl/strings.xml": "<sst><si><t>transcript</t></si><si><r><t>te</t></r><r><t>xt</t></r></si></sst>",
        "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
    }
    return zipped(parts | {f"xl/{name}.xml": f"<worksheet>{xml}</worksheet>" for name, xml in sheets.items()})


def inline(text):
    return f'<c t="inlineStr"><is><t>{text}</t></is></c>'


@pytest.mark.parametrize(("ending", "pack"), [("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress)])
def test_a_compressed_file_reads_as_the_file_itself(cli, ending, pack):
    (cli.folder / "train.csv").write_text(TABLE)
    packed = cli.folder / f"train.csv.{ending}"
    packed.write_bytes(pack(TABLE.encode()))
    assert cli.run("convert", packed) == cli.run("convert", "train.csv")
    assert len(cli.json_lines("convert", ".")) == 1
    packed.write_bytes(packed.read_bytes()[:-20])
    assert packed.name in cli.error(1, "convert", packed)


def test_an_archive_reads_as_a_folder_and_writes_nothing(cli):
    members = {"set/train/é.csv": TABLE, "set/dev.csv.gz": gzip.compress(TABLE.replace("a,", "b,").encode())}
    (cli.folder / "in").mkdir()
    (cli.folder / "in/a.zip").write_bytes(zipped(members | {"../out.csv": TABLE, "__MACOSX/._a": "\0"}))
    result = cli.attempt("convert", "in/a.zip")
    read = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(one["split"], one["steps"]) for one in read] == [("dev", STEPS), ("train", STEPS)]
    assert '"../out.csv" names no file inside' in result.stderr and "1 files" in result.stderr
    assert not list(cli.folder.rglob("out.csv"))
    assert len(cli.json_lines("convert", "in")) == 2


def test_a_trace_finds_its_states_in_a_tar_file(cli):
    with tarfile.open(cli.folder / "a.tgz", "w:gz") as archive:
        for name, text in {"1_a.txt": "Win.\n-= Hall =-\n", "1_a_states.txt": '{"full_facts": []}'}.items():
            member = tarfile.TarInfo(f"dev/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
        link = tarfile.TarInfo("dev/link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, "1_a.txt"
        archive.addfile(link)
    result = cli.attempt("convert", "a.tgz")
    assert "full" in json.loads(result.stdout)["steps"][0]["states"]
    assert "is a link" in result.stderr


def test_a_file_that_unpacks_too_far_is_refused(cli):
    (cli.folder / "a.txt.gz").write_bytes(gzip.compress(b"a" * 10_000_000) * 11)
    assert "more than the limit of 100 MB" in cli.error(1, "inspect", "a.txt.gz")


def test_a_workbook_gives_what_its_cells_show(cli):
    header = f'<row r="2"><c t="s"><v>0</v></c><c t="s"><v>1</v></c>{inline("fire.lit")}{inline("fire.heat")}</row>'
    first = f'<row>{inline("a")}{inline("&quot;Go,&quot; he said.")}<c s="1"><v>45000</v></c>'
    first += "<c><v>0.10000000000000001</v></c></row>"
    second = f'<row><c/>{inline("The fire burns.")}<c r="D4"><f>D3*2</f></c></row>'
    sheet = f'<sheetData>{header}{first}{second}</sheetData><mergeCells><mergeCell ref="C3:C4"/></mergeCells>'
    notes = f"<sheetData><row>{inline('Made in May')}</row></sheetData>"
    (cli.folder / "a.xlsx").write_bytes(workbook({"Test": sheet, "Notes": notes, "Empty": ""}))
    result = cli.attempt("convert", "a.xlsx", "--encoding", "utf-16")
    lit = ["fire", "lit", "2023-03-15"]
    assert json.loads(result.stdout)["split"] == "test"
    assert json.loads(result.stdout)["steps"] == [
        {"text": '"Go," he said.', "states": {"gold": [lit, ["fire", "heat", "0.1"]]}},
        {"text": "The fire burns.", "states": {"gold": [lit]}},
    ]
    assert "a.xlsx/Test, cell D4" in result.stderr and "skipped a.xlsx/Notes" in result.stderr


def test_converting_keeps_a_packed_source(cli):
    native = json.dumps({"steps": STEPS, "source": "mine"}).encode()
    (cli.folder / "a.jsonl.gz").write_bytes(gzip.compress(native))
    assert "packing" in cli.error(1, "convert", "a.jsonl.gz", "-o", "a.jsonl.gz")
    (cli.folder / "a.jsonl").write_bytes(native)
    cli.run("convert", "a.jsonl", "-o", "a.jsonl")
    assert json.loads((cli.folder / "a.jsonl").read_text())["source"] == "mine"


def test_the_format_and_the_encoding_hold_for_runs_and_studies(cli):
    stories = "\n\n".join(f"<p>Zoë has {count}.\nShe goes." for count in range(20))
    (cli.folder / "a.txt").write_text(stories, encoding="cp1252")
    reading = ["--read-as", "text", "--encoding", "windows-1252"]
    assert cli.run("convert", "a.txt", *reading) == cli.run("convert", "a.txt", "--format", *reading[1:])
    assert "no encoding" in cli.error(2, "convert", "a.txt", "--encoding", "morse")
    cli.run(*"train --train a.txt --method text --out run --max-steps 1 --on local".split(), *reading)
    assert json.loads((cli.folder / "run/run.json").read_text())["status"] == "finished"
    (cli.folder / "spec.json").write_text(
        json.dumps({"name": "s", "corpus": "a.txt", "methods": ["text"], "metrics": ["perplexity"]})
    )
    cli.run(*"study plan spec.json --workspace lab --no-trial".split(), *reading)
