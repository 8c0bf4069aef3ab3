#include "helpers/test_support.h"
#include "studies/diagnosis.h"
#include "studies/exchange_rate.h"
#include "studies/study_tables.h"

#include <cmath>

using namespace statelens;
using namespace statelens::testing;

namespace {

/// A result in which that many of 100 transcripts are right.
ResultRow rowOf(const std::string& method, const std::string& metric, int right, const std::string& control = "",
                std::int64_t seed = 1) {
    std::vector<MetricRow> rows;
    while (rows.size() < 100) {
        rows.push_back({concat(rows.size()), 0, std::ssize(rows) < right ? 1.0 : 0.0});
    }
    return {{method + control, method, control, Json::object(), seed, concat(method, right), {metric}},
            summarise(metric, rows)};
}

struct Scores {
    int probe = 60;
    int random = 55;
    int upperBound = 90;
    int text = 40;
    int fromState = 70;
    int fromNames = 30;
    double trivial = 0;
    const char* stateMetric = "nontrivial_accuracy";
};

Diagnosis diagnosisOf(const Scores& scores) {
    std::vector<ResultRow> rows{rowOf("probe", scores.stateMetric, scores.probe),
                                rowOf("probe", scores.stateMetric, scores.random, "random-encoder"),
                                rowOf("upper-bound", scores.stateMetric, scores.upperBound),
                                rowOf("text", "coherence", scores.text),
                                rowOf("state-to-text", "coherence", scores.fromState),
                                rowOf("state-to-text", "coherence", scores.fromNames, "entity-names")};
    for (ResultRow& row : rows) {
        row.metric.baseline = scores.trivial;
    }
    // Trivial cases make every probe look good, and must not decide anything.
    rows.push_back(rowOf("probe", "entity_accuracy", 99));
    return diagnose(rows).value();
}

/// The text-only curve runs from 40 at 1,000 examples to 60 at 16,000, so it reaches 45 at 2,000 and 50 at 4,000.
ExchangeRate rateAt(int supervised, std::optional<int> control = {}, std::int64_t stepsOfControl = 1200) {
    StudyPlan plan;
    std::vector<ResultRow> rows;
    const auto add = [&](ResultRow row, std::int64_t size, std::int64_t steps) {
        // No two runs can use as many of their subset's examples.
        row.examples = size - std::ssize(rows);
        row.annotations = 500;
        row.totalSteps = steps;
        row.cell.stage = concat(rows.size());
        plan.stages.push_back({.key = row.cell.stage, .settings = {.trainExamples = size}});
        plan.cells.push_back(row.cell);
        rows.push_back(std::move(row));
    };
    add(rowOf("text", "coherence", 40), 1000, 600);
    add(rowOf("text", "coherence", 60), 16'000, 1200);
    add(rowOf("auxiliary", "coherence", supervised), 1000, 1200);
    if (control) {
        add(rowOf("text", "coherence", *control, "equal-steps"), 1000, stepsOfControl);
    }
    return exchangeRates(plan, rows).at(0);
}

} // namespace

class FindingsTest : public QObject {
    Q_OBJECT

private slots:
    void aPointHasItsStandardErrorAndItsInterval() {
        StudyPlan plan{.name = "=1+1", .figures = {{.metric = "coherence"}}};
        const std::vector<ResultRow> rows{rowOf("text", "coherence", 40), rowOf("text", "coherence", 50, "", 2)};
        plan.cells.assign(3, rows[0].cell);
        const Figure figure = figuresOf(plan, rows).at(0);
        // The mean squares are 0.5, 0.4545 and 0.0455, so the standard error is 0.0674 with 3.28 degrees of freedom.
        QCOMPARE(describe(figure, figure.series.at(0).points.at(0)), "45.0% ± 5.0% (24.5% to 65.5%), 2 of 3");
        VERIFY_CONTAINS(toCsv(tidyTable(plan, rows)), "\n'=1+1,text,text,,1,");
    }

