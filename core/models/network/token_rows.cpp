#include "models/network/token_rows.h"

#include "models/ops/product_mode.h"

namespace statelens {

at::Tensor TokenRows::differenceFrom(const Weight& table) const {
    return rows->value.detach() - lookUp(table, tokens);
}

at::Tensor TokenRows::embed(const Weight& table, const at::Tensor& wanted) const {
    at::Tensor frozen = lookUp(table, wanted);
    if (!rows) {
        return frozen;
    }
    const auto [isOwn, row] = (wanted.unsqueeze(1) == tokens).to(at::kFloat).max(1);
    return at::where(isOwn.unsqueeze(1) > 0, lookUp(*rows, row), frozen);
}

void TokenRows::correctLogits(const Weight& table, const at::Tensor& hidden, const at::Tensor& logits,
                              const Pass& pass) const {
    if (rows) {
        const ProductMode mode(pass);
        logits.index_add_(1, tokens, at::linear(hidden, differenceFrom(table).to(pass.productType)));
    }
}

void TokenRows::addGradients(const Weight& table, const at::Tensor& hidden, const at::Tensor& toLogits,
                             const at::Tensor& toHidden, const Pass& pass) const {
    if (!rows) {
        return;
    }
    const ProductMode mode(pass);
    const at::Tensor toOwn = toLogits.index_select(1, tokens);
    toHidden.addmm_(toOwn, differenceFrom(table).to(pass.productType));
    if (rows->value.requires_grad()) {
        rows->value.grad().add_(at::mm(toOwn.t(), hidden));
    }
}

} // namespace statelens
