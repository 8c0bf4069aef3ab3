#pragma once

#include "models/ops/pass.h"

#include <shared_mutex>

namespace statelens {

/// While it lives, the fp32 products that this thread gives to CUDA use TF32 if the pass allows it, and not otherwise.
///
/// LibTorch has one switch for the whole process, and a window may evaluate in fp32 while it trains in TF32. So the
/// switch is on only under a lock that other fp32 products wait for. They wait for a launch, not for its arithmetic.
class ProductMode {
public:
    explicit ProductMode(const Pass& pass);
    ~ProductMode();
    ProductMode(const ProductMode&) = delete;
    ProductMode& operator=(const ProductMode&) = delete;

private:
    std::shared_lock<std::shared_mutex> exact_;
    std::unique_lock<std::shared_mutex> coarse_;
};

} // namespace statelens