    void aDifferenceThatSeedsDisagreeOnIsUndecided() {
        StudyPlan plan;
        std::vector<ResultRow> rows;
        for (const auto& [seed, gain] : {std::pair(1, 5), {2, 15}, {3, 25}}) {
            rows.push_back(rowOf("text", "coherence", 40, "", seed));
            rows.push_back(rowOf("auxiliary", "coherence", 40 + gain, "", seed));
        }
        std::ranges::transform(rows, std::back_inserter(plan.cells), &ResultRow::cell);
        const std::vector<std::string> row = pairedDifferences(plan, rows, "text").rows.at(0);
        QCOMPARE(row.at(3), "+15.0%");
        QVERIFY2(row.at(4).starts_with("-"), row[4].c_str());
        VERIFY_CONTAINS(row.at(5), "more seeds would likely decide it");
    }

    void theDiagnosisCanSayYesNoOrInconclusive() {
        const Diagnosis helps = diagnosisOf({});
        QCOMPARE(helps.isWorthAnnotating, Answer::Yes);
        // Paired, 30 transcripts differ: the standard error is sqrt(0.3 * 0.7 / 99).
        QVERIFY(std::abs(helps.questions[1].estimate.interval->low - (0.3 - 1.984 * 0.04606)) < 1e-3);
        VERIFY_CONTAINS(join(describe(helps), " "), "leaves out the seed");
        QCOMPARE(diagnosisOf({.probe = 99, .upperBound = 100}).questions[0].answer, Answer::No);
        QCOMPARE(diagnosisOf({.fromState = 35}).isWorthAnnotating, Answer::No);
        const Diagnosis close = diagnosisOf({.upperBound = 63});
        QCOMPARE(close.isWorthAnnotating, Answer::Inconclusive);
        VERIFY_CONTAINS(describe(close).at(1), "more transcripts would likely decide it");
    }

    void theDiagnosisDoubtsWhatItsControlsDoubt() {
        for (const auto& [scores, question, sign] :
             {std::tuple(Scores{.probe = 20, .random = 70}, 0, "encoder has collapsed"),
              {Scores{.probe = 30, .random = 30, .trivial = 0.35}, 0, "probe is below its trivial baseline"},
              {Scores{.probe = 64, .upperBound = 65, .text = 90, .trivial = 0.63}, 1, "The upper bound does"},
              {Scores{.probe = 70, .text = 65, .fromState = 45, .trivial = 0.63}, 2, "Neither model"},
              {Scores{.fromNames = 69}, 2, "from the names alone"},
              {Scores{.stateMetric = "entity_accuracy"}, 0, "unchanged entities inflate"}}) {
            const Diagnosis diagnosis = diagnosisOf(scores);
            QCOMPARE(diagnosis.isWorthAnnotating, Answer::Inconclusive);
            QCOMPARE(diagnosis.questions.at(question).answer, Answer::Inconclusive);
            VERIFY_CONTAINS(join(describe(diagnosis), " "), sign);
        }
    }

    void theExchangeRateHasARangeOfSizes() {
        const ExchangeRate rate = rateAt(50);
        QVERIFY(std::abs(rate.size.examples - 4000) < 1);
        // A share s of the way along the curve, ten transcripts differ by 1 - s and ten by -s. That mean is 1.984
        // standard errors from zero at s = 0.2568 and s = 0.7432, which are 2,038 and 7,851 examples.
        QVERIFY2(std::abs(rate.interval->first.examples / 2038 - 1) < 0.03 &&
                     std::abs(rate.interval->second.examples / 7851 - 1) < 0.03,
                 describe(rate).c_str());
        VERIFY_CONTAINS(describe(rateAt(58)), "to more than 16000)");
        VERIFY_CONTAINS(describe(rateAt(90)),
                        "match more than 16000 text-only examples (95% interval: more than 16000)");
        VERIFY_CONTAINS(describe(rateAt(20)), "(95% interval: fewer than 1000)");
    }

    void theExchangeRateSaysEqualStepsOnlyOfEqualSteps() {
        VERIFY_CONTAINS(describe(rateAt(50, 45)), "for equal steps the annotations were worth about 2000 more");
        VERIFY_CONTAINS(describe(rateAt(45, 45)), "were worth about nothing");
        VERIFY_CONTAINS(describe(rateAt(50, 45, 800)), "No text-only run took as many steps");
        VERIFY_CONTAINS(describe(rateAt(50, 30)), "matches fewer than 1000, so the curve is too short");
    }
};

QTEST_GUILESS_MAIN(FindingsTest)
#include "findings_test.moc"
