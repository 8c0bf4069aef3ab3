#include "evaluation/metric.h"
#include "helpers/test_support.h"
#include "support/random.h"

#include <cmath>
#include <numbers>

using namespace statelens;
using namespace statelens::testing;

namespace {

double normalDraw(Random& random) {
    return std::sqrt(-2 * std::log(1 - random.uniform())) * std::cos(2 * std::numbers::pi * random.uniform());
}

/// How much each source adds to the variance of the mean, whatever the numbers of seeds and transcripts.
struct Regime {
    const char* name;
    double seeds;
    double transcripts;
    double residual;
    bool isDominated;
};

constexpr std::array<Regime, 5> regimes{{{"seeds dominate", 0.98, 0.01, 0.01, true},
                                         {"transcripts dominate", 0.01, 0.98, 0.01, true},
                                         {"mostly seeds", 0.8, 0.15, 0.05, false},
                                         {"even", 0.4, 0.4, 0.2, false},
                                         {"mostly residual", 0.05, 0.05, 0.9, false}}};

/// The share of simulated studies whose interval holds the true mean, which is 0.
double coverageIn(const Regime& regime, std::size_t seeds, std::size_t transcripts) {
    constexpr int studies = 3000;
    const auto seedCount = static_cast<double>(seeds);
    const auto transcriptCount = static_cast<double>(transcripts);
    const double ofSeed = std::sqrt(regime.seeds * seedCount);
    const double ofTranscript = std::sqrt(regime.transcripts * transcriptCount);
    const double ofRest = std::sqrt(regime.residual * seedCount * transcriptCount);
    Random random = Random(1).fork(regime.name).fork(seeds).fork(transcripts);
    int covered = 0;
    for (int study = 0; study < studies; ++study) {
        std::vector<double> difficulty(transcripts);
        std::ranges::generate(difficulty, [&] { return ofTranscript * normalDraw(random); });
        ScoreTable scores(seeds, difficulty);
        for (std::vector<double>& ofRun : scores) {
            const double luck = ofSeed * normalDraw(random);
            for (double& score : ofRun) {
                score += luck + ofRest * normalDraw(random);
            }
        }
        covered += estimateOf(scores, anyNumber).interval->contains(0) ? 1 : 0;
    }
    return static_cast<double>(covered) / studies;
}

/// The same for a real kind of metric: right or wrong at each step, in transcripts of unequal length and difficulty.
double coverageOfAccuracy(std::size_t seeds, std::size_t transcripts) {
    constexpr int studies = 1000;
    Random random = Random(2).fork(seeds).fork(transcripts);
    int covered = 0;
    for (int study = 0; study < studies; ++study) {
        std::vector<Metric> runs(seeds);
        std::vector<double> luck(seeds);
        std::ranges::generate(luck, [&] { return 0.3 * normalDraw(random); });
        TranscriptPlaces places;
        for (std::size_t transcript = 0; transcript < transcripts; ++transcript) {
            const std::string id = std::to_string(transcript);
            const double ease = 0.8 * normalDraw(random);
            const std::size_t steps = 2 + random.below(12);
            places[id] = transcript;
            for (std::size_t seed = 0; seed < seeds; ++seed) {
                const double chance = 1 / (1 + std::exp(-ease - luck[seed]));
                MetricRow& row = runs[seed].rows.emplace_back(MetricRow{id, 0, 0, static_cast<double>(steps)});
                for (std::size_t step = 0; step < steps; ++step) {
                    row.amount += random.chance(chance) ? 1 : 0;
                }
            }
        }
        ScoreTable scores;
        for (const Metric& run : runs) {
            scores.push_back(scoresOf(run, places));
        }
        // By symmetry the true accuracy is a half.
        covered += estimateOf(scores, rangeOfShares).interval->contains(0.5) ? 1 : 0;
    }
    return static_cast<double>(covered) / studies;
}

bool isNear(double value, double expected, double tolerance = 1e-3) {
    return std::abs(value - expected) < tolerance;
}

} // namespace

class IntervalsTest : public QObject {
    Q_OBJECT

private slots:
    void studentsTMatchesPublishedTables() {
        for (const auto& [freedom, t] : {std::pair(1.0, 12.706),
                                         {2.0, 4.303},
                                         {4.0, 2.776},
                                         {7.0, 2.365},
                                         {30.0, 2.042},
                                         {1000.0, 1.962},
                                         {1e6, 1.960}}) {
            QVERIFY2(isNear(studentsT(freedom), t), concat(freedom, ": ", studentsT(freedom)).c_str());
        }
    }

