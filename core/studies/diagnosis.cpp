#include "studies/diagnosis.h"

#include "studies/comparisons.h"

#include <algorithm>

namespace statelens {
namespace {

/// A probe that reaches this accuracy shows that the model infers the states.
constexpr double rightEnough = 0.9;
/// A smaller gain would not repay annotating.
constexpr double worthwhileGain = 0.02;
/// A probe that falls this far behind its random-encoder control reads an encoder that has collapsed.
constexpr double farBelow = -0.1;

/// The diagnosis takes the first metric of each list that has been measured.
constexpr std::array stateMeasures{metric_name::nontrivialAccuracy, metric_name::entityAccuracy, metric_name::factF1};
constexpr std::array textMeasures{metric_name::contrastiveAccuracy, metric_name::coherence};

/// The replicates of a method's first point.
ResultRows rowsOf(const std::vector<ResultRow>& rows, const std::string& method, const std::string& control,
                  const std::string& metric) {
    ResultRows chosen;
    for (const ResultRow& row : rows) {
        const bool isFirstPoint = chosen.empty() || (row.cell.variables == chosen[0]->cell.variables &&
                                                     row.cell.series == chosen[0]->cell.series);
        if (row.cell.method == method && row.cell.control == control && row.metric.name == metric && isFirstPoint &&
            !row.cell.isDecoded()) {
            chosen.push_back(&row);
        }
    }
    return chosen;
}

/// The first of the metrics that the method has; or empty.
std::string firstMeasured(const std::vector<ResultRow>& rows, const std::string& method,
                          std::span<const char* const> metrics) {
    const auto found =
        std::ranges::find_if(metrics, [&](const char* metric) { return !rowsOf(rows, method, "", metric).empty(); });
    return found == metrics.end() ? "" : *found;
}

Question gainQuestion(std::string name, std::string measure, const Estimate& gain) {
    Question question{std::move(name), std::move(measure), gain};
    if (gain.interval && gain.interval->low > 0 && gain.value >= worthwhileGain) {
        question.answer = Answer::Yes;
    } else if (gain.interval && gain.interval->high < worthwhileGain) {
        question.answer = Answer::No;
    } else {
        question.advice = whatWouldDecide(gain, gain.value >= worthwhileGain ? 0 : worthwhileGain);
    }
    return question;
}

Question accuracyQuestion(const std::string& metric, const Estimate& accuracy) {
    Question question{"inferred wrongly", "the probe's " + metric, accuracy};
    if (accuracy.interval && !accuracy.interval->contains(rightEnough)) {
        question.answer = accuracy.value < rightEnough ? Answer::Yes : Answer::No;
    } else {
        question.advice = whatWouldDecide(accuracy, rightEnough);
    }
    return question;
}

bool isBelowItsBaseline(const ResultRows& rows) {
    return !rows.empty() && rows[0]->metric.baseline && meanOf(rows).value < *rows[0]->metric.baseline;
}

bool failsToBeatBaseline(const ResultRows& rows) {
    const std::optional<double> baseline = rows[0]->metric.baseline;
    const Estimate mean = meanOf(rows);
    return baseline && (mean.interval ? mean.interval->low : mean.value) <= *baseline;
}

/// About the probe and the upper bound, which the first two answers rest on.
std::vector<std::string> doubtsAboutStates(const std::vector<ResultRow>& rows, const std::string& metric,
                                           const Estimate& overRandom) {
    std::vector<std::string> doubts;
    if (metric != stateMeasures.front()) {
        doubts.push_back(concat("The states were scored by ", metric,
                                ", which unchanged entities inflate. Run the study from its spec or data again, which "
                                "adds nontrivial_accuracy if the data has such cases."));
    }
    if (std::ranges::any_of(stateMeasures,
                            [&](const char* any) { return isBelowItsBaseline(rowsOf(rows, "probe", "", any)); })) {
        doubts.emplace_back("The probe is below its trivial baseline, so it shows a failure of the probe, and not what "
                            "the model knows. Train it for longer, or on more annotations.");
    }
    if (overRandom.value < farBelow && (!overRandom.interval || overRandom.interval->high < 0)) {
        doubts.emplace_back(
            "The probe is far below its random-encoder control, so the text-only run's encoder has "
            "collapsed. Lower its learning rate, or denoise for longer, before trusting these answers.");
    }
    if (failsToBeatBaseline(rowsOf(rows, "upper-bound", "", metric))) {
        doubts.emplace_back("The upper bound does not clearly beat the trivial baseline, so these answers say little "
                            "about the data. Train for longer, on more annotations, or from a pretrained model.");
    }
    return doubts;
}

/// About the models of the next sentence, which the third answer rests on.
std::vector<std::string> doubtsAboutText(const std::vector<ResultRow>& rows, const std::string& metric, Answer answer) {
    std::vector<std::string> doubts;
    const ResultRows fromState = rowsOf(rows, "state-to-text", "", metric);
    if (failsToBeatBaseline(rowsOf(rows, "text", "", metric)) && failsToBeatBaseline(fromState)) {
        doubts.emplace_back(
            "Neither model of the next sentence clearly beats the trivial baseline, so they cannot show "
            "whether states are useful. Use more text, or a pretrained model.");
    }
    const auto overNames =
        pairedDifference(fromState, rowsOf(rows, "state-to-text", nameOf(Control::EntityNames), metric));
    if (answer == Answer::Yes && !overNames) {
        doubts.emplace_back("The entity-names control has no result, so the gain may come from the names alone.");
    } else if (answer == Answer::Yes && !(overNames->interval && overNames->interval->low > 0)) {
        doubts.push_back(concat("Reading the state gains ", describeDifference(*overNames, metric),
                                " over reading the entities' names, so the gain may come from the names alone."));
    }
    return doubts;
}

/// Any doubt takes away the answers to the questions that it bears on.
void addDoubts(Diagnosis& diagnosis, const std::vector<std::string>& doubts, std::span<Question> questions) {
    if (doubts.empty()) {
        return;
    }
    std::ranges::copy(doubts, std::back_inserter(diagnosis.doubts));
    for (Question& question : questions) {
        question.answer = Answer::Inconclusive;
        question.advice.clear();
    }
}

/// Annotating is worth it only if all three answers are yes.
Answer overallAnswer(const Diagnosis& diagnosis) {
    const auto has = [&](Answer answer) {
        return std::ranges::count(diagnosis.questions, answer, &Question::answer) > 0;
    };
    if (!diagnosis.doubts.empty()) {
        return Answer::Inconclusive;
    }
    if (has(Answer::No)) {
        return Answer::No;
    }
    return has(Answer::Inconclusive) ? Answer::Inconclusive : Answer::Yes;
}

} // namespace

std::string_view nameOf(Answer answer) {
    return answer == Answer::Yes ? "yes" : answer == Answer::No ? "no" : "inconclusive";
}

std::optional<Diagnosis> diagnose(const std::vector<ResultRow>& rows) {
    const std::string ofStates = firstMeasured(rows, "probe", stateMeasures);
    const std::string ofText = firstMeasured(rows, "text", textMeasures);
    const ResultRows probes = rowsOf(rows, "probe", "", ofStates);
    const auto overRandom = pairedDifference(probes, rowsOf(rows, "probe", nameOf(Control::RandomEncoder), ofStates));
    const auto gap = pairedDifference(rowsOf(rows, "upper-bound", "", ofStates), probes);
    const auto use = pairedDifference(rowsOf(rows, "state-to-text", "", ofText), rowsOf(rows, "text", "", ofText));
    if (!overRandom || !gap || !use) {
        return std::nullopt;
    }
    Diagnosis diagnosis{
        {accuracyQuestion(ofStates, meanOf(probes)),
         gainQuestion("fixable", "the upper bound's gain over the probe", *gap),
         gainQuestion("useful", "the gain in " + ofText + " from reading the state instead of the text", *use)}};
    const std::span<Question> questions(diagnosis.questions);
    addDoubts(diagnosis, doubtsAboutStates(rows, ofStates, *overRandom), questions.first(2));
    addDoubts(diagnosis, doubtsAboutText(rows, ofText, questions.back().answer), questions.last(1));
    diagnosis.isWorthAnnotating = overallAnswer(diagnosis);
    return diagnosis;
}

std::vector<std::string> seriesThatDiagnosisLacks(const StudyPlan& plan) {
    std::vector<std::string> lacking;
    const auto need = [&](const std::string& method, const std::string& control, std::span<const char* const> metrics) {
        if (std::ranges::none_of(plan.cells, [&](const Cell& cell) {
                return cell.method == method && cell.control == control &&
                       std::ranges::find_first_of(cell.metrics, metrics) != cell.metrics.end();
            })) {
            lacking.push_back(concat(method, control.empty() ? "" : " (" + control + ")", " with ", metrics.front()));
        }
    };
    need("probe", "", stateMeasures);
    need("probe", nameOf(Control::RandomEncoder), stateMeasures);
    need("upper-bound", "", stateMeasures);
    need("text", "", textMeasures);
    need("state-to-text", "", textMeasures);
    return lacking;
}

std::vector<std::string> describe(const Diagnosis& diagnosis) {
    std::vector<std::string> lines;
    std::vector<std::string> caveats;
    for (const auto& [name, measure, estimate, answer, advice] : diagnosis.questions) {
        lines.push_back(concat("Are states ", name, "? ", nameOf(answer), ": ", measure, " is ",
                               formatPercent(estimate.value), " (",
                               estimate.interval ? formatInterval({}, estimate.interval) : "no interval", ").",
                               advice.empty() ? "" : " ", advice));
        if (std::string caveat = caveatOf(estimate); !caveat.empty() && std::ranges::count(caveats, caveat) == 0) {
            caveats.push_back(std::move(caveat));
        }
    }
    lines.insert(lines.end(), caveats.begin(), caveats.end());
    lines.insert(lines.end(), diagnosis.doubts.begin(), diagnosis.doubts.end());
    lines.push_back(concat("Is annotating more worth it? ", nameOf(diagnosis.isWorthAnnotating), "."));
    return lines;
}

} // namespace statelens
