#include "formats/formats.h"
#include "helpers/test_support.h"
#include "worlds/alchemy/simulator.h"
#include "worlds/world.h"

#include <set>

using namespace statelens;
using namespace statelens::testing;

namespace {

const World& alchemyWorld() {
    return worldNamed("alchemy");
}

Corpus sconeOf(const std::string& lines) {
    const ScratchFolder folder;
    return readCorpus(folder.write("file", lines));
}

alchemy::Bench benchAt(const Transcript& transcript, std::size_t step) {
    return alchemy::benchOf(*transcript.steps.at(step).state(goldLayer)).value_or(alchemy::Bench());
}

} // namespace

class RecombinationTest : public QObject {
    Q_OBJECT

private slots:
    void aSentenceHasItsEffectOnEveryNewBench() {
        const Corpus corpus = sconeOf("t\t1:gg 2:rrr 3:r 4:y 5:_ 6:g 7:ppp\tdrain 1 unit from the second beaker\t"
                                      "1:gg 2:rr 3:r 4:y 5:_ 6:g 7:ppp\n");
        const Recombiner recombine = alchemyWorld().augmenter().recombiner(corpus, std::vector<Example>{{0, 0}});
        Random random(1);
        std::set<alchemy::Bench> openings;
        for (int draw = 0; draw < 50; ++draw) {
            const Transcript made = recombine(2, random);
            alchemy::Bench bench = benchAt(made, 0);
            openings.insert(bench);
            QVERIFY(bench[1].size() >= 2);
            bench[1].resize(bench[1].size() - 2);
            QVERIFY(benchAt(made, 2) == bench);
        }
        QVERIFY(openings.size() > 45);
        VERIFY_CONTAINS(errorOf([&] { recombine(5, random); }), "cannot make a transcript of 5");
    }

    void aSentenceThatBeliesItsStatesIsNotUsed() {
        const Corpus corpus = sconeOf("t\t1:gg 2:rrr 3:r 4:y 5:_ 6:g 7:ppp\tdrain 1 unit from the second beaker\t"
                                      "1:g 2:rrr 3:r 4:y 5:_ 6:g 7:ppp\n");
        Random random(1);
        VERIFY_CONTAINS(errorOf([&] {
                            alchemyWorld().augmenter().recombiner(corpus, std::vector<Example>{{0, 0}})(1, random);
                        }),
                        "from the 0 whose");
        const Corpus stories{.transcripts = {{.domain = "trip"}}};
        VERIFY_CONTAINS(errorOf([&] { worldOf(stories).augmenter().recombiner(stories, {}); }), "trip has none");
    }

    void transcriptsAreCoherentAndKeepToTheGivenContexts_data() {
        QTest::addColumn<bool>("isReal");
        QTest::newRow("generated") << false;
        QTest::newRow("SCONE") << true;
    }

    void transcriptsAreCoherentAndKeepToTheGivenContexts() {
        QFETCH(bool, isReal);
        const auto file = publicData("scone/alchemy-train.tsv");
        if (isReal && file.empty()) {
            QSKIP("STATELENS_PUBLIC_DATA is not set");
        }
        const Corpus corpus = isReal ? readCorpus(file) : Corpus{"", generateTranscripts(alchemyWorld(), 600, 1)};
        std::vector<Example> contexts;
        std::set<std::string> allowed;
        for (std::size_t index = 0; index < corpus.transcripts.size(); index += 2) {
            contexts.push_back({index, 3});
            for (std::size_t step = 1; step <= 4; ++step) {
                allowed.insert(corpus.transcripts[index].steps[step].text);
            }
        }
        const Recombiner recombine = alchemyWorld().augmenter().recombiner(corpus, contexts);
        Random random(2);
        std::map<alchemy::ActionKind, int> kinds;
        for (int draw = 0; draw < 500; ++draw) {
            const Transcript made = recombine(5, random);
            for (std::size_t step = 1; step <= 5; ++step) {
                const std::string& text = made.steps.at(step).text;
                const auto action = alchemy::actionBetween(benchAt(made, step - 1), benchAt(made, step));
                QVERIFY2(allowed.contains(text) && action, text.c_str());
                QVERIFY2(alchemyWorld().simulator().judge(made, step - 1, text, Strictness::Forgiving).state ==
                             *made.steps[step].state(goldLayer),
                         text.c_str());
                ++kinds[action.value_or(alchemy::Action()).kind];
            }
        }
        QVERIFY(kinds[alchemy::ActionKind::Mix] > 100 && kinds[alchemy::ActionKind::Pour] > 500);
    }
};

QTEST_GUILESS_MAIN(RecombinationTest)
#include "recombination_test.moc"
