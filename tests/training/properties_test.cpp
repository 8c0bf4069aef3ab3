#include "formats/formats.h"
#include "helpers/test_support.h"
#include "support/text_table.h"
#include "text/tokenizer.h"
#include "training/cuts.h"
#include "training/sources.h"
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

    void anyFactSurvivesWordingAndKeepsWordsThatDid() {
        const std::vector<std::string> pieces{
            "of",  "is",   "the", "The", "in", "on", "at", "has", "as", "key", "player", "wet", "open", "exit",
            "dog", "legs", ";",   ",",   ".",  "\"", "%",  "%3B", "\\", "\n",  " ",      "",    "é",    "inventory"};
        std::size_t kept = 0;
        for (const char* domain : {"generic", "openpi", "trip", "textworld"}) {
            const World& world = worldNamed(domain);
            const World& first = worldNamed(domain, Edition::First);
            for (std::uint64_t seed = 0; seed < 5000; ++seed) {
                Random random(seed);
                const auto words = [&] {
                    std::string text = random.pick(pieces);
                    while (random.chance(0.5)) {
                        text += (random.chance(0.8) ? " " : "") + random.pick(pieces);
                    }
                    return text;
                };
                const State state{{words(), words(), words()}, {awkwardText(random), words(), awkwardText(random)}};
                const std::string text = join(world.statePhrases(state), "; ");
                const ParsedState parsed = world.parseState(text);
                QVERIFY2(parsed.facts == asSortedSet(state) && parsed.unparsablePhrases == 0, text.c_str());
                if (const State one{state[0]}; first.parseState(first.statePhrases(one).at(0)).facts == one) {
                    QCOMPARE(world.statePhrases(one), first.statePhrases(one));
                    ++kept;
                }
            }
        }
        QVERIFY(kept > 5000);
    }

    void theVisibleContextGivesTheWholeContextsTokens() {
        Random random(3);
        Transcript transcript;
        std::vector<std::string> texts(300);
        for (std::string& text : texts) {
            transcript.steps.push_back({text = awkwardText(random)});
        }
        const TokenCodec codec(learnTokenizer(texts), 64);
        for (const char* domain : {"generic", "alchemy"}) {
            const World& world = worldNamed(domain);
            CutFinder finder(world, codec);
            for (std::size_t step = 0; step < texts.size(); ++step) {
                const std::string whole = world.contextText(transcript, step);
                QCOMPARE(codec.source(visibleContext(world, transcript, step, codec)), codec.source(whole));
                QCOMPARE(finder.cutsContext(transcript, step), codec.isOverlong(whole));
            }
        }
        QVERIFY(firstVisibleStep(transcript, 299, 64) > 200);
    }

    void aStateIsReportedExactlyWhenItLosesItsEnd() {
        const World& world = worldNamed("generic");
        const TokenCodec codec(learnTokenizer({"the light of room 1 is off; the light of room 2 is off"}), 200);
        CutFinder finder(world, codec);
        std::size_t cut = 0;
        for (State state; state.size() < 60; state.push_back({concat("room ", state.size()), "light", "off"})) {
            const bool isCut = codec.stateTarget(world.statePhrases(state), {";"}).back() != codec.stateClosing(false);
            QCOMPARE(finder.cutsState(state, false), isCut);
            cut += isCut ? 1 : 0;
        }
        QVERIFY(cut > 0 && cut < 55);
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
                QVERIFY2(world.simulator().judge(transcript, 3, plainSentence(action), Strictness::Strict).state ==
                             stateOf(next),
                         transcript.id.c_str());
            }
        }
    }
};

QTEST_GUILESS_MAIN(PropertiesTest)
#include "properties_test.moc"
