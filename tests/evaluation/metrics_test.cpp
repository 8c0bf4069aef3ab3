#include "evaluation/state_metrics.h"
#include "evaluation/text_metrics.h"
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
        QCOMPARE(worldAccuracy(cases, predicted).value, 0.5);
        const Metric hard =
            nontrivialAccuracy(cases, {opening, opening}, worldNamed("alchemy"), {{"", "contents", "green"}});
        QCOMPARE(hard.n, 2);
        QCOMPARE(hard.value, 0.0);
        QCOMPARE(hard.baseline, 0.5);
    }

    void factF1CountsUnparsablePhrasesAndEmptySets() {
        const std::vector<StateCase> cases{{"a", 0, {}, beakers({"red", "green"})}, {"b", 0, {}, {}}};
        const Metric metric = factF1(cases, {{beakers({"red"}), 2}, {}}, beakers({"red"}));
        QCOMPARE(metric.value, (2.0 / 5 + 1) / 2);
        QCOMPARE(metric.baseline, (2.0 / 3 + 0) / 2);
    }

    void intervalsResampleTranscriptsNotSteps() {
        std::vector<MetricRow> rows;
        for (std::size_t index = 0; index < 4000; ++index) {
            rows.push_back({std::to_string(index / 10), index % 10, static_cast<double>(index / 10 % 2)});
        }
        const Metric metric = summarise("share", rows);
        const double halfWidth = 1.96 * std::sqrt(0.25 / 400);
        QVERIFY(std::abs(metric.high - 0.5 - halfWidth) < 0.007 && std::abs(0.5 - metric.low - halfWidth) < 0.007);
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
                    {text, world.judge(corpus.transcripts[0], step, text, Strictness::Forgiving)});
            }
        }
        const SentencePool pool = drawSentencePool(corpus, world, cases.examples, 1, {});
        const Metric coherent = coherence(cases, samples, pool);
        QCOMPARE(coherent.value, 3.0 / 8);
        QCOMPARE(coherent.unreadable, 0.25);
        QCOMPARE(coherent.baseline, 1.0);
        // Two drains and six pours, then one drain and six pours. Each context's samples reach one of them.
        QCOMPARE(recall(cases, samples).value, 2.0 / 15);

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
