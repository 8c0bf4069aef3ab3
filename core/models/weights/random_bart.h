#pragma once

#include "models/network/network.h"

namespace statelens {

at::Tensor initialValue(const WeightSpec& spec, Random random);

std::unique_ptr<Network> createRandomBart(const BartShape& shape, Random random, const Compute& compute);

} // namespace statelens
