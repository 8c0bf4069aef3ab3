#pragma once

#include "corpus/transcript.h"

#include <string_view>

namespace statelens {

/// `"dog" has "number of legs" as "4"`: the wording of a fact whose plain phrase would read back as another one. No
/// domain's plain phrases can both start and end with a quotation mark, so the two kinds cannot be confused.
std::string quotedPhraseOf(const Fact& fact);
std::optional<Fact> parseQuotedPhrase(std::string_view phrase);

} // namespace statelens
