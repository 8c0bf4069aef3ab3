#pragma once

#include "text/subword_model.h"

#include <memory>
#include <utility>
#include <vector>

namespace statelens {

/// Pieces are written as in the files. The options are those of tokenizer.json.
struct BpeVocabulary {
    std::vector<std::string> pieces;                         ///< by id; empty where an id is unused
    std::vector<std::pair<std::string, std::string>> merges; ///< the first is applied first
    /// Stands for a character that has no piece. Without it, such a character is dropped.
    std::optional<std::string> unknown;
    bool fusesUnknown = false;     ///< a run of such characters is one token
    bool fallsBackOnBytes = false; ///< such a character is spelled in pieces like <0xE2>, if they exist
    bool ignoresMerges = false;    ///< a word that is a piece is taken whole
};

std::unique_ptr<SubwordModel> makeBpe(BpeVocabulary vocabulary);

/// From the "model" of tokenizer.json.
BpeVocabulary bpeFromJson(const nlohmann::json& model);
/// From an object of pieces and their ids, such as vocab.json.
std::vector<std::string> piecesById(const nlohmann::json& vocabulary);
/// From a line of merges.txt.
std::pair<std::string, std::string> parseMerge(std::string_view text);

/// The byte that a piece like <0xE2> stands for.
std::optional<unsigned char> byteOfFallbackPiece(std::string_view piece);

} // namespace statelens
