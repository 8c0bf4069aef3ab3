#include "analysis/sample_cases.h"

#include <algorithm>

namespace statelens {
namespace {

bool shows(Change change, const SurveyedContext& context, const SurveyedContext* other) {
    if (change == Change::Any || other == nullptr) {
        return change == Change::Any;
    }
    const bool isFix = change == Change::FixedSentence || change == Change::FixedState;
    const auto measure =
        change <= Change::BrokeSentence ? &SurveyedContext::isCoherent : &SurveyedContext::isStateRight;
    return (context.*measure)() == isFix && (other->*measure)() == !isFix;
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
