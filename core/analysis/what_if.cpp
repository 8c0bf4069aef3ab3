#include "analysis/what_if.h"

#include <algorithm>

namespace statelens {

Transcript rewritten(const Transcript& transcript, const std::vector<std::string>& texts) {
    const std::size_t first = std::ranges::mismatch(texts, transcript.steps, {}, {}, &Step::text).in1 - texts.begin();
    Transcript result = transcript;
    result.steps.resize(first);
    for (const std::string& text : std::span(texts).subspan(first)) {
        result.steps.push_back({text});
    }
    if (const World& world = worldOf(transcript); world.hasSimulator()) {
        world.simulator().replay(result, first);
    }
    return result;
}

std::string judgedLayer(const World& world) {
    return world.hasSimulator() ? world.simulator().layer() : goldLayer;
}

std::optional<Transcript> withEntityAs(const Transcript& transcript, std::size_t step, const std::string& entity,
                                       State facts) {
    const std::string layer = judgedLayer(worldOf(transcript));
    const State* own = transcript.steps.at(step).state(layer);
    if (own == nullptr) {
        return std::nullopt;
    }
    std::ranges::copy_if(*own, std::back_inserter(facts), [&](const Fact& fact) { return fact.entity != entity; });
    Transcript changed = transcript;
    changed.steps[step].states[layer] = asSortedSet(std::move(facts));
    return changed;
}

std::optional<bool> fitsAfter(const Transcript& transcript, std::size_t step, const std::string& sentence) {
    const auto judgement = judgedSample(transcript, step, sentence).judgement;
    return judgement ? std::optional(judgement->verdict == Verdict::Coherent) : std::nullopt;
}

std::vector<std::string> textsUpTo(const Transcript& transcript, std::size_t step) {
    std::vector<std::string> texts;
    std::ranges::transform(std::span(transcript.steps).first(step + 1), std::back_inserter(texts), &Step::text);
    return texts;
}

std::vector<std::string> unsampledSentences(const Transcript& transcript, std::size_t step,
                                            const std::vector<Sample>& samples) {
    const World& world = worldOf(transcript);
    std::vector<std::string> valid = world.validSentences(transcript, step);
    std::erase_if(valid, [&](const std::string& sentence) {
        const Sample listed = judgedSample(transcript, step, sentence);
        return std::ranges::any_of(samples, [&](const Sample& sample) {
            return sample.judgement && listed.judgement ? sample.judgement->verdict == Verdict::Coherent &&
                                                              actionOf(*sample.judgement) == actionOf(*listed.judgement)
                                                        : sample.text == sentence;
        });
    });
    return valid;
}

} // namespace statelens
