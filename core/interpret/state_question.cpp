#include "interpret/state_question.h"

#include "training/sources.h"
#include "training/trivial_states.h"

namespace statelens {
namespace {

using Phrases = std::vector<std::string>;

/// How many of the other entities' phrases come before the entity's first, in the world's fixed order.
std::size_t phrasesBefore(const World& world, const State& others, std::span<const State> states) {
    const Phrases ofOthers = world.statePhrases(others);
    std::size_t count = ofOthers.size();
    for (const State& state : states) {
        State whole = others;
        whole.insert(whole.end(), state.begin(), state.end());
        const Phrases all = world.statePhrases(whole);
        count = std::min<std::size_t>(count, std::ranges::mismatch(ofOthers, all).in1 - ofOthers.begin());
    }
    return count;
}

TokenIds tokensOf(const PhraseTokens& tokens, const Phrases& phrases, bool endsState) {
    TokenIds written = tokens.opening;
    for (std::size_t index = 0; index < phrases.size(); ++index) {
        const PiecePlace place{index == 0, endsState && index + 1 == phrases.size()};
        written = joined(std::move(written), tokens.piece(phrases[index], place));
    }
    return phrases.empty() ? joined(std::move(written), {tokens.piece("", {true, true}).back()}) : written;
}

} // namespace

StateQuestion questionAbout(const OpenedModel& model, const World& world, const State& others,
                            std::span<const State> states) {
    const Phrases ofOthers = world.statePhrases(others);
    const std::size_t before = model.takesAnyOrder ? 0 : phrasesBefore(world, others, states);
    std::vector<Phrases> ofStates;
    for (const State& state : states) {
        ofStates.push_back(world.statePhrases(state));
    }
    // A state would always beat one that adds a fact to it, unless it also has to go on to the next entity.
    const auto [fewest, most] = std::ranges::minmax(ofStates, {}, &Phrases::size);
    const bool goesOn = fewest.size() != most.size() && before < ofOthers.size();

    StateQuestion asked;
    for (const Phrases& own : ofStates) {
        Phrases phrases(ofOthers.begin(), ofOthers.begin() + static_cast<std::ptrdiff_t>(before));
        phrases.insert(phrases.end(), own.begin(), own.end());
        if (goesOn) {
            phrases.push_back(ofOthers[before]);
        }
        asked.answers.push_back(tokensOf(model.phrases, phrases, before + (goesOn ? 1 : 0) == ofOthers.size()));
    }
    const auto [lowest, highest] = std::ranges::minmax(asked.answers);
    asked.question.assign(lowest.begin(), std::min(std::ranges::mismatch(lowest, highest).in1, lowest.end() - 1));
    for (TokenIds& answer : asked.answers) {
        answer.erase(answer.begin(), answer.begin() + std::ssize(asked.question));
    }
    return asked;
}

TokenIds namingQuestion(const OpenedModel& model, const World& world, const State& opening, const std::string& entity) {
    // Longer questions would cost more to read than the text does.
    const std::size_t mostTokens = std::min<std::size_t>(128, model.language.codec.targetLength() / 2);
    const State others = withoutFactsAbout(opening, entity);
    const State own = factsAbout(opening, entity);
    Phrases phrases = world.statePhrases(others);
    phrases.resize(model.takesAnyOrder || own.empty() ? 0 : phrasesBefore(world, others, {&own, 1}));
    phrases.push_back(world.nameInText(entity));
    TokenIds question = tokensOf(model.phrases, phrases, true);
    if (question.size() > mostTokens) {
        question = tokensOf(model.phrases, {phrases.back()}, true);
    }
    question.pop_back(); // It is the token that would close the state.
    return question;
}

std::string wordsFor(const World& world, const State& entityFacts) {
    const std::string words = stateText(world, entityFacts);
    return words.empty() ? "(no facts)" : words;
}

State withoutFactsAbout(State state, const std::string& entity) {
    std::erase_if(state, [&](const Fact& fact) { return fact.entity == entity; });
    return state;
}

std::vector<State> usualStatesOf(const Corpus& corpus, const World& world, const std::string& entity,
                                 const std::string& layer, std::size_t most, const Task& task) {
    std::map<State, std::size_t> counts;
    for (const Transcript& transcript : corpus.transcripts) {
        throwIfStopped(task.stop);
        for (const Step& step : transcript.steps) {
            if (const State* state = step.state(layer)) {
                ++counts[world.canonical(factsAbout(*state, entity))];
            }
        }
    }
    counts.erase(State());
    return commonest(counts, most);
}

} // namespace statelens
