#include "formats/formats.h"
#include "helpers/test_support.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

const std::string sconeLine =
    "dev-7\t1:gg 2:_ 3:r 4:_ 5:_ 6:p 7:y\tpour the first into the last\t1:_ 2:_ 3:r 4:_ 5:_ 6:p 7:ygg";
const std::string nativeLine = "{\"steps\": [{\"text\": \"A key.\"}]}";

Corpus read(const std::string& content) {
    const ScratchFolder folder;
    return readCorpus(folder.write("file", content));
}

} // namespace

class FormatsTest : public QObject {
    Q_OBJECT

private slots:
    void sconeGivesTheContractsFacts() {
        const Transcript transcript = read(sconeLine).transcripts.at(0);
        QCOMPARE(transcript.id, "dev-7");
        QCOMPARE(transcript.domain, "alchemy");
        QCOMPARE(transcript.steps.at(0).text,
                 "the first beaker has 2 green, the second beaker is empty, the third beaker has 1 red, the fourth "
                 "beaker is empty, the fifth beaker is empty, the second to last beaker has 1 purple, the last beaker "
                 "has 1 yellow");
        const State& state = *transcript.steps.at(1).states.at(goldLayer);
        QCOMPARE(state.at(0), (Fact{"beaker 1", "contents", "empty"}));
        QCOMPARE(state.at(6), (Fact{"beaker 7", "contents", "yellow green green"}));
    }

    void filesAsPeopleSaveThemReadAlike() {
        for (const std::string& line : {sconeLine, nativeLine}) {
            for (const std::string& saved : {"\xef\xbb\xbf" + line, line + "\r\n", line + "\r", line + "\t\t\n\n \n"}) {
                QCOMPARE(read(saved).transcripts, read(line).transcripts);
            }
        }
    }

    void convertingLosesNothing() {
        const Corpus corpus =
            read("{\"id\": 3, \"source\": [1], \"steps\": [{\"text\": \"é\\n\", \"kind\": \"x\", "
                 "\"states\": {\"gold\": [[\"a\", \"b\", \"c\"]], \"second\": []}}, {\"text\": \"\"}]}");
        const auto& steps = corpus.transcripts.at(0).steps;
        QVERIFY(steps[0].state("second")->empty());
        QVERIFY(steps[1].state("second") == nullptr);
        const std::string written = toNativeText(corpus.transcripts);
        VERIFY_CONTAINS(written, "\"source\":[1]");
        VERIFY_CONTAINS(written, "\"kind\":\"x\"");
        QCOMPARE(read(written).transcripts, corpus.transcripts);
    }

    void aBadLineIsNamedWithItsCause() {
        const std::vector<std::array<std::string, 3>> cases{
            {nativeLine, "{\"steps\": [", "invalid JSON"},
            {nativeLine, "{\"steps\": []}", "is empty"},
            {nativeLine, "{\"steps\": [{\"text\": 1}]}", "must be a string"},
            {nativeLine, "{\"domain\": \"chess\", \"steps\": [{\"text\": \"\"}]}", "chess"},
            {nativeLine, "{\"steps\": [{\"text\": \"\", \"states\": {\"gold\": [[\"a\"]]}}]}", "[entity, attribute"},
            {sconeLine, "dev-8\t1:gg 2:_", "7 beakers"},
            {sconeLine, "dev-8\t1:ggggg 2:_ 3:_ 4:_ 5:_ 6:_ 7:_", "at most 4"},
            {sconeLine, "dev-8\t1:x 2:_ 3:_ 4:_ 5:_ 6:_ 7:_", "unknown colour"},
            {sconeLine, sconeLine + "\tmix it", "is missing"}};
        for (const auto& one : cases) {
            const std::string message = errorOf([&] { read(one[0] + "\n\n" + one[1]); });
            VERIFY_CONTAINS(message, "file, line 3");
            VERIFY_CONTAINS(message, one[2]);
        }
    }

    void aFolderSkipsForeignFilesAndNumbersRepeatedIds() {
        const ScratchFolder folder;
        folder.write("a.tsv", sconeLine);
        folder.write("b.tsv", sconeLine);
        folder.write("config.json", "{}");
        const Corpus corpus = readCorpus(folder.path());
        QCOMPARE(corpus.transcripts.at(1).id, "dev-7#2");
        QCOMPARE(corpus.warnings.size(), 2);
    }
};

QTEST_GUILESS_MAIN(FormatsTest)
#include "formats_test.moc"
