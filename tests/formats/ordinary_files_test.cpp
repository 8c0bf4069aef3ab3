#include "formats/table.h"
#include "helpers/test_support.h"

using namespace statelens;
using namespace statelens::testing;

/// The class comes first because moc cannot read past raw strings.
class OrdinaryFilesTest : public QObject {
    Q_OBJECT

private slots:
    void aQuotationSwallowsNoRows();
    void missingValuesAreNoFacts();
    void aRepeatedActionIsAStepButAListIsNot();
    void aWideTableHasAColumnForEachEntityOrAttribute();
    void whatATableDoesNotUseIsCountedWithItsFirstPlace();
    void jsonWithOtherKeysIsMappedAsColumnsAre();
    void statesUnderAnotherKeyAreNamedAndCanBeMapped();
    void chatsNeedNoMapping();
    void anEncodingIsOfferedAndNeverGuessed();
    void aLogKeepsEveryCommand();
    void aQuotationMakesNoGameAndTheUserCanNameTheFormat();
    void markupAndRecordsAreCalledWhatTheyAre();
    void babisQuestionsAreStatesWhereTheyAskForOne();
    void aGridIsTheParagraphOfProParasJson();
    void storedRunsFindTheTranscriptsThatTheyBeganWith();
};

namespace {

using Texts = std::vector<std::vector<std::string>>;

Corpus readAs(const std::string& name, const std::string& content, const ReadOptions& options = {}) {
    const ScratchFolder folder;
    return readCorpus(folder.write(name, content), {}, options);
}

Texts textsOf(const Corpus& corpus) {
    Texts texts;
    for (const Transcript& transcript : corpus.transcripts) {
        std::ranges::transform(transcript.steps, std::back_inserter(texts.emplace_back()), &Step::text);
    }
    return texts;
}

State goldOf(const Corpus& corpus, std::size_t step) {
    return *corpus.transcripts.at(0).steps.at(step).states.at(goldLayer);
}

std::string labelsOf(const Corpus& corpus) {
    return statelens::labelsOf(corpus.warnings);
}

const std::string factsHeader = "transcript,text,entity,attribute,value\n";

} // namespace

void OrdinaryFilesTest::aQuotationSwallowsNoRows() {
    const std::vector<std::vector<std::string>> stories{{"\"Wait,\" said Ida.", "\"No.\"", "He said \"go\""},
                                                        {"\"Come in.", "Sit down.\"", "She sat."},
                                                        {"\"Oh", "Fine."}};
    for (const std::vector<std::string>& steps : stories) {
        const Corpus corpus = readAs("a.tsv", "transcript\ttext\na\t" + join(steps, "\na\t"));
        QCOMPARE(textsOf(corpus), Texts{steps});
        QCOMPARE(labelsOf(corpus), "");
    }
    QCOMPARE(textsOf(readAs("a.tsv", "text\n\"Two\nlines\"\n\"\"\"Hi\"\"\"")), (Texts{{"Two\nlines", "\"Hi\""}}));
    QCOMPARE(textsOf(readAs("a.csv", "text\n\"Go\" she said.\n\"Yes, now.\"")),
             (Texts{{"\"Go\" she said.", "Yes, now."}}));
    VERIFY_CONTAINS(errorOf([] { readAs("a.csv", "transcript,text\na,\"Go,\" she said.\na,Tom left.\na,\"So\""); }),
                    "line 2: a quote is opened");
    QCOMPARE(labelsOf(readAs("a.csv", "transcript,text\na,\"Come in.\na,Sit.\"")), "swallowed rows (1)");
}

void OrdinaryFilesTest::missingValuesAreNoFacts() {
    const Corpus corpus = readAs("a.csv", factsHeader + "a,One.,NA,NA,NA\na,Two.,nan,nan,nan\na,Three.,cup,heat,NA\n"
                                                        "a,Four.,cup,lid,None\n");
    QCOMPARE(
        std::ranges::count_if(corpus.transcripts.at(0).steps, [](const Step& step) { return step.states.empty(); }), 3);
    QCOMPARE(goldOf(corpus, 3), (State{{"cup", "lid", "None"}}));
    QCOMPARE(labelsOf(corpus), "missing values (1)");
}

void OrdinaryFilesTest::aRepeatedActionIsAStepButAListIsNot() {
    const Corpus corpus =
        readAs("a.csv", factsHeader +
                            "a,A pen and a cup lie in it.,box,holds,pen\na,A pen and a cup lie in it.,box,holds,cup\n"
                            "a,Wind it.,clock,turns,1\na,Wind it.,box,holds,pen\na,Wind it.,box,holds,cup\n"
                            "a,Wind it.,clock,turns,2\n");
    QCOMPARE(textsOf(corpus), (Texts{{"A pen and a cup lie in it.", "Wind it.", "Wind it."}}));
    QCOMPARE(goldOf(corpus, 1).size(), 3);
    QCOMPARE(labelsOf(corpus), "guessed steps (1)");
    const Corpus packed = readAs("a.csv", factsHeader + "a,Pack.,bag,contains,map\na,Pack.,bag,contains,rope\n");
    QCOMPARE(goldOf(packed, 0).size(), 2);
    QCOMPARE(labelsOf(packed), "guessed steps (1)");
}

