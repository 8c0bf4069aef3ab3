#pragma once

#include <string_view>

namespace statelens::alchemy {

/// The language of instructions, in Grammar's notation. Its words are the Lexicon's lemmas, and clausesOf() gives its
/// marks their meaning. A mark that needs a value takes that of the word before it.
std::string_view instructionRules();

} // namespace statelens::alchemy
