#include "formats/formats.h"
#include "helpers/test_support.h"
#include "support/text_table.h"
#include "text/tokenizer.h"
#include "worlds/alchemy/generator.h"
#include "worlds/world.h"

using namespace statelens;
using namespace statelens::testing;

namespace {

constexpr std::uint64_t cases = 300;

/// It starts and ends with a letter, since readers trim.
std::string awkwardText(Random& random) {
    constexpr std::array pieces{" ",   "  ",    "\"",   "'",    ",", ";", "\t", "\n", "\\",  "é",      "東",     "🙂",
                                "<s>", "[END]", " of ", " is ", "{", ">", "=",  "0",  "key", "\u00a0", "e\u0301"};
    std::string text = "a";
    for (std::size_t count = random.below(12); count > 0; --count) {
        text += random.pick(pieces);
    }
    return text + "z";
}

std::vector<Transcript> awkwardTranscripts(Random& random) {
    std::vector<Transcript> transcripts(1 + random.below(3));
    for (Transcript& transcript : transcripts) {
        transcript.id = concat(awkwardText(random), &transcript - transcripts.data());
        transcript.steps.resize(1 + random.below(4));
        for (Step& step : transcript.steps) {
            step.text = awkwardText(random);
            if (random.chance(0.7)) {
                step.states[goldLayer] = State{{awkwardText(random), awkwardText(random), awkwardText(random)}};
            }
        }
    }
    return transcripts;
}

std::size_t volumeOf(const alchemy::Bench& bench) {
    return std::transform_reduce(bench.begin(), bench.end(), std::size_t{0}, std::plus(),
                                 [](const alchemy::Beaker& units) { return units.size(); });
}

} // namespace

/// Each case has its own seed, which a failure names.
class PropertiesTest : public QObject {
    Q_OBJECT

private slots:
    void anyTranscriptsSurviveTheNativeFileAndATable() {
        const ScratchFolder folder;
        for (std::uint64_t seed = 0; seed < cases; ++seed) {
            Random random(seed);
            const std::vector<Transcript> transcripts = awkwardTranscripts(random);
            TextTable table{.header = {"transcript", "step", "text", "entity", "attribute", "value"}};
            for (const Transcript& transcript : transcripts) {
                for (const Step& step : transcript.steps) {
                    const Fact fact = step.states.empty() ? Fact() : step.state(goldLayer)->front();
                    table.rows.push_back({transcript.id, concat(&step - transcript.steps.data()), step.text,
                                          fact.entity, fact.attribute, fact.value});
                }
            }
            for (const std::string& text : {toNativeText(transcripts), toCsv(table), toTsv(table)}) {
                QVERIFY2(readCorpus(folder.write("file", text)).transcripts == transcripts,
                         concat(seed, ": ", text).c_str());
            }
        }
    }

    void anyStateReadsBackAsItsCanonicalForm() {
        const World& world = worldNamed("generic");
        for (std::uint64_t seed = 0; seed < cases; ++seed) {
            Random random(seed);
            const State state{{awkwardText(random), awkwardText(random), awkwardText(random)},
                              {"a", "b", awkwardText(random)}};
            QVERIFY2(world.parseState(join(world.statePhrases(state), "; ")).facts == world.canonical(state),
                     concat(seed).c_str());
        }
    }

    void aLearnedTokenizerLosesNoText() {
        Random random(1);
        std::vector<std::string> texts(200);
        std::ranges::generate(texts, [&] { return awkwardText(random); });
        const auto tokenizer = learnTokenizer(texts);
        for (std::uint64_t seed = 0; seed < cases; ++seed) {
            const std::string text = awkwardText(random);
            QCOMPARE(std::string(trim(tokenizer->decode(tokenizer->encodePlain(text)))), text);
        }
    }

    void alchemyConservesUnitsAndItsJudgeFollowsItsSimulator() {
        using namespace alchemy;
        const World& world = worldNamed("alchemy");
        for (Transcript transcript : generateTranscripts(world, cases, 9)) {
            const Bench bench = benchOf(*transcript.steps[3].state(goldLayer)).value();
            for (const Action& action : possibleActions(bench)) {
                const Bench next = after(action, bench);
                QVERIFY(volumeOf(bench) - volumeOf(next) == (action.kind == ActionKind::Drain ? action.units : 0));
                QVERIFY(std::ranges::all_of(next, [](const Beaker& units) { return units.size() <= beakerCapacity; }));
                QVERIFY2(world.judge(transcript, 3, plainSentence(action), Strictness::Strict).state == stateOf(next),
                         transcript.id.c_str());
            }
        }
    }
};

QTEST_GUILESS_MAIN(PropertiesTest)
#include "properties_test.moc"