void OrdinaryFilesTest::aWideTableHasAColumnForEachEntityOrAttribute() {
    const std::string table =
        "transcript,group,text,kettle,door.lock,notes\na,g,The kettle boils by the door.,hot,shut,odd\n"
        "a,g,The kettle boils.,dry,,\n";
    const Corpus guessed = readAs("a.csv", table);
    QCOMPARE(guessed.transcripts.at(0).group, "g");
    QCOMPARE(goldOf(guessed, 0), (State{{"kettle", "state", "hot"}, {"door", "lock", "shut"}}));
    QCOMPARE(goldOf(guessed, 1), (State{{"kettle", "state", "dry"}}));
    QCOMPARE(labelsOf(guessed), "unread columns (1); guessed columns (2)");
    QCOMPARE(labelsOf(readAs("a.csv", table, {{{"states", "kettle+door.lock+notes"}}})), "");
    QVERIFY(layersOf(readAs("a.csv", table, {{{"states", ""}}})).empty());
    QVERIFY(layersOf(readAs("a.csv", "transcript,text,rater\na,It boils.,Kim\n")).empty());
    VERIFY_CONTAINS(errorOf([&] { readAs("a.csv", table, {{{"states", "pot"}}}); }), "no column is called \"pot\"");
    QCOMPARE(goldOf(readAs("a.csv", "transcript,text,entity,heat\na,Boil.,pot,hot\na,Boil.,lid,warm\n"), 0),
             (State{{"pot", "heat", "hot"}, {"lid", "heat", "warm"}}));
}

void OrdinaryFilesTest::whatATableDoesNotUseIsCountedWithItsFirstPlace() {
    const Corpus corpus = readAs("a.csv", "Draft two\n,transcript,,text\n0,a,,One.\n1,a,check,Two.\n");
    QCOMPARE(labelsOf(corpus), "unread columns (1); unread lines (1)");
    VERIFY_CONTAINS(corpus.warnings[0].message, "a.csv, line 4");
}

void OrdinaryFilesTest::jsonWithOtherKeysIsMappedAsColumnsAre() {
    const Texts story{{"It boils.", "It cools."}};
    const std::vector<std::pair<std::string, std::map<std::string, std::string>>> cases{
        {R"({"id": "a", "steps": ["It boils.", "It cools."]})", {}},
        {R"({"id": "a", "text": "It boils.\nIt cools."})", {}},
        {R"([{"id": "a", "text": "It boils."}, {"id": "a", "text": "It cools."}])", {}},
        {R"([{"doc": "a", "n": 2, "line": "It cools."}, {"doc": "a", "n": 1, "line": "It boils."}])",
         {{"transcript", "doc"}, {"step", "n"}, {"text", "line"}}},
        {R"({"doc": "a", "sentences": ["It boils.", "It cools."]})", {{"transcript", "doc"}, {"text", "sentences"}}},
        {R"({"id": "a", "steps": [{"said": "It boils."}, {"said": "It cools."}]})", {{"text", "said"}}}};
    for (const auto& [json, columns] : cases) {
        const Corpus corpus = readAs("a.jsonl", json, {columns});
        QCOMPARE(textsOf(corpus), story);
        QCOMPARE(corpus.transcripts[0].id + labelsOf(corpus), "a");
    }
    VERIFY_CONTAINS(errorOf([&] { readAs("a.jsonl", cases[4].first); }),
                    "no key is called \"text\"; the keys are doc, sentences");
    const ScratchFolder folder;
    QCOMPARE(previewTable(folder.write("a.jsonl", cases[5].first)).value().header,
             (std::vector<std::string>{"id", "said"}));
}

void OrdinaryFilesTest::statesUnderAnotherKeyAreNamedAndCanBeMapped() {
    const State hot{{"pot", "heat", "hot"}};
    const std::string native =
        R"({"steps": [{"text": "A pot."}, {"text": "It boils.", "state": [["pot", "heat", "hot"]]}]})";
    VERIFY_CONTAINS(readAs("a.jsonl", native).warnings.at(0).message, "\"state\"");
    for (const std::string& json :
         {native, replaced(replaced(native, "steps", "messages"), "\"text", R"("role": "user", "content)"),
          std::string(R"({"text": ["A pot.", "It boils."], "state": [null, {"pot": {"heat": "hot"}}]})")}) {
        const Corpus corpus = readAs("a.jsonl", json, {{{"states", "state"}}});
        QCOMPARE(goldOf(corpus, 1), hot);
        QCOMPARE(labelsOf(corpus), "");
    }
    QCOMPARE(readAs("a.jsonl", native, {{{"text", "sentence"}}}).format, "native");
}

