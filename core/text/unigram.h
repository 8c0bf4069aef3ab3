#pragma once

#include "text/subword_model.h"

#include <memory>
#include <vector>

namespace statelens {

struct UnigramVocabulary {
    struct Piece {
        std::string text;
        double score = 0; ///< a log-probability; 0 for special tokens
    };
    std::vector<Piece> pieces; ///< by id
    TokenId unknown = 0;
    std::string characterMap; ///< the normalisation rules that come with a SentencePiece model
};

/// T5's scheme, through the SentencePiece library.
std::unique_ptr<SubwordModel> makeUnigram(UnigramVocabulary vocabulary);

/// From the "model" of tokenizer.json.
UnigramVocabulary unigramFromJson(const nlohmann::json& model);

} // namespace statelens
