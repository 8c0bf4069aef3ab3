#include "corpus/splits.h"
#include "formats/table.h"
#include "helpers/test_support.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

const std::string header = "transcript,step,text,entity,attribute,value\n";
const std::string rows = "a,0,\"Zoë has a key, and a café.\",key,location,Zoë\n"
                         "a,0,\"Zoë has a key, and a café.\",café,owner,Zoë\n"
                         "a,1,She leaves.,,,\n"
                         "b,0,It rains.,street,wetness,wet\n";

Corpus readAsFile(const std::string& content, const ReadOptions& options = {}, const std::string& name = "file.csv") {
    const ScratchFolder folder;
    return readCorpus(folder.write(name, content), {}, options);
}

std::vector<std::string> textsOf(const Transcript& transcript) {
    std::vector<std::string> texts;
    std::ranges::transform(transcript.steps, std::back_inserter(texts), &Step::text);
    return texts;
}

} // namespace

class OwnDataTest : public QObject {
    Q_OBJECT

private slots:
    void aTableHasARowForEachFactOrStep() {
        const State facts{{"key", "location", "Zoë"}, {"café", "owner", "Zoë"}};
        const Corpus corpus = readAsFile(header + rows);
        QCOMPARE(corpus.format, "table");
        QCOMPARE(corpus.transcripts.size(), 2);
        QCOMPARE(corpus.transcripts[0].steps,
                 (std::vector<Step>{{"Zoë has a key, and a café.", {{goldLayer, facts}}}, {"She leaves."}}));
        QVERIFY(corpus.warnings.empty());
    }

