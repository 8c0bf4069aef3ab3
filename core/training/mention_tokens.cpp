#include "training/mention_tokens.h"

#include <algorithm>
#include <set>

namespace statelens {
namespace {

/// The places from `begin` up to, but without, `end`.
struct TokenRange {
    std::int64_t begin = 0;
    std::int64_t end = 0;
};

std::vector<TokenRange> occurrencesOf(const TokenIds& name, const TokenIds& source) {
    std::vector<TokenRange> found;
    if (name.empty()) {
        return found;
    }
    auto at = std::search(source.begin(), source.end(), name.begin(), name.end());
    while (at != source.end()) {
        const std::int64_t begin = at - source.begin();
        found.push_back({begin, begin + std::ssize(name)});
        at = std::search(at + std::ssize(name), source.end(), name.begin(), name.end());
    }
    return found;
}

/// From the token at `begin` up to the next comma, full stop or line break.
TokenRange phraseFrom(std::int64_t begin, const TokenIds& source, const Tokenizer& tokenizer) {
    const auto endsPhrase = [&](TokenId id) {
        return tokenizer.decode({&id, 1}).find_first_of(",.\n") != std::string::npos;
    };
    return {begin, std::find_if(source.begin() + begin + 1, source.end(), endsPhrase) - source.begin()};
}

} // namespace

std::vector<std::int64_t> mentionTokens(const World& world, const Tokenizer& tokenizer, const std::string& entity,
                                        const TokenIds& source) {
    // A name has other tokens after a space than at the start of a line.
    const std::string name = world.nameInText(entity);
    std::vector<TokenRange> mentions = occurrencesOf(tokenizer.encodePlain(name), source);
    std::ranges::copy(occurrencesOf(tokenizer.encodePlain(" " + name), source), std::back_inserter(mentions));
    if (!mentions.empty() && !world.stateCandidates().empty()) {
        const TokenRange first = std::ranges::min(mentions, {}, &TokenRange::begin);
        mentions = {phraseFrom(first.begin, source, tokenizer)};
    }
    std::set<std::int64_t> places;
    for (const TokenRange& mention : mentions) {
        for (std::int64_t place = mention.begin; place < mention.end; ++place) {
            places.insert(place);
        }
    }
    return {places.begin(), places.end()};
}

} // namespace statelens
