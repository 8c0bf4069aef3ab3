#include "answers/decodings/beliefs.h"

namespace statelens {
namespace {

Corpus withoutAnnotations(const Corpus& corpus) {
    Corpus texts{.transcripts = corpus.transcripts};
    for (Transcript& transcript : texts.transcripts) {
        for (Step& step : transcript.steps) {
            step = Step{std::move(step.text)};
        }
    }
    return texts;
}

} // namespace

Beliefs predictedBeliefs(const Predictor& predictor, const Corpus& corpus, std::span<const Example> examples,
                         const Task& task) {
    Beliefs beliefs{withoutAnnotations(corpus), {examples.begin(), examples.end()}};
    for (const std::optional<StateAnswer>& answer : predictor.states(beliefs.texts, examples, {}, task)) {
        beliefs.states.push_back(answer && !answer->isUnreadable() ? std::optional(bestState(answer->entities))
                                                                   : std::nullopt);
    }
    return beliefs;
}

Beliefs openingBeliefs(const Corpus& corpus, std::span<const Example> examples, const std::string& layer) {
    Beliefs beliefs{withoutAnnotations(corpus), {examples.begin(), examples.end()}};
    std::map<std::size_t, std::optional<State>> openings;
    for (const Example& example : examples) {
        const auto [opening, isNew] = openings.try_emplace(example.transcript);
        if (isNew) {
            const Transcript& transcript = corpus.transcripts[example.transcript];
            opening->second = openingInText(transcript);
            if (const State* annotated = transcript.steps.front().state(layer);
                !opening->second && annotated != nullptr) {
                opening->second = *annotated;
            }
        }
        beliefs.states.push_back(opening->second);
    }
    return beliefs;
}

std::optional<State> openingInText(const Transcript& transcript) {
    const World& world = worldOf(transcript);
    if (!world.hasSimulator()) {
        return std::nullopt;
    }
    Transcript opening{.steps = {Step{transcript.steps.front().text}}, .background = transcript.background};
    world.adopt(opening);
    const bool isWhole = world.simulator().replay(opening, 0).empty();
    const State* state = opening.steps.front().state(world.simulator().layer());
    return isWhole && state != nullptr ? std::optional(*state) : std::nullopt;
}

} // namespace statelens
