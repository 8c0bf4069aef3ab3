#pragma once

#include "models/network/network.h"

#include <filesystem>
#include <map>

namespace statelens {

/// Fused AdamW. It moves its weights into one buffer, so that clearing, clipping, updating and rounding them are a few
/// launches however many there are. While it lives, they have gradients.
class AdamW {
public:
    /// With bf16 as the product type, it also keeps each weight's rounded copy.
    AdamW(const WeightMap& weights, double weightDecay, double clipNorm, at::ScalarType productType);
    ~AdamW();
    AdamW(const AdamW&) = delete;
    AdamW& operator=(const AdamW&) = delete;

    void clearGradients();
    void step(double learningRate);

    /// The weights, their moments and the number of steps, by Transformers' names.
    void save(const std::filesystem::path& file, const std::string& note) const;
    void restore(const std::filesystem::path& path);

private:
    void update(std::int64_t begin, std::int64_t end, double learningRate, double weightDecay,
                const std::optional<at::Tensor>& divisor);
    void announceChange();

    std::vector<WeightPointer> weights_;
    double weightDecay_;
    double clipNorm_;
    std::int64_t matricesEnd_ = 0; ///< Matrices decay and come first. Biases and gains do not decay.
    at::Tensor values_;            ///< these five are laid out alike
    at::Tensor gradients_;
    at::Tensor means_;
    at::Tensor variances_;
    at::Tensor rounded_;
    at::Tensor steps_;
    std::map<std::string, at::Tensor> state_; ///< views of the above, as a checkpoint names them
};

} // namespace statelens
