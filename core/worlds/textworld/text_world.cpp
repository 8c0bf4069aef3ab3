#include "worlds/textworld/text_world.h"

#include "worlds/textworld/beliefs.h"
#include "worlds/textworld/game_simulator.h"
#include "worlds/textworld/renaming.h"
#include "worlds/textworld/situation.h"

#include <algorithm>

namespace statelens {

using namespace textworld;

namespace {

class NameTrader final : public Augmenter {
public:
    Transcript vary(const Transcript& transcript, Random& random) const override { return renamed(transcript, random); }
};

} // namespace

TextWorld::TextWorld(Edition edition) : GenericWorld(textworld::domainName, edition) {
    simulator_ = std::make_unique<GameSimulator>();
    augmenter_ = std::make_unique<NameTrader>();
}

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

} // namespace statelens