    void aCrossedIntervalMatchesAWorkedAnalysisOfVariance() {
        // Seed effects of -2, 0 and 2, transcript effects from -2 to 2, and residuals of ±1 in four cells. The mean
        // squares are 20, 7.5 and 0.5, so the variance is 27 / 15, and 27² / (20² / 2 + 7.5² / 4 + 0.5² / 8) = 3.405
        // are its degrees of freedom, at which t is 2.978.
        const Estimate estimate = estimateOf({{7, 6, 8, 9, 10}, {7, 10, 10, 11, 12}, {10, 11, 12, 13, 14}}, anyNumber);
        QCOMPARE(estimate.value, 10.0);
        QVERIFY2(isNear(estimate.interval->high - 10, 2.978 * std::sqrt(27.0 / 15), 3e-3),
                 concat(estimate.interval->high).c_str());
        QCOMPARE(caveatOf(estimate), "");
    }

    void oneRunHasStudentsIntervalOverItsTranscripts() {
        const Metric metric =
            summarise("share", {{"a", 0, 0.2}, {"b", 0, 0.3}, {"c", 0, 0.4}, {"d", 0, 0.5}, {"e", 0, 0.6}});
        QVERIFY(isNear(metric.interval->low, 0.4 - 2.776 * std::sqrt(0.025 / 5)));
        VERIFY_CONTAINS(caveatOf(estimateOf({{1, 2, 3, 4, 5}}, anyNumber)), "leaves out the seed");
    }

    void underFiveTranscriptsThereIsNone() {
        const Estimate estimate = estimateOf({{1, 2, 3, 4}, {2, 3, 5, 7}}, anyNumber);
        QVERIFY(!estimate.interval);
        VERIFY_CONTAINS(caveatOf(estimate), "needs 5 transcripts and this has 4");
        VERIFY_CONTAINS(whatWouldDecide(estimate, 0), "1 more transcripts");
    }

    void equalScoresDoNotMakeAFigureCertain() {
        // Clopper and Pearson's bound for 10 of 10.
        QVERIFY(isNear(estimateOf({std::vector(10, 1.0)}, rangeOfShares).interval->low, 0.6915));
    }

    void intervalsCoverWhatTheySay() {
        for (const Regime& regime : regimes) {
            std::string line = regime.name;
            for (const std::size_t seeds : {3, 8}) {
                for (const std::size_t transcripts : {5, 20, 200}) {
                    const double coverage = coverageIn(regime, seeds, transcripts);
                    line += concat(" | ", formatPercent(coverage));
                    QVERIFY2(coverage >= (regime.isDominated ? 0.93 : 0.91), line.c_str());
                    QVERIFY2(coverage <= 0.97 || !regime.isDominated, line.c_str());
                }
            }
            qInfo("%s", line.c_str());
        }
    }

    void soDoThoseOfAnAccuracy() {
        std::string line = "accuracy";
        for (const std::size_t seeds : {3, 8}) {
            for (const std::size_t transcripts : {5, 20, 200}) {
                const double coverage = coverageOfAccuracy(seeds, transcripts);
                line += concat(" | ", formatPercent(coverage));
                QVERIFY2(coverage >= 0.91 && coverage < 0.99, line.c_str());
            }
        }
        qInfo("%s", line.c_str());
    }

    void anUndecidedResultSaysWhatItLacks() {
        const auto adviceFor = [](VarianceParts parts) { return whatWouldDecide({1, Bounds{-1, 3}, 3, 20, parts}, 0); };
        // Ten seeds of variance 1 give (2.262 + 0.84) / √10, which is just under the distance of 1.
        QCOMPARE(adviceFor({.seed = 1}), "About 7 more seeds would likely decide it.");
        // It takes about (2 + 0.84)² × 10, or 81, transcripts.
        VERIFY_CONTAINS(adviceFor({.transcript = 10}), "About 6");
        VERIFY_CONTAINS(adviceFor({.transcript = 10}), "more transcripts would likely");
        VERIFY_CONTAINS(adviceFor({.seed = 2, .transcript = 20}), "more seeds together with");
        VERIFY_CONTAINS(adviceFor({.seed = 1000}), "no practical number");
    }
};

QTEST_GUILESS_MAIN(IntervalsTest)
#include "intervals_test.moc"
