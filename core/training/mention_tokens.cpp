#include "training/mention_tokens.h"

#include <algorithm>
#include <set>

namespace statelens {

std::vector<std::int64_t> mentionTokens(const World& world, const Tokenizer& tokenizer, const std::string& entity,
                                        const TokenIds& source) {
    const bool isListed = !world.stateCandidates().empty();
    const auto endsPhrase = [&](TokenId id) {
        return tokenizer.decode({&id, 1}).find_first_of(",.\n") != std::string::npos;
    };
    const std::string mention = world.nameInText(entity);
    std::set<std::int64_t> places;
    for (const TokenIds& name : {tokenizer.encodePlain(mention), tokenizer.encodePlain(" " + mention)}) {
        for (auto at = source.begin();
             !name.empty() && (at = std::search(at, source.end(), name.begin(), name.end())) != source.end();) {
            const auto end = isListed ? std::find_if(at + 1, source.end(), endsPhrase) : at + std::ssize(name);
            if (isListed && !places.empty() && *places.begin() <= at - source.begin()) {
                break;
            }
            std::erase_if(places, [&](std::int64_t) { return isListed; });
            for (; at != end; ++at) {
                places.insert(at - source.begin());
            }
        }
    }
    return {places.begin(), places.end()};
}

} // namespace statelens
