#pragma once

#include <string>

namespace statelens {

/// What a terminal would show of a capture: without colours, and without what was erased or typed over. Text without
/// escape codes or backspaces stays as it is.
std::string asShownOnTerminal(std::string text);

} // namespace statelens