void OrdinaryFilesTest::chatsNeedNoMapping() {
    const std::string ask = R"({"role": "user", "content": "look"})";
    const std::string reply = R"({"role": "assistant", "content": [{"type": "text", "text": "A cave."}]})";
    for (const std::string& json :
         {concat("{\"messages\": [", ask, ",", reply, "]}"), concat("[", ask, ",", reply, "]"),
          concat(ask, "\n", reply),
          std::string(
              R"({"conversations": [{"from": "human", "value": "look"}, {"from": "gpt", "value": "A cave."}]})")}) {
        const Corpus corpus = readAs("a.jsonl", json);
        QCOMPARE(textsOf(corpus), (Texts{{"look", "A cave."}}));
        QCOMPARE(labelsOf(corpus), "");
    }
    QCOMPARE(labelsOf(readAs("a.jsonl", ask + "\n" + R"({"role": "assistant", "content": null})")),
             "unread messages (1)");
}

void OrdinaryFilesTest::anEncodingIsOfferedAndNeverGuessed() {
    VERIFY_CONTAINS(errorOf([] { readAs("a.txt", "Zo\xeb left."); }), "--encoding windows-1252");
    QCOMPARE(textsOf(readAs("a.txt", "Zo\xeb \x93left\x94.", {.encoding = "windows-1252"})), Texts{{"Zoë “left”."}});
    QCOMPARE(textsOf(readAs("a.txt", std::string("\xfe\xff\0H\0i", 6), {.encoding = "utf-16"})), Texts{{"Hi"}});
    VERIFY_CONTAINS(errorOf([] { readAs("a.txt", "a\n\x81", {.encoding = "windows-1252"}); }),
                    "line 2: this is not windows-1252");
    VERIFY_CONTAINS(errorOf([] { readAs("a.txt", "a", {.encoding = "utf-8//IGNORE"}); }), "no encoding is called");
}

void OrdinaryFilesTest::aLogKeepsEveryCommand() {
    const std::vector<std::pair<std::string, Texts>> logs{
        {"A pit.\n>jump\nYou fall.\n*** You have died ***\nA beach.\n>wait\nWaves.",
         {{"A pit.", "> jump", "You fall."}, {"A beach.", "> wait", "Waves."}}},
        {"A pit.\n>jump\nYou fall.\n*** You have died ***\nRESTART or UNDO?\n>undo\nUndone.",
         {{"A pit.", "> jump", "You fall.", "> undo", "Undone."}}},
        {"A barn.\n\nGoal: feed it.\n\n> feed cow\nMoo.\n\nA mill.\n\nGoal: rest.\n\n> sit\nAh.",
         {{"A barn. Goal: feed it.", "> feed cow", "Moo."}, {"A mill. Goal: rest.", "> sit", "Ah."}}},
        {"A barn.\n\n> open gate\n> It swings, and\n> creaks.\n\n> n\n> Field",
         {{"A barn.", "> open gate", "It swings, and creaks.", "> n", "Field"}}},
        {"A barn.\n>opn\n(No such verb.)\n>open\n(the gate)\nOpen.",
         {{"A barn.", "> opn", "(No such verb.)", "> open", "Open."}}},
        {"\x1b]0;game\a\x1b[1m-= Barn =-\x1b[0m\r\n> lx\book at caf\xc3\xa9s\x1b[D\x1b[K\r\r\nClosed.\r\n",
         {{"-= Barn =-", "> look at café", "Closed."}}}};
    for (const auto& [log, texts] : logs) {
        const Corpus corpus = readAs("a.txt", log);
        QCOMPARE(textsOf(corpus), texts);
        QCOMPARE(labelsOf(corpus), "");
    }
    QCOMPARE(labelsOf(readAs("a.txt", logs[0].first + "\n*** The End ***\nMy notes.")), "unread lines (1)");
}

