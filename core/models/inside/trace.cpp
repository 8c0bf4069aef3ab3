#include "models/inside/trace.h"

namespace statelens {

Trace traceOf(const Stack& stack, StackInput input, Site site, std::span<const at::Tensor> earlier, Pass& pass) {
    Trace trace;
    input.tap = [&](Site reached, std::size_t /*layer*/, const at::Tensor& activation) {
        if (reached == Site::Residual) {
            trace.residual.push_back(activation);
        }
        if (reached == site) {
            trace.atSite.push_back(activation);
        }
        return activation;
    };
    input.remember = [&](std::size_t layer, const at::Tensor& added) {
        trace.keysAndValues.push_back(added.contiguous());
        return earlier.empty() ? at::Tensor() : at::cat({earlier[layer], added});
    };
    trace.result = stack.run(std::move(input), pass);
    return trace;
}

void Replay::add(std::int64_t first, std::int64_t end, std::int64_t firstPatched, std::int64_t endPatched,
                 std::int64_t head) {
    const std::int64_t part = site_ == Site::Head ? head : 0;
    for (std::int64_t row = first; row < end; ++row) {
        if (row >= firstPatched && row < endPatched) {
            from_.push_back(row * partsOfRow() + part);
            to_.push_back(std::ssize(rows_) * partsOfRow() + part);
        }
        rows_.push_back(row);
    }
}

void Replay::prepare(StackInput& input, const Trace& clean, const Trace& corrupted, const Pass& pass) const {
    input.firstLayer = layer_;
    input.resumed = corrupted.residual.at(layer_).index_select(0, pass.tensor(rows_));
    if (to_.empty()) {
        return;
    }
    const std::int64_t partWidth = clean.atSite.at(layer_).size(1) / partsOfRow();
    const at::Tensor patches = clean.atSite[layer_].reshape({-1, partWidth}).index_select(0, pass.tensor(from_));
    input.tap = [this, partWidth, patches, to = pass.tensor(to_)](Site site, std::size_t layer,
                                                                  const at::Tensor& activation) {
        if (site != site_ || layer != layer_) {
            return activation;
        }
        return activation.reshape({-1, partWidth}).clone().index_copy_(0, to, patches).view(activation.sizes());
    };
}

} // namespace statelens
