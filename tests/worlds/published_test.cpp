#include "formats/formats.h"
#include "helpers/test_support.h"
#include "worlds/world.h"

#include <set>
#include <span>

using namespace statelens;
using namespace statelens::testing;

/// The records here are made up in the published layouts. The last tests read the real files.
/// The class comes first because moc cannot read past their raw strings.
class PublishedTest : public QObject {
    Q_OBJECT

private slots:
    void sceneAndTangramsHaveAFactForEachPosition();
    void tripReadsBothLayouts();
    void recipesKeepEachIngredientsLatestValues();
    void openPisVersionsGiveOneResult();
    void proParaStartsBeforeItsFirstSentence();
    void aTraceJoinsItsTextAndStates();
    void realFilesHaveTheirCountsAndSurviveConverting();
    void theFirstPapersTableOneIsReproduced();
};

namespace {

using Phrases = std::set<std::string>;

Corpus readPublished(const std::string& content) {
    const ScratchFolder folder;
    return readCorpus(folder.write("file", content));
}

Phrases phrasesAt(const Transcript& transcript, std::size_t step, const std::string& layer = goldLayer) {
    const auto phrases = worldOf(transcript).statePhrases(*transcript.steps.at(step).states.at(layer));
    return {phrases.begin(), phrases.end()};
}

std::string story(const std::string& fields, const std::string& second) {
    return concat("{", fields, R"(, "sentences": ["Ida lit a lamp.", ")", second, R"("], "states": [
        {"conscious": [["Ida", 2]], "h_wet": [["Ida", 0]], "running": [["lamp", 4]], "location": [["lamp", 2]]},
        {"hygiene": [["Ida", 3]], "clean": [["lamp", 7]], "pieces": [["lamp", 6]]}]})");
}

} // namespace

void PublishedTest::sceneAndTangramsHaveAFactForEachPosition() {
    const Transcript scene =
        readPublished("dev-1\t1:b_ 2:ry 3:__ 4:__ 5:__ 6:__ 7:__ 8:__ 9:__ 10:__\twait\t?").transcripts.at(0);
    VERIFY_CONTAINS(
        scene.steps[0].text,
        "position 1 has blue shirt and no hat, position 2 has red shirt and yellow hat, position 3 is empty");
    const Transcript shapes = readPublished("dev-2\t1:3\tremove it\t\tundo\t1:3\tagain\t\n").transcripts.at(0);
    QCOMPARE(shapes.domain, "tangrams");
    QVERIFY(phrasesAt(shapes, 1).contains("position 1 is empty") &&
            phrasesAt(shapes, 2).contains("position 1 has shape 3"));
    QCOMPARE(phrasesAt(shapes, 3), phrasesAt(shapes, 1));
}

void PublishedTest::tripReadsBothLayouts() {
    const std::string good = story(R"("story_id": 4, "plausible": true, "breakpoint": -1)", "She dropped it.");
    const std::string bad = story(R"("story_id": 4, "plausible": false, "breakpoint": 1)", "She ate it.");
    for (const std::string& file :
         {concat(R"({"dev": {"4": )", good, R"(, "4-C0": )", bad, "}}"),
          concat(R"([{"dev": [{"example_id": "4", "label": 1, "stories": [)", bad, ",", good, "]}]}, {}]")}) {
        const Corpus corpus = readPublished(file);
        QCOMPARE(phrasesAt(corpus.transcripts.at(0), 0),
                 (Phrases{"Ida is conscious", "The lamp became turned on", "The lamp is picked up"}));
        QCOMPARE(phrasesAt(corpus.transcripts.at(0), 1),
                 (Phrases{"Ida became dirty", "The lamp was dirty", "The lamp is in pieces"}));
        QCOMPARE(corpus.transcripts[1].split, "dev");
        const StoryPair pair = storyPairsOf(corpus).at(0);
        QCOMPARE(corpus.transcripts[pair.implausible.transcript].steps[pair.implausible.step + 1].text, "She ate it.");
        // Nothing is learned from the implausible story.
        QCOMPARE(examplesOf(corpus, worldOf(corpus)), (std::vector<Example>{{0, 0}, {0, 1}}));
    }
    VERIFY_CONTAINS(readPublished(R"({"plausible": true, "sentences": ["a"], "states": []})").warnings.at(0).message,
                    "every state is empty");
}

