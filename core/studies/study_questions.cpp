#include "studies/study_questions.h"

#include "studies/comparisons.h"

#include "support/lists.h"
#include <algorithm>

namespace statelens {
namespace {

std::string amountIn(const MetricKind& kind, double value) {
    return (value > 0 ? "+" : "") + formatFixed(kind.isLoss ? value : 100 * value, kind.isLoss ? 3 : 1);
}

void putDifference(StudyQuestion& question, const MetricKind& kind, const Estimate& difference) {
    const std::string unit = kind.isLoss ? "" : " points";
    question.size = amountIn(kind, difference.value) + unit;
    if (difference.interval) {
        question.interval =
            concat(amountIn(kind, difference.interval->low), " to ", amountIn(kind, difference.interval->high), unit);
    }
}

std::vector<StudyQuestion> questionsOf(const Diagnosis& diagnosis) {
    std::vector<StudyQuestion> questions;
    for (const Question& asked : diagnosis.questions) {
        StudyQuestion question{concat("Are states ", asked.name, "?"), asked.answer};
        question.basis = asked.measure;
        for (const MetricKind& kind : metricKinds()) {
            question.basis = replaced(question.basis, kind.name, asciiLower(kind.title));
        }
        // The first question is about an accuracy, and the others are about gains.
        if (questions.empty()) {
            question.size = formatPercent(asked.estimate.value);
            question.interval = asked.estimate.interval ? formatInterval({}, asked.estimate.interval) : "";
        } else {
            putDifference(question, {}, asked.estimate);
        }
        const bool isDoubted = asked.answer == Answer::Inconclusive && asked.advice.empty();
        question.advice =
            trim(concat(isDoubted ? join(diagnosis.doubts, " ") : asked.advice, " ", caveatOf(asked.estimate)));
        questions.push_back(std::move(question));
    }
    return questions;
}

/// The series of one figure at one x.
class SeriesAtPoint {
public:
    SeriesAtPoint(const StudyPlan& plan, std::vector<const ResultPoint*> points)
        : plan_(plan), points_(std::move(points)) {}

    /// The series that the figure is about, and the one that it is held against. The second is null if it is alone.
    std::pair<const ResultPoint*, const ResultPoint*> mainPair(const FigureSpec& figure) const {
        if (points_.size() == 1) {
            return {points_[0], nullptr};
        }
        if (figure.shadeGap) {
            return {points_[0], points_[1]};
        }
        for (const ResultPoint* point : points_) {
            const Method& method = methodNamed(cellOf(*point).method);
            if (method.trains() && method.stateTerm() != nullptr && method.teachesText() &&
                cellOf(*point).control.empty() && !cellOf(*point).isDecoded()) {
                return {point, referenceFor(*point)};
            }
        }
        return {points_[1], points_[0]};
    }

    const Cell& cellOf(const ResultPoint& point) const {
        return *std::ranges::find(plan_.cells, point.label, &Cell::series);
    }

private:
    /// Text alone for as many steps is the fairest reference, then text alone, and then whatever else comes first.
    const ResultPoint* referenceFor(const ResultPoint& subject) const {
        const auto merit = [&](const ResultPoint* other) {
            if (other == &subject) {
                return -1;
            }
            const bool isText = cellOf(*other).method == "text";
            const bool isEqualSteps = controlNamed(cellOf(*other).control) == Control::EqualSteps;
            return (isText ? 1 : 0) + (isEqualSteps ? 1 : 0);
        };
        return *std::ranges::max_element(points_, {}, merit);
    }

