#include "helpers/test_support.h"
#include "worlds/world.h"

#include <set>

using namespace statelens;
using namespace statelens::testing;

namespace {

bool judgeReproduces(const Transcript& transcript) {
    for (std::size_t step = 1; step < transcript.steps.size(); ++step) {
        const Step& next = transcript.steps[step];
        if (worldNamed("alchemy").simulator().judge(transcript, step - 1, next.text, Strictness::Forgiving).state !=
            *next.states.at(goldLayer)) {
            return false;
        }
    }
    return true;
}

} // namespace

class WorldTest : public QObject {
    Q_OBJECT

private slots:
    void generatedAndVariedTranscriptsMeanWhatTheySay() {
        const World& world = worldNamed("alchemy");
        Random random(1);
        int changed = 0;
        for (const Transcript& transcript : generateTranscripts(world, 300, 1)) {
            const Transcript varied = world.augmenter().vary(transcript, random);
            QVERIFY2(judgeReproduces(transcript) && judgeReproduces(varied), transcript.id.c_str());
            changed += varied != transcript ? 1 : 0;
        }
        QVERIFY(changed > 280);
    }

    void aSeedFixesTheTranscripts() {
        const World& world = worldNamed("alchemy");
        QCOMPARE(generateTranscripts(world, 2, 1).back(), generateTranscripts(world, 5, 1).at(1));
        QVERIFY(generateTranscripts(world, 1, 1).front().steps != generateTranscripts(world, 1, 2).front().steps);
    }

    void eachBeakerHas210StatesThatReadBack() {
        const World& world = worldNamed("alchemy");
        QCOMPARE(world.stateCandidates().size(), 7);
        for (const EntityCandidates& entity : world.stateCandidates()) {
            std::set<State> states;
            for (const StateCandidate& candidate : entity.candidates) {
                QCOMPARE(world.parseState(candidate.phrase).facts, candidate.facts);
                states.insert(candidate.facts);
            }
            QCOMPARE(states.size(), 210);
        }
    }

    void statesAreWordedAsInThePapers() {
        const World& world = worldNamed("alchemy");
        const State state{{"beaker 7", "contents", "yellow green yellow"}, {"beaker 6", "contents", "empty"}};
        QCOMPARE(join(world.statePhrases(state), ", "),
                 "the second to last beaker is empty, the last beaker has 1 green and 2 yellow");
        QCOMPARE(world.parseState("the first beaker is empty, the beaker has has").unparsablePhrases, 1);
        QCOMPARE(world.contextSteps(generateTranscripts(world, 1, 1).front()), (std::vector<std::size_t>{1, 2, 3, 4}));
    }

    void aFactThatPlainWordsWouldGarbleIsQuoted() {
        const State state{{"dog", "number of legs", "4; or 3"}, {"key", "location", "hall"}};
        QCOMPARE(join(worldNamed("generic").statePhrases(state), "; "),
                 R"("dog" has "number of legs" as "4%3B or 3"; the location of key is hall)");
        QCOMPARE(join(worldNamed("generic", Edition::First).statePhrases(state), "; "),
                 "the location of key is hall; the number of legs of dog is 4, or 3");
    }
};

QTEST_GUILESS_MAIN(WorldTest)
#include "world_test.moc"
