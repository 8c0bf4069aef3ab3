#pragma once

#include "text/subword_model.h"

#include <memory>
#include <utility>
#include <vector>

namespace statelens {

/// Pieces are written as in the files, with one printable character for each byte.
struct BpeVocabulary {
    std::vector<std::string> pieces;                         ///< by id; empty where an id is unused
    std::vector<std::pair<std::string, std::string>> merges; ///< the first is applied first
    bool addPrefixSpace = false;
};

/// The piece that stands for a byte.
const std::string& bytePiece(unsigned char byte);

/// The words within which pieces merge, each with the space before it. They point into the text.
std::vector<std::string_view> splitBpeWords(std::string_view text);

/// The text with a space before it, unless it is empty or has one.
std::string withPrefixSpace(std::string_view text);

/// BART's and GPT-2's scheme.
std::unique_ptr<SubwordModel> makeByteBpe(BpeVocabulary vocabulary);

} // namespace statelens
