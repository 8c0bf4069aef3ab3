#include "worlds/textworld/renaming.h"

#include "support/strings.h"

#include <algorithm>
#include <cctype>
#include <unordered_map>

namespace statelens::textworld {
namespace {

bool isInWord(std::string_view text, std::size_t place) {
    return place < text.size() && std::isalnum(static_cast<unsigned char>(text[place])) != 0;
}

std::string capitalised(std::string name) {
    for (std::size_t place = 0; place < name.size(); ++place) {
        if (place == 0 || !isInWord(name, place - 1)) {
            name[place] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[place])));
        }
    }
    return name;
}

class Renaming {
public:
    Renaming(const State& background, Random& random) {
        // Names that take "an" trade among themselves, so that the articles stay right.
        std::map<std::pair<std::string, bool>, std::vector<std::string>> kinds;
        for (const Fact& fact : background) {
            if (fact.attribute == "type" && !fact.entity.empty()) {
                kinds[{fact.value, contains("aeiou", asciiLower(fact.entity).substr(0, 1))}].push_back(fact.entity);
            }
        }
        for (const auto& [kind, names] : kinds) {
            std::vector<std::string> others = names;
            random.shuffle(others);
            for (std::size_t index = 0; index < names.size(); ++index) {
                trades_.emplace_back(names[index], others[index]);
                // As in a room's heading.
                trades_.emplace_back(capitalised(names[index]), capitalised(others[index]));
            }
        }
        // "bed stand" must be found before "bed".
        std::ranges::stable_sort(trades_, std::greater(), [](const Trade& trade) { return trade.first.size(); });
    }

    const std::string& of(const std::string& text) {
        const auto [known, isNew] = texts_.try_emplace(text);
        for (std::size_t place = 0; isNew && place < text.size();) {
            const Trade* trade = place > 0 && isInWord(text, place - 1) ? nullptr : tradeAt(text, place);
            known->second += trade != nullptr ? trade->second : text.substr(place, 1);
            place += trade != nullptr ? trade->first.size() : 1;
        }
        return known->second;
    }

    State of(State facts) {
        for (Fact& fact : facts) {
            fact.entity = of(fact.entity);
            fact.value = fact.attribute == "is" || fact.attribute == "type" ? fact.value : of(fact.value);
        }
        return asSortedSet(std::move(facts));
    }

private:
    using Trade = std::pair<std::string, std::string>;

    const Trade* tradeAt(std::string_view text, std::size_t place) const {
        const auto found = std::ranges::find_if(trades_, [&](const Trade& trade) {
            return text.substr(place).starts_with(trade.first) && !isInWord(text, place + trade.first.size());
        });
        return found != trades_.end() ? &*found : nullptr;
    }

    std::vector<Trade> trades_;
    std::unordered_map<std::string, std::string> texts_;
};

} // namespace

Transcript renamed(Transcript transcript, Random& random) {
    Renaming renaming(transcript.background, random);
    transcript.background = renaming.of(transcript.background);
    std::map<std::string, std::pair<SharedState, SharedState>> lastOfLayer;
    for (Step& step : transcript.steps) {
        step.text = renaming.of(step.text);
        for (auto* sentences : {&step.valid, &step.invalid}) {
            std::ranges::transform(*sentences, sentences->begin(),
                                   [&](const std::string& sentence) { return renaming.of(sentence); });
        }
        for (auto& [layer, state] : step.states) {
            auto& [before, after] = lastOfLayer[layer];
            if (std::exchange(before, state) != state) {
                after = renaming.of(*state);
            }
            state = after;
        }
    }
    return transcript;
}

} // namespace statelens::textworld