    const StudyPlan& plan_;
    std::vector<const ResultPoint*> points_;
};

/// The difference from the other series, or else from the trivial baseline.
std::optional<Estimate> gainOf(const ResultPoint& subject, const ResultPoint* reference) {
    if (reference != nullptr) {
        return pairedDifference(subject.rows, reference->rows);
    }
    if (subject.rows.empty() || !subject.rows.front()->metric.baseline) {
        return std::nullopt;
    }
    const double baseline = subject.rows.front()->metric.baseline.value_or(0);
    Estimate gain = meanOf(subject.rows);
    gain.value -= baseline;
    if (gain.interval) {
        gain.interval = {gain.interval->low - baseline, gain.interval->high - baseline};
    }
    return gain;
}

std::string placeInWords(const StudyPlan& plan, double x) {
    const auto field = std::ranges::find(settingFields(), plan.x, &SettingField::name);
    return field == settingFields().end() ? "" : concat(" (", asciiLower(field->label), ": ", x, ")");
}

/// A wrong figure must not look like a plain answer, so the warnings of both series stand with it.
std::string limitsOf(const Estimate& gain, const ResultPoint& subject, const ResultPoint* reference) {
    Warnings warnings = sharedWarnings(subject.rows);
    if (reference != nullptr) {
        mergeWarnings(warnings, sharedWarnings(reference->rows));
        addWarning(warnings, unpairedContexts(subject.rows, reference->rows));
    }
    std::vector<std::string> limits{adviceOn(gain)};
    if (subject.rows.size() < subject.stages.size()) {
        limits.push_back(concat("Only ", subject.rows.size(), " of ", subject.stages.size(), " seeds are done."));
    }
    const std::optional<double> baseline = subject.rows.front()->metric.baseline;
    if (reference != nullptr && baseline && meanOf(subject.rows).value < *baseline) {
        limits.push_back(concat(subject.series, " is below the trivial baseline."));
    }
    if (!warnings.empty()) {
        limits.push_back(concat("Warnings: ", labelsOf(warnings), "."));
    }
    return std::string(trim(join(limits, " ")));
}

std::optional<StudyQuestion> questionAt(const StudyPlan& plan, const FigureSpec& figure, const SeriesAtPoint& series) {
    const auto [subject, reference] = series.mainPair(figure);
    const std::optional<Estimate> gain = gainOf(*subject, reference);
    if (!gain) {
        return std::nullopt;
    }
    const MetricKind kind = kindOfMetric(figure.metric);
    const std::string other = reference != nullptr ? "“" + reference->series + "”" : "the trivial baseline";
    StudyQuestion question{concat("Does “", subject->series, "” beat ", other, "?")};
    if (reference != nullptr && series.cellOf(*subject).method == "upper-bound" &&
        methodNamed(series.cellOf(*reference).method).freezesEncoder) {
        question.question = "Does the probe stay below its upper bound?";
    }
    if (gain->interval && !gain->interval->contains(0)) {
        question.answer = (gain->value > 0) != kind.isLoss ? Answer::Yes : Answer::No;
    }
    putDifference(question, kind, *gain);
    question.basis = concat("the difference in ", kind.title, placeInWords(plan, subject->x));
    question.advice = limitsOf(*gain, *subject, reference);
    return question;
}

std::optional<StudyQuestion> questionOf(const StudyPlan& plan, const FigureSpec& figure,
                                        const std::vector<ResultPoint>& points) {
    const auto placeOf = [&](const ResultPoint* point) {
        return std::ranges::find(figure.series, point->label) - figure.series.begin();
    };
    std::map<double, std::vector<const ResultPoint*>, std::greater<>> byX;
    for (const ResultPoint& point : points) {
        if (point.metric == figure.metric && (figure.series.empty() || placeOf(&point) < std::ssize(figure.series))) {
            byX[point.x].push_back(&point);
        }
    }
    for (auto& [x, atX] : byX) {
        std::ranges::stable_sort(atX, {}, placeOf);
        if (std::optional<StudyQuestion> question = questionAt(plan, figure, SeriesAtPoint(plan, atX))) {
            return question;
        }
    }
    return std::nullopt;
}

} // namespace

std::vector<StudyQuestion> questionsOf(const StudyPlan& plan, const std::vector<ResultRow>& rows) {
    if (const auto diagnosis = plan.diagnose ? diagnose(rows) : std::nullopt) {
        return questionsOf(*diagnosis);
    }
    const std::vector<ResultPoint> points = pointsOf(plan, rows);
    std::vector<StudyQuestion> questions;
    for (const FigureSpec& figure : plan.figures) {
        if (const std::optional<StudyQuestion> question = questionOf(plan, figure, points)) {
            appendOnce(questions, *question);
        }
    }
    return questions;
}

std::string describe(const StudyQuestion& question) {
    const std::string interval = question.interval.empty() ? "no interval" : "95% interval: " + question.interval;
    return std::string(trim(concat(question.question, " ", nameOf(question.answer), ": ", question.basis, " is ",
                                   question.size, " (", interval, "). ", question.advice)));
}

Json toJson(const std::vector<StudyQuestion>& questions) {
    Json list = Json::array();
    for (const StudyQuestion& one : questions) {
        list.push_back({{"question", one.question},
                        {"answer", nameOf(one.answer)},
                        {"size", one.size},
                        {"interval", one.interval},
                        {"basis", one.basis},
                        {"advice", one.advice}});
    }
    return list;
}

} // namespace statelens
