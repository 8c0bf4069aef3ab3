#include "training/mention_tokens.h"

#include "support/strings.h"
#include <algorithm>
#include <numeric>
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

std::vector<TokenRange> mentionsOf(const std::string& name, const TokenIds& source, const Tokenizer& tokenizer) {
    // A name has other tokens after a space than at the start of a line.
    std::vector<TokenRange> mentions = occurrencesOf(tokenizer.encodePlain(name), source);
    std::ranges::copy(occurrencesOf(tokenizer.encodePlain(" " + name), source), std::back_inserter(mentions));
    return mentions;
}

} // namespace

std::int64_t nextTokenWith(std::string_view characters, std::int64_t begin, const TokenIds& source,
                           const Tokenizer& tokenizer) {
    const auto hasOne = [&](TokenId id) {
        return tokenizer.decode({&id, 1}).find_first_of(characters) != std::string::npos;
    };
    return std::find_if(source.begin() + begin, source.end(), hasOne) - source.begin();
}

std::vector<std::int64_t> lastMentionTokens(const World& world, const Tokenizer& tokenizer, const std::string& entity,
                                            const TokenIds& source) {
    std::vector<TokenRange> mentions = mentionsOf(world.nameInText(entity), source, tokenizer);
    // Where a tokenizer spells numbers by digit, "Box 1" also begins "Box 12".
    std::erase_if(mentions, [&](const TokenRange& mention) {
        const auto withNext = std::span(source).first(std::min(mention.end + 1, std::ssize(source)));
        return findWords(tokenizer.decode(withNext.subspan(mention.begin)), world.nameInText(entity)) ==
               std::string::npos;
    });
    if (mentions.empty()) {
        return {};
    }
    const TokenRange last = std::ranges::max(mentions, {}, &TokenRange::end);
    if (!world.stateCandidates().empty() && last.end == std::ranges::min(mentions, {}, &TokenRange::end).end) {
        return mentionTokens(world, tokenizer, entity, source);
    }
    std::vector<std::int64_t> places(last.end - last.begin);
    std::iota(places.begin(), places.end(), last.begin);
    return places;
}

std::vector<std::int64_t> mentionTokens(const World& world, const Tokenizer& tokenizer, const std::string& entity,
                                        const TokenIds& source) {
    std::vector<TokenRange> mentions = mentionsOf(world.nameInText(entity), source, tokenizer);
    if (!mentions.empty() && !world.stateCandidates().empty()) {
        const std::int64_t first = std::ranges::min(mentions, {}, &TokenRange::begin).begin;
        mentions = {{first, nextTokenWith(",.\n", first + 1, source, tokenizer)}};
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