void PublishedTest::recipesKeepEachIngredientsLatestValues() {
    const Transcript recipe = readPublished(R"({"id": "tea", "ingredient_list": ["green_tea", "water"],
            "text": {"10": ["cool", "."], "2": ["boil", "-lrb-", "do", "n't", "stir", "-rrb-", "."]}, "ingredients": {"2": [0, 1], "10": [1]},
            "events": {"2": {"temperature": ["hot"], "composition": ["change"]}, "10": {"temperature": ["room", "nc"]}}})")
                                  .transcripts.at(0);
    QCOMPARE(worldNamed("recipes").contextText(recipe, 2), "Ingredients: green tea, water. Boil (don't stir). Cool.");
    QCOMPARE(phrasesAt(recipe, 2),
             (Phrases{"the temperature of green tea is hot", "the temperature of water is room"}));
}

void PublishedTest::openPisVersionsGiveOneResult() {
    const std::string id = R"({"id": "www.wikihow.com/Fly-Al&#x27;s-Kite||)";
    const ScratchFolder folder;
    folder.write("dev/id_question.jsonl", id + R"(1", "question": " Run. Now, what happens?"})" + "\n" + id +
                                              R"(2", "question": "Run. Let go. Now, what happens?"})");
    const auto answers = folder.write("dev/id_answers.jsonl",
                                      id + R"(1", "answers": []})" + "\n" + id +
                                          R"(2", "answers": ["location of kite was low before and high afterwards"]})");
    const std::string change = R"([{"attribute": "location", "before": "low", "after": "high | up"}])";
    const std::string v2 =
        R"({"1": {"goal": "Fly Al's Kite", "steps": ["Run.", "Let go."], "states": [{"entity": "kite | it", "answers": {"step1": [], "step2": )";
    for (
        const Corpus& corpus :
        {readCorpus(folder.path()), readCorpus(answers), readPublished(v2 + change + "}}]}}"),
         readPublished(concat(v2, R"({"attributes": )", change, "}}}]}}")),
         readPublished(
             R"({"id": ["www.wikihow.com/Fly-Al's-Kite", 2], "query": "Let go.", "answers": [["kite", "location", "low", "high"]]})"
             "\n"
             R"({"id": ["www.wikihow.com/Fly-Al's-Kite", 1], "query": "Run.", "answers": []})")}) {
        QCOMPARE(corpus.transcripts.size(), 1);
        QCOMPARE(worldOf(corpus).contextText(corpus.transcripts[0], 2), "How to Fly Al's Kite. Run. Let go.");
        QCOMPARE(phrasesAt(corpus.transcripts[0], 1), Phrases());
        QCOMPARE(phrasesAt(corpus.transcripts[0], 2), Phrases{"the location of kite is high"});
    }
}

void PublishedTest::proParaStartsBeforeItsFirstSentence() {
    const Transcript paragraph =
        readPublished(R"({"para_id": "1", "sentence_texts": ["It freezes."], "participants": ["water ; rain", "ice"],
            "states": [["?", "-"], ["-", "pond"]]})")
            .transcripts.at(0);
    QCOMPARE(phrasesAt(paragraph, 0), (Phrases{"the location of water is unknown", "the existence of ice is none"}));
    QCOMPARE(phrasesAt(paragraph, 1), (Phrases{"the existence of water is none", "the location of ice is pond"}));
}

void PublishedTest::aTraceJoinsItsTextAndStates() {
    const auto fact = [](const char* name, const char* first, const char* second) {
        return concat(R"({"name": ")", name, R"(", "arguments": [)", first, *second == 0 ? "" : ",", second, "]}");
    };
    const char* box = R"({"name": "tin box", "type": "c"})";
    const char* hall = R"({"name": "hall", "type": "r"})";
    const std::string fixed =
        concat(R"({"full_facts": [)", fact("at", R"({"name": "P", "type": "P"})", hall), ",", fact("at", box, hall),
               ",", fact("in", R"({"name": "pen", "type": "o"})", box), ",");
    const ScratchFolder folder;
    folder.write("train/7_a.txt",
                 "Find a pen.\n-= Hall =-\nYou see a tin box.\n> open tin box\nYou open it.\n*** The End ***\n> quit");
    folder.write("train/7_a_states.txt",
                 concat(fixed, fact("closed", box, ""), R"(], "invalid_actions": ["take pen\nYou can't."]})", "\n",
                        fixed, fact("open", box, ""),
                        R"(], "belief_facts": {"true": ["The tin box is open."], "false": []}})"));
    const Corpus corpus = readCorpus(folder.path());
    const Transcript& game = corpus.transcripts.at(0);
    QCOMPARE(corpus.transcripts.size(), 1);
    QCOMPARE(std::tuple(game.id, game.split, game.steps.size()), std::tuple("7_a", "train", 3));
    QCOMPARE(game.steps[0].text, "-= Hall =- You see a tin box.");
    QCOMPARE(game.steps[0].invalid, std::vector<std::string>{"> take pen"});
    QCOMPARE(phrasesAt(game, 1, "belief"),
             (Phrases{"The player is in hall", "The tin box is in hall", "The tin box is closed"}));
    QCOMPARE(phrasesAt(game, 2, "belief"), Phrases{"The tin box is open"});
    QCOMPARE(worldOf(corpus).simulator().judge(game, 2, "take pen", Strictness::Strict).action,
             "> take pen from tin box");
}

