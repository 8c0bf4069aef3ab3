#include "worlds/boxes/boxes_generator.h"

#include "support/error.h"
#include "worlds/boxes/operations.h"

#include <algorithm>
#include <cmath>

namespace statelens::boxes {
namespace {

std::size_t drawPoisson(double mean, Random& random) {
    std::size_t count = 0;
    double product = random.uniform();
    while (product > std::exp(-mean)) {
        product *= random.uniform();
        ++count;
    }
    return count;
}

/// Of the nouns that lie in no box.
Things drawNewThings(std::size_t count, const Shelf& shelf, Random& random) {
    Things things;
    while (things.size() < count) {
        const std::string noun(random.pick(nouns()));
        if (std::ranges::none_of(shelf, [&](const auto& box) { return box.second.contains(noun); })) {
            things.insert(noun);
        }
    }
    return things;
}

/// The kind and the boxes are uniform, and all is drawn again until the operation is possible.
Operation drawOperation(const Shelf& shelf, Random& random) {
    enum class Kind { Move, Remove, Put };
    while (true) {
        const auto kind = static_cast<Kind>(random.below(3));
        Operation operation;
        operation.from = kind != Kind::Put ? std::optional(random.below(usualBoxes)) : std::nullopt;
        operation.to = kind != Kind::Remove ? std::optional(random.below(usualBoxes)) : std::nullopt;
        if (!operation.from) {
            operation.things =
                drawNewThings(std::clamp<std::size_t>(drawPoisson(1, random), 1, usualCapacity + 1), shelf, random);
        }
        while (operation.from && operation.things.empty() && !shelf.at(*operation.from).empty()) {
            std::ranges::copy_if(shelf.at(*operation.from), std::inserter(operation.things, operation.things.end()),
                                 [&](const std::string&) { return random.chance(0.5); });
        }
        const bool fits = !operation.to || shelf.at(*operation.to).size() + operation.things.size() <= usualCapacity;
        if (fits && !operation.things.empty() && operation.from != operation.to) {
            return operation;
        }
    }
}

} // namespace

Transcript BoxesGenerator::generate(Random& random, const TranscriptShape& shape) const {
    if (shape.scramble > 0) {
        throw UsageError("the opening of Boxes is random already, so it takes no scramble");
    }
    Shelf shelf;
    std::vector<std::string> phrases;
    for (std::size_t box = 0; box < usualBoxes; ++box) {
        const Things things = drawNewThings(std::min(drawPoisson(2, random), usualCapacity), shelf, random);
        phrases.push_back(phraseOf(box, shelf[box] = things));
    }
    Transcript transcript{.steps = {{join(phrases, ", ") + ".", {{goldLayer, stateOf(shelf)}}}}};
    while (transcript.steps.size() <= shape.length) {
        const Operation operation = drawOperation(shelf, random);
        carryOut(operation, shelf);
        transcript.steps.push_back({sentenceOf(operation), {{goldLayer, stateOf(shelf)}}});
    }
    return transcript;
}

} // namespace statelens::boxes
