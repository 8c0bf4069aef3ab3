#include "text/bpe.h"
#include "text/byte_level.h"
#include "text/standard_pipelines.h"
#include "text/subword_tokenizer.h"
#include "text/unicode.h"

#include <map>
#include <set>

namespace statelens {
namespace {

using Pair = std::pair<TokenId, TokenId>;

/// Keeps the counts of adjacent symbols up to date, so that a merge visits only the words that hold its pair.
class PairCounts {
public:
    void addWord(TokenIds symbols, std::int64_t count) {
        words_.push_back({std::move(symbols), count});
        tally(words_.size() - 1, +1);
    }

    /// Equal counts go to the lowest ids, so the order of the texts does not matter.
    std::optional<Pair> commonest(std::int64_t minCount) const {
        if (ranking_.empty() || -ranking_.begin()->first < minCount) {
            return std::nullopt;
        }
        return ranking_.begin()->second;
    }

    void merge(Pair pair, TokenId result) {
        for (const std::size_t word : std::exchange(pairs_[pair].words, {})) {
            tally(word, -1);
            TokenIds merged;
            for (const TokenId symbol : words_[word].symbols) {
                if (!merged.empty() && Pair(merged.back(), symbol) == pair) {
                    merged.back() = result;
                } else {
                    merged.push_back(symbol);
                }
            }
            words_[word].symbols = std::move(merged);
            tally(word, +1);
        }
    }

private:
    struct Word {
        TokenIds symbols;
        std::int64_t count;
    };
    struct Occurrences {
        std::int64_t count = 0;
        std::set<std::size_t> words;
    };

    void tally(std::size_t word, int sign) {
        const auto& [symbols, count] = words_[word];
        for (std::size_t right = 1; right < symbols.size(); ++right) {
            const Pair pair(symbols[right - 1], symbols[right]);
            Occurrences& occurrences = pairs_[pair];
            ranking_.erase({-occurrences.count, pair});
            occurrences.count += sign * count;
            if (occurrences.count > 0) {
                ranking_.emplace(-occurrences.count, pair);
            }
            if (sign > 0) {
                occurrences.words.insert(word);
            }
        }
    }

    std::vector<Word> words_;
    std::map<Pair, Occurrences> pairs_;
    std::set<std::pair<std::int64_t, Pair>> ranking_; ///< by negated count
};

PairCounts countPairs(const std::vector<std::string>& texts, TokenId firstByteId) {
    // Longer runs are data rather than words, and recounting them at each merge would take most of the time.
    constexpr std::size_t maxWordBytes = 100;
    StringMap<std::int64_t> words;
    for (const std::string& text : texts) {
        const std::string spaced = withPrefixSpace(validUtf8(text));
        for (const std::string_view word : byteLevelWords().findAll(spaced)) {
            ++words[std::string(word.substr(0, maxWordBytes))];
        }
    }
    PairCounts pairs;
    for (const auto& [word, count] : words) {
        TokenIds symbols;
        for (const unsigned char byte : word) {
            symbols.push_back(firstByteId + byte);
        }
        pairs.addWord(std::move(symbols), count);
    }
    return pairs;
}

} // namespace

std::unique_ptr<Tokenizer> learnTokenizer(const std::vector<std::string>& texts, const TokenizerLearning& options) {
    const SpecialNames names = SpecialNames::ofBart();
    BpeVocabulary vocabulary{.pieces = {names.begin, names.padding, names.end, names.unknown, names.mask}};
    auto& pieces = vocabulary.pieces;
    PairCounts pairs = countPairs(texts, static_cast<TokenId>(pieces.size()));
    for (unsigned byte = 0; byte < 256; ++byte) {
        pieces.push_back(bytePiece(byte));
    }

    StringMap<TokenId> learned;
    while (pieces.size() < options.maxVocabulary) {
        const auto pair = pairs.commonest(static_cast<std::int64_t>(options.minPairCount));
        if (!pair) {
            break;
        }
        const auto& [left, right] = vocabulary.merges.emplace_back(pieces[pair->first], pieces[pair->second]);
        // Two different pairs can spell the same piece.
        const auto [piece, isNew] = learned.emplace(left + right, pieces.size());
        if (isNew) {
            pieces.push_back(piece->first);
        }
        pairs.merge(*pair, piece->second);
    }
    TokenizerDefinition definition{.model = makeBpe(std::move(vocabulary)), .names = names};
    definition.pipeline = byteLevelPipeline(true);
    if (options.isDecoderOnly) {
        definition.pipeline.postProcessor = tokenBeforeText(*definition.model, names.begin);
    } else {
        definition.pipeline.postProcessor = tokensAroundText(*definition.model, names, true);
        definition.family = TokenizerFamily::Bart;
    }
    return makeSubwordTokenizer(std::move(definition));
}

} // namespace statelens