void PublishedTest::realFilesHaveTheirCountsAndSurviveConverting() {
    if (publicData("").empty()) {
        QSKIP("STATELENS_PUBLIC_DATA is not set");
    }
    // Steps count each opening too; 0 is not stated by the source.
    const std::vector<std::tuple<std::string, std::size_t, std::size_t>> counts{
        {"scone/alchemy-train.tsv", 3657, 6 * 3657},
        {"scone/alchemy-dev.tsv", 245, 6 * 245},
        {"scone/alchemy-train-orig-excerpt.tsv", 200, 0},
        {"scone/scene-train.tsv", 3352, 6 * 3352},
        {"scone/scene-dev.tsv", 198, 6 * 198},
        {"scone/tangrams-train.tsv", 4189, 6 * 4189},
        {"scone/tangrams-dev.tsv", 199, 6 * 199},
        {"trip/www.json", 6, 0},
        {"trip/www_2s_new.json", 2, 0},
        {"trip/www_2s_dev.json", 2 * 161, 0},
        {"trip/www_2s_test.json", 2 * 348, 0},
        {"recipes", 173, 2017 + 173},
        {"openpi/v1", 55, 274 + 55},
        {"openpi/v1.1/dev.jsonl", 55, 274 + 55},
        {"openpi/v2/dev-ranked.json", 55, 274 + 55},
        {"openpi/v2", 3 * 55, 3 * (274 + 55)},
        {"openpi/openpi-c", 539 + 50, 0},
        {"propara", 391 + 43, 0},
        {"propara-grids", 43, 0},
        {"babi", 200, 2000},
        {"textworld/console-log.txt", 1, 1 + 2 * 14}};
    for (const auto& [path, transcripts, steps] : counts) {
        const Corpus corpus = readCorpus(publicData(path));
        QVERIFY2(corpus.transcripts.size() == transcripts && (steps == 0 || stepCount(corpus) == steps), path.c_str());
        QVERIFY2(readPublished(toNativeText(corpus.transcripts)).transcripts == corpus.transcripts, path.c_str());
        const World& world = worldOf(corpus);
        for (const Transcript& transcript :
             std::span(corpus.transcripts).first(std::min<std::size_t>(transcripts, 700))) {
            for (const Step& step : transcript.steps) {
                const State gold = step.states.empty() ? State() : *step.state(goldLayer);
                const ParsedState parsed =
                    world.parseState(join(world.statePhrases(gold), world.phraseDelimiter() + " "));
                QVERIFY2(parsed.facts == world.canonical(gold) && parsed.unparsablePhrases == 0, transcript.id.c_str());
            }
        }
    }
    QCOMPARE(readCorpus(publicData("propara-grids")).transcripts,
             readCorpus(publicData("propara/grids.v1.dev.json")).transcripts);
    for (const char* path : {"propara-grids", "babi", "textworld/console-log.txt"}) {
        QCOMPARE(describe(readCorpus(publicData(path)).warnings, " "), "");
    }
}

void PublishedTest::theFirstPapersTableOneIsReproduced() {
    if (publicData("").empty()) {
        QSKIP("STATELENS_PUBLIC_DATA is not set");
    }
    const Corpus trip = readCorpus(publicData("trip/www_2s_dev.json"));
    // The paper has "are" after this noun in all but one of its facts.
    QCOMPARE(phrasesAt(*std::ranges::find(trip.transcripts, "dev_16-plausible", &Transcript::id), 1),
             (Phrases{"Tom is conscious", "The scissors is picked up", "The scissors is existent",
                      "The scissors is functional", "The scissors is moveable"}));
    Phrases expected;
    for (const char* ingredient : {"chocolate", "water"}) {
        for (const auto& [attribute, value] :
             {std::pair("shape", "deformed"), {"cookedness", "cooked"}, {"location", "bowl"}, {"temperature", "hot"}}) {
            expected.insert(concat("the ", attribute, " of ", ingredient, " is ", value));
        }
    }
    QCOMPARE(phrasesAt(readCorpus(publicData("recipes/dev/chocolate_brownies_low_cal.json")).transcripts.at(0), 1),
             expected);
}

QTEST_GUILESS_MAIN(PublishedTest)
#include "published_test.moc"
