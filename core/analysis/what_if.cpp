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
