#pragma once

#include <string>
#include <string_view>

namespace statelens {

/// What the bytes are and what to do about it, if they start as a binary format that is not read. Otherwise empty.
std::string refusalOfBinary(std::string_view bytes);
/// What the text looks like, such as "HTML", if it is markup that could pass for transcripts. Otherwise empty.
std::string markupOf(std::string_view text);

} // namespace statelens
