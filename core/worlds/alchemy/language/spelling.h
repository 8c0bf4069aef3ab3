#pragma once

#include <string_view>

namespace statelens::alchemy {

/// Whether `typed` can be a typing error for `meant`. Both are in lower case.
///
/// Any word may have two neighbouring letters swapped, or a letter doubled or not doubled. Only the commonest words of
/// instructions may have a letter missing, added or replaced, since such changes so often give another English word.
bool isSlipFor(std::string_view typed, std::string_view meant);

/// Whether a word can be the second of two that were typed without a space, as in "fromthe".
bool mayLackSpaceBefore(std::string_view word);

/// Whether this is one of the English words that the two rules above would take for a typing error.
bool isLookalike(std::string_view spelling);

} // namespace statelens::alchemy