    void tablesAsPeopleSaveThemReadAlike() {
        const std::string clean = header + rows;
        const auto separatedBy = [&](const char* separator) {
            return replaced(replaced(replaced(clean, ", and", "@"), ",", separator), "@", ", and");
        };
        const std::string merged = header + "a,0,\"Zoë has a key, and a café.\",key,location,Zoë\n,,,café,owner,Zoë\n"
                                            ",1,She leaves.\nb,0,It rains.,street,wetness,wet";
        for (const std::string& saved :
             {"\xef\xbb\xbf" + clean, replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), separatedBy(";"),
              separatedBy("\t"), "sep=;\n" + separatedBy(";"),
              " Transcript ID , STEP,Text,Entity,Attribute,Value,,\n" + rows,
              "My annotations, second try,,,,\n\n" + clean, replaced(clean, "\n", "\n,,,,,\n\n"),
              replaced(clean, ",0,", ",0.0,"), replaced(clean, "b,0", header + "b,0"), merged}) {
            for (const char* name : {"file.csv", "file.txt"}) {
                QVERIFY2(readAsFile(saved, {}, name).transcripts == readAsFile(clean).transcripts, saved.c_str());
            }
        }
    }

    void stepsSortAsNumbersAndLayersAndSplitsAreRead() {
        const Corpus corpus = readAsFile("transcript\tstep\ttext\tentity\tattribute\tvalue\tlayer\tsplit\n"
                                         "a\t10\tlast\t\t\t\treview\tValidation\na\t9\tfirst\tx\ty\tz\tmine\t\n");
        const Transcript& transcript = corpus.transcripts.at(0);
        QCOMPARE(textsOf(transcript), (std::vector<std::string>{"first", "last"}));
        QCOMPARE(transcript.split, "dev");
        QCOMPARE(transcript.steps[0].state("mine")->size(), 1);
        QVERIFY(transcript.steps[1].state("review")->empty());
    }

    void otherColumnNamesMustBeMapped() {
        const std::string table = "story,n,sentence,entity,attribute,value\n" + rows;
        VERIFY_CONTAINS(errorOf([&] { readAsFile(table); }),
                        "line 1: no column is called \"text\"; the columns are story, n,");
        VERIFY_CONTAINS(errorOf([&] {
                            readAsFile(table, {{{"text", "sentence"}}});
                        }),
                        "no column is called \"transcript\"");
        QCOMPARE(readAsFile(table, {{{"transcript", "Story"}, {"step", "n"}, {"text", "sentence"}}}).transcripts,
                 readAsFile(header + rows).transcripts);
        const ScratchFolder folder;
        const TablePreview preview = previewTable(folder.write("t.csv", table)).value();
        QCOMPARE(preview.rows.size(), 4);
        QCOMPARE(preview.columns.size(), 3);
    }

    void badRowsAreListedByLineOrSkipped() {
        const std::string table = header +
                                  "c,0,\"two\nlines\",,,\nc,one,x,,,\nc,0,other,,,\nc,1,x,key,,\nc,2,a, b,c,d,e\n" +
                                  rows + "d,0,\"open";
        const std::string message = errorOf([&] { readAsFile(table); });
        for (const char* part :
             {"line 4: the step must be a whole number", "line 5: step 0 of \"c\" has another text on line 2",
              "line 6: a fact needs", "line 7: the row has 7 cells", "line 12: a quote is opened"}) {
            VERIFY_CONTAINS(message, part);
        }
        const Corpus rest = readAsFile(table, {.skipBadRecords = true});
        QCOMPARE(rest.transcripts.size(), 3);
        QCOMPARE(rest.warnings.at(0).count, 5);
    }

    void plainTextHasAStepALine() {
        const Corpus corpus =
            readAsFile("Ann comes, sits, and eats.\r\nShe goes, at last, home.\r\n \r\n\r\n[Later] Bob comes.\r\n", {},
                       "notes.txt");
        QCOMPARE(corpus.format, "text");
        QCOMPARE(textsOf(corpus.transcripts.at(0)),
                 (std::vector<std::string>{"Ann comes, sits, and eats.", "She goes, at last, home."}));
        QCOMPARE(corpus.transcripts.at(1).id, "notes-2");
    }

    void jsonUnderAPreambleIsNotTakenForPlainText() {
        for (const std::string preamble : {"```json\n", "// exported\n", "Here is the file:\n\n"}) {
            VERIFY_CONTAINS(
                errorOf([&] { readAsFile(preamble + "[\n {\"steps\": [{\"text\": \"A.\"}]}\n]\n", {}, "a.JSON"); }),
                "line 1: the file is named as JSON");
        }
    }

    void aGameLogGivesCommandsAndResponses() {
        const Corpus corpus =
            readAsFile("  $$ |__| $$\nFind the cup.\n\n-= Hall =-\nA long\nhall.\n\n>\n-= Hall =-0/1\n\n"
                       "Available actions: ['look', \"open Ann's box\"]\n\n>open  it\n(the box)\nYou open it.\n"
                       "Your score has just gone up by one point.\n  *** The End ***\nRESTART?\n> quit\n",
                       {}, "log.txt");
        const Transcript& game = corpus.transcripts.at(0);
        QCOMPARE(corpus.transcripts.size(), 1);
        QCOMPARE(textsOf(game), (std::vector<std::string>{"-= Hall =- A long hall.", "> open it", "You open it."}));
        QCOMPARE(game.steps[0].valid, (std::vector<std::string>{"> look", "> open Ann's box"}));
        VERIFY_CONTAINS(game.otherFields, "Find the cup.");
    }

    void nativeRecordsMayBeAListOrIndented() {
        const std::string line =
            R"({"steps": [{"text": "a", "states": {"gold": [["b", "c", "d"]]}, "x": {"y": [1]}}]})";
        for (const std::string& saved :
             {concat("[", line, "]"), concat("[\n", line, "\n]"), replaced(line, ", ", ",\n  ")}) {
            QCOMPARE(readAsFile(saved).transcripts, readAsFile(line).transcripts);
        }
        QCOMPARE(readAsFile(line).transcripts[0].steps[0].otherFields, R"({"x":{"y":[1]}})");
        VERIFY_CONTAINS(errorOf([&] { readAsFile("My stories\n" + line); }), "line 1: invalid JSON");
    }

    void aFoldersNamesGiveItsSplits() {
        const ScratchFolder folder;
        folder.write("train/one.txt", "a\nb");
        folder.write("stories_valid.txt", "c\nd");
        folder.write("README.txt", "About");
        QCOMPARE(splitSizes(readCorpus(folder.path())), (std::map<std::string, std::size_t>{{"dev", 1}, {"train", 1}}));
    }

    void drawnSplitsFollowTheSeedAndKeepGroupsWhole() {
        Corpus corpus;
        for (int index = 0; index < 200; ++index) {
            corpus.transcripts.push_back({.steps = {{concat(index)}}, .group = concat(index / 2)});
        }
        Corpus same = corpus;
        Corpus other = corpus;
        QVERIFY(drawSplits(corpus, 1, true) && drawSplits(same, 1, true) && drawSplits(other, 2, true));
        QCOMPARE(splitSizes(corpus), (std::map<std::string, std::size_t>{{"dev", 20}, {"test", 20}, {"train", 160}}));
        QVERIFY(corpus.transcripts == same.transcripts && corpus.transcripts != other.transcripts);
        for (std::size_t index = 0; index < 200; index += 2) {
            QCOMPARE(corpus.transcripts[index].split, corpus.transcripts[index + 1].split);
        }
    }
};

QTEST_GUILESS_MAIN(OwnDataTest)
#include "own_data_test.moc"
