#include "evaluation/coherence.h"
#include "evaluation/evaluation_file.h"
#include "evaluation/metric_warnings.h"
#include "evaluation/state_metrics.h"
#include "formats/formats.h"
#include "helpers/small_game.h"
#include "helpers/test_support.h"

#include <cmath>

using namespace statelens;
using namespace statelens::testing;

namespace {

State beakers(const std::vector<std::string>& contents) {
    State state;
    for (const std::string& value : contents) {
        state.push_back({concat("beaker ", state.size() + 1), "contents", value});
    }
    return state;
}

/// Two contexts with "red" and "green green" on the bench, of which the first step has drained the first.
Corpus twoContexts() {
    const auto stepOf = [](const std::string& text, const std::string& first, const std::string& second) {
        return Step{text, {{goldLayer, beakers({first, second, "empty", "empty", "empty", "empty", "empty"})}}};
    };
    return {
        .transcripts = {{"t",
                         "alchemy",
                         "",
                         {stepOf("", "red", "green green"), stepOf("drain the red", "empty", "green green"),
                          stepOf("drain one unit of green", "empty", "green"), stepOf("drain it", "empty", "empty")}}}};
}

} // namespace

class MetricsTest : public QObject {
    Q_OBJECT

private slots:
    void stateMetricsMatchAWorkedExample() {
        const State opening = beakers({"red", "green green", "yellow"});
        const std::vector<StateCase> cases{{"a", 1, opening, beakers({"empty", "green green", "yellow"})},
                                           {"b", 1, opening, beakers({"empty", "green", "red yellow"})}};
        const std::vector<State> predicted{cases[0].gold, beakers({"empty", "green", "yellow"})};
        const Metric entities = entityAccuracy(cases, predicted);
        QCOMPARE(entities.value, 5.0 / 6);
        QCOMPARE(entities.baseline, 2.0 / 6);
        QCOMPARE(worldAccuracy(cases, predicted, worldNamed("alchemy")).value, 0.5);
        const Metric hard =
            nontrivialAccuracy(cases, {opening, opening}, worldNamed("alchemy"), {{"", "contents", "green"}});
        QCOMPARE(hard.n, 2);
        QCOMPARE(hard.value, 0.0);
        QCOMPARE(hard.baseline, 0.5);
    }

    void anInventedEntityMakesTheWorldWrong() {
        const World& world = worldNamed("generic");
        const State key{{"key", "place", "hall"}};
        const State withGhost{{"ghost", "place", "attic"}, key[0]};
        const std::vector<StateCase> cases{{"a", 1, key, key}, {"b", 1, key, key}, {"c", 1, key, {}}, {"d", 1, {}, {}}};
        const Metric worlds = worldAccuracy(cases, {key, withGhost, key, {}}, world);
        QCOMPARE(std::tuple(worlds.value, worlds.n, worlds.baseline), std::tuple(0.5, 4, 0.75));
        QCOMPARE(wrongEntities(world, key, withGhost), std::vector<std::string>{"ghost"});
        // A beaker that the annotation leaves out is not an invention of the model's.
        QVERIFY(wrongEntities(worldNamed("alchemy"), beakers({"red"}), beakers({"red", "green"})).empty());
    }

    void aGamesBaselineHasACommandAndAResponse() {
        const ScratchFolder folder;
        const Corpus corpus = readCorpus(folder.write("game", simplified(smallGame())));
        const World& world = worldOf(corpus);
        const TextCases cases = judgedCasesOf(textCasesOf(corpus, world));
        const SentencePool pool = drawSentencePool(corpus, world, choiceCasesOf(cases).examples, 1, {});
        const ConstantBaseline baseline = constantBaseline(cases, pool, {});
        // Some command is always possible, and each of the seven responses fits its own turn alone.
        QCOMPARE(baseline.parts.at("commands"), 1.0);
        QCOMPARE(baseline.parts.at("strict_responses"), 1.0 / 7);
        QCOMPARE(baseline.parts.at("strict"), 8.0 / 14);
        QCOMPARE(baseline.value, (1 + baseline.parts.at("responses")) / 2);
        // The iron key can be dropped at every turn.
        QCOMPARE(baseline.parts.at("state_changing"), 1.0);

        std::vector<std::vector<Sample>> samples;
        for (const Example& example : cases.examples) {
            samples.push_back({judgedSample(corpus.transcripts[0], example.step, trueSentenceOf(corpus, example))});
        }
        const Metric metric = coherence(cases, samples, baseline);
        QCOMPARE(std::ranges::count_if(metric.parts, [](const Metric& part) { return part.baseline.has_value(); }), 7);
    }

