#include "analysis/layer_states.h"

#include "corpus/splits.h"

namespace statelens {

StepIndex::StepIndex(const Corpus& corpus) : corpus_(corpus) {
    for (const Transcript& transcript : corpus.transcripts) {
        places_.emplace(transcript.id, &transcript - corpus.transcripts.data());
    }
}

std::optional<Example> StepIndex::find(const std::string& transcript, std::size_t step) const {
    const auto found = places_.find(transcript);
    if (found == places_.end() || step >= corpus_.transcripts[found->second].steps.size()) {
        return std::nullopt;
    }
    return Example{found->second, step};
}

LayerStates statesOfLayer(const Corpus& corpus, const Corpus& other, const std::string& layer) {
    const StepIndex byId(other);
    std::unordered_map<std::uint64_t, const Transcript*> byText;
    for (const Transcript& transcript : other.transcripts) {
        byText.emplace(textHash(transcript), &transcript);
    }
    LayerStates layerStates;
    for (std::size_t index = 0; index < corpus.transcripts.size(); ++index) {
        const Transcript& own = corpus.transcripts[index];
        const auto namesake = byId.find(own.id, 0);
        const Transcript* twin = namesake ? &other.transcripts[namesake->transcript] : nullptr;
        // Ids that a reader numbered, such as "notes-1", can repeat in an unrelated file, so equal text comes first.
        if (const auto same = byText.find(textHash(own));
            same != byText.end() && (twin == nullptr || textHash(*twin) != same->first)) {
            twin = same->second;
        }
        for (std::size_t step = 0; twin != nullptr && twin->steps.size() == own.steps.size() && step < own.steps.size();
             ++step) {
            if (const auto state = twin->steps[step].states.find(layer); state != twin->steps[step].states.end()) {
                layerStates.emplace_hint(layerStates.end(), Example{index, step}, state->second);
            }
        }
    }
    return layerStates;
}

LayerStates statesOfRound(const Corpus& corpus, const ImputationRound& round) {
    const StepIndex index(corpus);
    const World& world = worldOf(corpus);
    LayerStates layerStates;
    for (const ImputedState& state : round.states) {
        if (const auto example = index.find(state.transcript, state.step)) {
            layerStates[*example] = world.parseState(state.candidates.at(state.chosen).text).facts;
        }
    }
    return layerStates;
}

Corpus withLayer(Corpus corpus, const std::string& layer, const LayerStates& layerStates) {
    for (Transcript& transcript : corpus.transcripts) {
        for (Step& step : transcript.steps) {
            step.states.erase(layer);
        }
    }
    for (const auto& [example, state] : layerStates) {
        corpus.transcripts.at(example.transcript).steps.at(example.step).states[layer] = state;
    }
    return corpus;
}

} // namespace statelens
