#pragma once

#include <cstdint>
#include <vector>

namespace statelens {

using TokenId = std::int32_t;
using TokenIds = std::vector<TokenId>;

} // namespace statelens