    void anOldIntervalIsWorkedOutAnewOrMarked() {
        const ScratchFolder folder;
        const auto read = [&](const std::string& rows) {
            return readEvaluation(
                folder.write("file", R"({"version": 1, "contexts": 5, "overlong_contexts": 0, "metrics":
                {"coherence": {"value": 0.4, "low": 0.3, "high": 0.5, "n": 5, "baseline": 0.5)" +
                                         rows + "}}}"));
        };
        const World& world = worldNamed("alchemy");
        const Evaluation whole =
            read(R"(, "rows": [["a",1,0.2,1],["b",1,0.3,1],["c",1,0.4,1],["d",1,0.5,1],["e",1,0.6,1]])");
        QVERIFY(std::abs(whole.metrics[0].interval->low - 0.2037) < 1e-3);
        QCOMPARE(labelsOf(warningsOf(whole, world)), "below baseline (1); old judge (1)");
        QCOMPARE(labelsOf({{"cut_answers", 6}, {"old_judge", 1}, {"cut_answers", 23}, {"old_judge", 1}}),
                 "cut answers (up to 23); old judge (1)");
        const Evaluation bare = read("");
        QCOMPARE(bare.metrics[0].interval->low, 0.3);
        VERIFY_CONTAINS(labelsOf(warningsOf(bare, world)), "old interval (1)");
    }

    void factF1CountsUnparsablePhrasesAndEmptySets() {
        const std::vector<StateCase> cases{{"a", 0, {}, beakers({"red", "green"})}, {"b", 0, {}, {}}};
        const Metric metric = factF1(cases, {{beakers({"red"}), 2}, {}}, beakers({"red"}));
        QCOMPARE(metric.value, (2.0 / 5 + 1) / 2);
        QCOMPARE(metric.baseline, (2.0 / 3 + 0) / 2);
    }

    void intervalsCountTranscriptsNotSteps() {
        std::vector<MetricRow> rows;
        for (std::size_t index = 0; index < 4000; ++index) {
            rows.push_back({std::to_string(index / 10), index % 10, static_cast<double>(index / 10 % 2)});
        }
        const Metric metric = summarise("share", rows);
        const double halfWidth = 1.96 * std::sqrt(0.25 / 400);
        QVERIFY(std::abs(metric.interval->high - 0.5 - halfWidth) < 0.007 &&
                std::abs(0.5 - metric.interval->low - halfWidth) < 0.007);
    }

    void perplexityPoolsTokensAndATieIsAMiss() {
        const Corpus corpus = twoContexts();
        const TextCases cases = textCasesOf(corpus, worldOf(corpus));
        const std::vector<std::vector<SentenceScore>> scores{{{-2, 1}, {-2, 4}}, {{-4, 3}, {-5, 1}, {-6, 1}, {-7, 1}}};
        QCOMPARE(perplexity(cases, scores).value, std::exp(6.0 / 4));
        QCOMPARE(contrastiveAccuracy(cases, scores).value, 0.5);
        QCOMPARE(contrastiveAccuracy(cases, scores).baseline, (0.5 + 0.25) / 2);
    }

    void judgedMetricsMatchAWorkedExample() {
        const Corpus corpus = twoContexts();
        const World& world = worldOf(corpus);
        const TextCases cases = textCasesOf(corpus, world);
        std::vector<std::vector<Sample>> samples(2);
        for (const std::size_t step : {1, 2}) {
            for (const char* text : {"drain two units of green", "empty the second beaker", "drain the red", "of of"}) {
                samples[step - 1].push_back(
                    {text, world.simulator().judge(corpus.transcripts[0], step, text, Strictness::Forgiving)});
            }
        }
        const SentencePool pool = drawSentencePool(corpus, world, cases.examples, 1, {});
        const Metric coherent = coherence(cases, samples, constantBaseline(cases, pool, {}));
        QCOMPARE(coherent.value, 3.0 / 8);
        QCOMPARE(coherent.unreadable, 0.25);
        QCOMPARE(coherent.baseline, 1.0);
        samples[0][0].judgement->isAmbiguous = true;
        QCOMPARE(coherence(cases, samples, {}).ambiguous, 1.0 / 8);
        // Two drains and six pours, then one drain and six pours. Each context's samples reach one of them.
        QCOMPARE(recall(cases, samples, {}).value, 2.0 / 15);

        // "It" is the emptied first beaker in the first context.
        const auto it =
            static_cast<std::size_t>(std::ranges::find(pool.sentences, "drain it") - pool.sentences.begin());
        QCOMPARE(validNextSentence(cases, {it, it}, pool).value, 0.5);
        QCOMPARE(validNextSentence(cases, {it, it}, pool).baseline, 0.75);
        QCOMPARE(withImpossibleSentences(corpus, world, pool, 1).front(),
                 (std::vector<std::string>{"drain one unit of green", "drain it"}));
    }

    void anEvaluationReadsBackWithItsRows() {
        const ScratchFolder folder;
        const Evaluation written{{summarise("share", {{"a", 1, 1, 2}, {"b", 2, 0, 1}})}, 2, 1};
        writeEvaluation(folder / "file", written);
        QCOMPARE(toJson(readEvaluation(folder / "file"), true).dump(), toJson(written, true).dump());
    }
};

QTEST_GUILESS_MAIN(MetricsTest)
#include "metrics_test.moc"
