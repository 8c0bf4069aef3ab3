#pragma once

#include "models/ops/pass.h"

#include <filesystem>
#include <map>

namespace statelens {

/// Fused AdamW. While it lives, its weights have gradients, which are views of one buffer.
class AdamW {
public:
    AdamW(std::map<std::string, WeightPointer> weights, double weightDecay, double clipNorm);
    ~AdamW();
    AdamW(const AdamW&) = delete;
    AdamW& operator=(const AdamW&) = delete;

    void clearGradients();
    void step(double learningRate);

    /// The weights, their moments and the number of steps, by name.
    void save(const std::filesystem::path& file, const std::string& note) const;
    void restore(const std::filesystem::path& path);

private:
    struct Group {
        double weightDecay = 0;
        std::vector<at::Tensor> values;
        std::vector<at::Tensor> gradients;
        std::vector<at::Tensor> means;
        std::vector<at::Tensor> variances;
    };

    std::map<std::string, WeightPointer> weights_;
    double clipNorm_;
    at::Tensor gradients_; ///< [rows, rowLength]
    at::Tensor steps_;
    std::array<Group, 2> groups_; ///< matrices decay; biases and gains do not
    std::map<std::string, at::Tensor> state_;
};

} // namespace statelens
