#include "models/ops/product_mode.h"

namespace statelens {

ProductMode::ProductMode(const Pass& pass) {
    static std::shared_mutex ofSwitch;
    if (!pass.device.is_cuda() || pass.productType != at::kFloat) {
        return;
    }
    if (pass.allowsTf32) {
        coarse_ = std::unique_lock(ofSwitch);
        at::globalContext().setAllowTF32CuBLAS(true);
    } else {
        exact_ = std::shared_lock(ofSwitch);
    }
}

ProductMode::~ProductMode() {
    if (coarse_) {
        at::globalContext().setAllowTF32CuBLAS(false);
    }
}

} // namespace statelens
