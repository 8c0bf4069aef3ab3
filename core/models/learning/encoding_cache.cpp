#include "models/learning/encoding_cache.h"

namespace statelens {

Contexts::Data EncodingCache::encode(std::span<const TokenIds> sources, std::stop_token stop) {
    const at::NoGradGuard noGradients;
    Pass pass = network_.newPass(std::move(stop));
    Contexts::Data result{.starts = {0}};
    std::vector<at::Tensor> parts;
    std::vector<TokenIds> missing;
    std::vector<std::size_t> places;
    for (const TokenIds& source : sources) {
        const auto found = encodings_.find(source);
        if (found == encodings_.end()) {
            missing.push_back(source);
            places.push_back(parts.size());
        }
        parts.push_back(found == encodings_.end() ? at::Tensor() : found->second);
        result.starts.push_back(result.starts.back() + std::ssize(source));
    }
    // Rounding depends on the batch. Alone, a source gives the same bits after a resume has emptied the cache.
    const std::size_t together = pass.device.is_cpu() ? 1 : missing.size();
    for (std::size_t first = 0; first < missing.size(); first += together) {
        const Contexts::Data fresh = readContexts(network_, std::span(missing).subspan(first, together), nullptr, pass);
        for (std::size_t i = 0; i < together; ++i) {
            const at::Tensor part = parts[places[first + i]] =
                fresh.hidden.slice(0, fresh.starts[i], fresh.starts[i + 1]);
            if (part.nbytes() <= bytesLeft_ && encodings_.emplace(missing[first + i], part.clone()).second) {
                bytesLeft_ -= part.nbytes();
            }
        }
    }
    result.hidden = at::cat(parts);
    return result;
}

bool EncodingCache::abandon() {
    bytesLeft_ = 0;
    return !std::exchange(encodings_, {}).empty();
}

} // namespace statelens
