#pragma once

#include <cstdint>
#include <string_view>

namespace statelens {

/// Numbers as a user types them. Anything else is a UsageError that names the setting.
std::int64_t parseInteger(std::string_view setting, std::string_view text);
double parseReal(std::string_view setting, std::string_view text);

} // namespace statelens
