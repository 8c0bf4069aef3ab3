#pragma once

#include "models/network/network.h"

namespace statelens {

std::unique_ptr<Network> createRandomBart(const BartShape& shape, Random random, const Compute& compute);

} // namespace statelens
