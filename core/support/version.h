#pragma once

#include <string_view>

namespace statelens {

std::string_view version();

} // namespace statelens
