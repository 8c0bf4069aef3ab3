#pragma once

#include "text/unicode.h"

namespace statelens {

// GPT-2's scheme, which BART shares, writes each byte as one printable character.

const std::string& bytePiece(unsigned char byte);
std::string toBytePieces(std::string_view bytes);
/// A piece with a character that stands for no byte is returned as it is.
std::string fromBytePieces(std::string_view piece);

/// Finds the words within which pieces merge, each with the space before it.
const Pattern& byteLevelWords();

/// The text with a space before it, unless it is empty or has one.
std::string withPrefixSpace(std::string_view text);

} // namespace statelens
