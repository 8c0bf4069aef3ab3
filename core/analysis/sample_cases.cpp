#include "analysis/sample_cases.h"

#include <algorithm>

namespace statelens {
namespace {

MetricRow judgedSamplesOf(const SurveyedContext& context) {
    MetricRow row{.step = context.example.step, .count = 0};
    for (const SurveyedSample& sample : context.samples) {
        row.count += sample.verdict ? 1 : 0;
        row.amount += sample.verdict == Verdict::Coherent ? 1 : 0;
    }
    return row;
}

/// Nothing where the samples are mixed, or not judged.
std::optional<bool> isClearlyCoherent(const SurveyedContext& context) {
    const MetricRow judged = judgedSamplesOf(context);
    const double rarer = std::min(judged.amount, judged.count - judged.amount);
    if (judged.count == 0 || 5 * rarer > judged.count) {
        return std::nullopt;
    }
    return 2 * judged.amount > judged.count;
}

bool shows(Change change, const SurveyedContext& context, const SurveyedContext* other) {
    if (change == Change::Any || other == nullptr) {
        return change == Change::Any;
    }
    const bool isFix = change == Change::FixedSentence || change == Change::FixedState;
    if (change == Change::FixedSentence || change == Change::BrokeSentence) {
        return isClearlyCoherent(context) == isFix && isClearlyCoherent(*other) == !isFix;
    }
    return context.isStateRight() == isFix && other->isStateRight() == !isFix;
}

} // namespace

std::vector<std::string> faultNames(const World& world) {
    std::vector<std::string> names = world.hasSimulator() ? world.simulator().faultKinds() : std::vector<std::string>();
    names.insert(names.end(), {"other", "unreadable"});
    return names;
}

std::string faultOf(const SurveyedSample& sample) {
    if (sample.verdict != Verdict::Incoherent) {
        return sample.verdict == Verdict::Unreadable ? "unreadable" : "";
    }
    return sample.fault.empty() ? "other" : sample.fault;
}

std::map<bool, Metric> coherenceByState(const Survey& survey, const Corpus& corpus) {
    std::map<bool, std::vector<MetricRow>> rows;
    for (const SurveyedContext& context : survey.contexts) {
        MetricRow row = judgedSamplesOf(context);
        if (const std::optional<bool> isRight = context.isStateRight(); isRight && row.count > 0) {
            row.transcript = corpus.transcripts.at(context.example.transcript).id;
            rows[*isRight].push_back(std::move(row));
        }
    }
    std::map<bool, Metric> metrics;
    for (auto& [isRight, some] : rows) {
        metrics[isRight] = summarise(metric_name::coherence, std::move(some));
    }
    return metrics;
}

SampleCases findCases(const World& world, const Survey& survey, const Survey* other, const CaseFilter& filter) {
    const std::string name = world.nameInText(filter.entity);
    SampleCases found;
    for (const SurveyedContext& context : survey.contexts) {
        SampleCase one{&context, other != nullptr ? other->find(context.example) : nullptr};
        if (!shows(filter.change, context, one.other)) {
            continue;
        }
        const bool concernsEntity =
            filter.entity.empty() || std::ranges::any_of(context.entities, [&](const auto& outcome) {
                return outcome.entity == filter.entity && !outcome.isRight;
            });
        for (std::size_t index = 0; index < context.samples.size(); ++index) {
            const SurveyedSample& sample = context.samples[index];
            const bool blamesEntity =
                sample.verdict == Verdict::Incoherent && findWords(sample.reason, name) != std::string::npos;
            if (!(concernsEntity || blamesEntity) || (!filter.fault.empty() && faultOf(sample) != filter.fault)) {
                continue;
            }
            std::optional<Quadrant> quadrant;
            if (const auto isRight = context.isStateRight(); isRight && sample.verdict) {
                quadrant = {*isRight, sample.verdict == Verdict::Coherent};
                ++found.quadrants[*quadrant];
            }
            if (!filter.quadrant || filter.quadrant == quadrant) {
                one.samples.push_back(index);
            }
        }
        if (!one.samples.empty() ||
            (context.samples.empty() && concernsEntity && filter.fault.empty() && !filter.quadrant)) {
            found.cases.push_back(std::move(one));
        }
    }
    return found;
}

} // namespace statelens
