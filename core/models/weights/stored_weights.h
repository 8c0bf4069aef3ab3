#pragma once

#include "models/network/weight_map.h"
#include "models/weights/safetensors.h"
#include <stop_token>

namespace statelens {

/// Finds tensors under the several names that published checkpoints give them. It is a TensorSource.
class StoredWeights {
public:
    StoredWeights(std::vector<SafetensorsFile> files, const Json& config, std::stop_token stop = {});

    at::Tensor operator()(const WeightSpec& spec) const;

private:
    at::Tensor find(const std::string& name, at::IntArrayRef shape) const;
    at::Tensor tokenTable(at::IntArrayRef shape) const;

    std::vector<SafetensorsFile> files_;
    bool tiedOutput_;
    std::string tableName_;
    std::stop_token stop_;
};

/// By Transformers' names and in its layout, after `prefix`.
void writeWeights(const std::filesystem::path& file, const WeightMap& weights, const std::string& prefix = {});

} // namespace statelens
