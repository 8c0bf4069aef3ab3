#pragma once

#include "models/network/network.h"

namespace statelens {

at::Tensor initialValue(const WeightSpec& spec, Random random);

Json configurationFor(ModelFamily family, const ModelShape& shape);
std::unique_ptr<Network> createRandomModel(ModelFamily family, const ModelShape& shape, Random random,
                                           const Compute& compute);

} // namespace statelens