void OrdinaryFilesTest::aQuotationMakesNoGameAndTheUserCanNameTheFormat() {
    const std::string stories = "The sign said:\n> Keep out\n(It was old.)\n\nRain fell.\nIt stopped.";
    const Corpus guessed = readAs("a.txt", stories);
    QCOMPARE(textsOf(guessed),
             (Texts{{"The sign said:", "> Keep out", "(It was old.)"}, {"Rain fell.", "It stopped."}}));
    QCOMPARE(labelsOf(guessed), "doubtful format (1)");
    QCOMPARE(readAs("a.txt", "She read:\n> the tide\n> comes in\nShe slept.").format, "text");
    QCOMPARE(labelsOf(readAs("a.txt", "A cave.\n> xyzzy\nNo.\n> plugh\nNo.")), "doubtful format (1)");
    QCOMPARE(labelsOf(readAs("a.txt", stories, {.format = "text"})), "");
    QCOMPARE(readAs("a.txt", stories, {.format = "game-log"}).format, "game-log");
    for (const std::string& format : formatNames()) {
        if (format != "text" && format != "game-log") {
            VERIFY_CONTAINS(errorOf([&] { readAs("a.txt", stories, {.format = format}); }), "a.txt");
        }
    }
}

void OrdinaryFilesTest::markupAndRecordsAreCalledWhatTheyAre() {
    const std::vector<std::array<std::string, 2>> files{{"<!DOCTYPE html>\n<p>Hi</p>", "HTML"},
                                                        {"{\\rtf1 Note: hi\\par}", "RTF"},
                                                        {"; mine\n(define\n (domain d))", "PDDL"},
                                                        {"[Event \"x\"]\n1. e4", "PGN"},
                                                        {"%PDF-1.7", "PDF"}};
    for (const auto& file : files) {
        VERIFY_CONTAINS(errorOf([&] { readAs("a", file[0]); }), file[1]);
    }
    QCOMPARE(readAs("a", files[1][0], {.format = "text"}).transcripts.size(), 1);
    for (const char* text :
         {"d4 d5 c4\ne4 c5", "(lift a)\n(drop a)", "# Title\nIt rains.", "1 It rains.\n2 It stops."}) {
        QCOMPARE(readAs("a", text).warnings.at(0).kind, "doubtful_format");
    }
}

void OrdinaryFilesTest::babisQuestionsAreStatesWhereTheyAskForOne() {
    const Corpus corpus =
        readAs("qa_test.txt", "1 Kim took the oar.\n2 Kim ran to the dock.\n3 Where is the oar? \tdock\t1 2\n"
                              "4 Where was Kim before the dock?\tshed\t1\n5 Lee left.\n1 Lee swam.\n");
    QCOMPARE(textsOf(corpus), (Texts{{"Kim took the oar.", "Kim ran to the dock.", "Lee left."}, {"Lee swam."}}));
    QCOMPARE(goldOf(corpus, 1), (State{{"oar", "location", "dock"}}));
    QVERIFY(corpus.transcripts[0].steps[2].states.empty());
    QCOMPARE(corpus.transcripts[0].split + ", " + labelsOf(corpus), "test, unread questions (1)");
}

void OrdinaryFilesTest::aGridIsTheParagraphOfProParasJson() {
    const std::string grid = "7\tSID\tPARTICIPANTS\tice; frost\twater\t\n7\t\tPROMPT: Why?\t-=====\t-=====\n"
                             "7\tstate1\t\t?\t-\n7\tevent1\tIt melts.\t\t\n7\tstate2\t\t-\tpond\n";
    const Corpus json = readAs("a", R"({"para_id": 7, "sentence_texts": ["It melts."],
            "participants": ["ice; frost", "water"], "states": [["?", "-"], ["-", "pond"]]})");
    QCOMPARE(readAs("a.tsv", grid).transcripts, json.transcripts);
    QCOMPARE(labelsOf(readAs("a.tsv", grid + "7\tchecked\n")), "unread lines (1)");
    VERIFY_CONTAINS(errorOf([&] { readAs("a.tsv", replaced(grid, "state2", "state3")); }), "line 5: expected state2");
}

void OrdinaryFilesTest::storedRunsFindTheTranscriptsThatTheyBeganWith() {
    for (const Edition edition : {Edition::First, Edition::Second}) {
        const ReadOptions options{.skipBadRecords = true, .edition = edition};
        const Corpus table = readAs(
            "a.csv", "transcript,group,text,entity,attribute,value\na,g,Go.,NA,NA,NA\na,g,Go.,NA,NA,1\n", options);
        QCOMPARE(goldOf(table, 0).size(), 2);
        QCOMPARE(table.transcripts[0].group, "");
        QCOMPARE(textsOf(readAs("a.tsv", "text\n\"Go,\" she said.\nOh \"no\"", options)).at(0).size(), 1);
        QCOMPARE(textsOf(readAs("a", "A.\n> Hi\n(No.)\n*** End ***\nB.\n> n\nC.", options)),
                 (Texts{{"A.", "> Hi", ""}}));
        QCOMPARE(readAs("a", "1 Kim left.\n2 Where is Kim?\tout\t1", options).format, "text");
        QCOMPARE(readAs("a", "<html>", options).format, "text");
    }
}

QTEST_GUILESS_MAIN(OrdinaryFilesTest)
#include "ordinary_files_test.moc"
