#include "worlds/textworld/text_world.h"

#include "support/error.h"
#include "worlds/textworld/beliefs.h"
#include "worlds/textworld/renaming.h"
#include "worlds/textworld/situation.h"
#include "worlds/textworld/verdicts.h"

#include <algorithm>

namespace statelens {

using namespace textworld;

TextWorld::TextWorld(Edition edition) : GenericWorld(textworld::domainName, edition) {}

std::string TextWorld::phraseOf(const Fact& fact) const {
    const std::string phrase = textworld::phraseOf(fact);
    return phrase.empty() ? GenericWorld::phraseOf(fact) : phrase;
}

std::optional<Fact> TextWorld::parsePhrase(std::string_view phrase) const {
    const auto fact = textworld::parsePhrase(phrase);
    return fact ? fact : GenericWorld::parsePhrase(phrase);
}

std::vector<std::string> TextWorld::statePhrases(const State& state) const {
    // A large game's full state can exceed a model's length, and then it is the map that is cut.
    State facts = canonical(state);
    std::ranges::stable_sort(facts, {},
                             [](const Fact& fact) { return fact.entity == player ? 0 : 1 + isAboutMap(fact); });
    std::vector<std::string> phrases;
    std::ranges::transform(facts, std::back_inserter(phrases), [&](const Fact& fact) { return safePhraseOf(fact); });
    return phrases;
}

std::vector<std::string> TextWorld::mainLayers() const {
    return {currentLayer, beliefLayer, fullLayer, goldLayer};
}

bool TextWorld::isImplied(const std::string& entity) const {
    return entity == player;
}

SentenceKind TextWorld::kindAfter(const Transcript& transcript, std::size_t step) const {
    return isCommand(transcript.steps.at(step).text) ? SentenceKind::Response : SentenceKind::Command;
}

bool TextWorld::canJudge(const Transcript& transcript, std::size_t step) const {
    if (kindAfter(transcript, step) == SentenceKind::Response) {
        return step + 1 < transcript.steps.size();
    }
    return Situation::isKnown(transcript, step) || !transcript.steps[step].valid.empty();
}

std::string TextWorld::simulatedLayer() const {
    return fullLayer;
}

Judgement TextWorld::judge(const Transcript& transcript, std::size_t step, std::string_view sentence,
                           Strictness strictness) const {
    if (!canJudge(transcript, step)) {
        throw Error(concat("step ", step, " of \"", transcript.id,
                           "\" has no full state, list of valid commands or recorded response to judge by"));
    }
    return kindAfter(transcript, step) == SentenceKind::Response ? judgeResponse(transcript, step, sentence, strictness)
                                                                 : judgeCommand(transcript, step, sentence, strictness);
}

std::vector<std::string> TextWorld::validSentences(const Transcript& transcript, std::size_t step) const {
    if (kindAfter(transcript, step) == SentenceKind::Response || !Situation::isKnown(transcript, step)) {
        return transcript.steps[step].valid;
    }
    const Situation situation(transcript, step);
    const textworld::Scene& scene = situation.scene();
    std::vector<const Thing*> near = scene.objects();
    std::erase_if(near, [&](const Thing* thing) { return !scene.isAccessible(*thing); });
    std::vector<std::string> sentences;
    for (const Command& command : commandsAbout(scene, near)) {
        if (!obstacleTo(scene, command)) {
            sentences.push_back("> " + textOf(command));
        }
    }
    std::ranges::sort(sentences);
    return sentences;
}

std::vector<FaultKind> TextWorld::faultKinds() const {
    return {{"wrong response", {"the game responds", "yet to respond"}},
            {"not carried", {"does not carry", "carries no key"}},
            {"out of reach", {"and the player is in", "which is not open", "not in or on"}},
            {"no such exit", {"has no exit"}},
            {"done already", {" already"}},
            {"open, closed or locked", {" open", " locked", "does not fit"}},
            {"unsuitable thing", {"is fixed", "is not a", "is not edible", "cannot have"}},
            {"not listed", {"does not list"}}};
}

void TextWorld::replay(Transcript& transcript, std::size_t first) const {
    for (std::size_t step = std::max<std::size_t>(first, 1); step < transcript.steps.size(); ++step) {
        const Step& before = transcript.steps[step - 1];
        if (before.state(fullLayer) == nullptr) {
            break;
        }
        // The rules say what a command does, whatever its response claims. A refused one changes nothing.
        const bool isResponse = step > 1 && isCommand(before.text) && Situation::isKnown(transcript, step - 2);
        transcript.steps[step].states[fullLayer] =
            isResponse ? SharedState(stateAfterLine(transcript, step - 2, before.text)) : before.states.at(fullLayer);
    }
    deriveLayers(transcript);
}

Transcript TextWorld::vary(const Transcript& transcript, Random& random) const {
    return textworld::renamed(transcript, random);
}

std::vector<std::string> TextWorld::invalidSentences(const Transcript& transcript, std::size_t step) const {
    std::vector<std::string> sentences = transcript.steps.at(step).invalid;
    if (!sentences.empty() || kindAfter(transcript, step) == SentenceKind::Response ||
        !Situation::isKnown(transcript, step)) {
        return sentences;
    }
    // They are about things that the text has named, or a model could reject them without knowing the state.
    const Situation situation(transcript, step);
    for (const Command& command : commandsAbout(situation.scene(), situation.knownThings())) {
        const Situation::Attempt attempt{command, obstacleTo(situation.scene(), command)};
        if (attempt.obstacle && !situation.excuses(attempt)) {
            sentences.push_back("> " + textOf(command));
        }
    }
    return sentences;
}

} // namespace statelens
