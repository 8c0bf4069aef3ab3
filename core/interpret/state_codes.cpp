#include "interpret/state_codes.h"

#include "training/trivial_states.h"

namespace statelens {

std::size_t StateCodes::add(const State& entityFacts) {
    const auto [known, isNew] = numbers_.try_emplace(withoutEntity(entityFacts), numbers_.size());
    if (isNew) {
        std::vector<std::size_t>& dimensions = dimensionsOfState_.emplace_back();
        const auto count = [&](const std::string& attribute, const std::string& word) {
            dimensions.push_back(dimensions_.try_emplace({attribute, word}, dimensions_.size()).first->second);
        };
        for (const Fact& fact : entityFacts) {
            const std::vector<std::string> words = wordsOf(replaced(fact.value, ",", " "));
            for (const std::string& word : words) {
                count(fact.attribute, word);
            }
            // It has a space, so it is no word of any value.
            count(fact.attribute, concat(words.size(), " words"));
        }
    }
    return known->second;
}

Vectors StateCodes::vectors() const {
    const std::size_t width = std::max<std::size_t>(1, dimensions_.size());
    Vectors vectors{width, std::vector<float>(width * dimensionsOfState_.size())};
    for (std::size_t state = 0; state < dimensionsOfState_.size(); ++state) {
        for (const std::size_t dimension : dimensionsOfState_[state]) {
            ++vectors.numbers[state * width + dimension];
        }
    }
    return vectors;
}

} // namespace statelens
