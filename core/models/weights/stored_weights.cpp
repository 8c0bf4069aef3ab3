#include "models/weights/stored_weights.h"

#include "support/error.h"
#include "support/task.h"

namespace statelens {

StoredWeights::StoredWeights(std::vector<SafetensorsFile> files, const Json& config, std::stop_token stop)
    : files_(std::move(files)), tiedOutput_(architectureOf(config).tiesOutput), stop_(std::move(stop)) {
    const WeightSource naming{[&](const std::vector<WeightSpec>& specs) {
        tableName_ = specs.front().kind == WeightKind::TokenTable ? specs.front().name : tableName_;
        return std::make_shared<Weight>();
    }};
    architectureOf(config).buildStack(Side::Decoder, naming);
}

at::Tensor StoredWeights::operator()(const WeightSpec& spec) const {
    throwIfStopped(stop_);
    at::Tensor tensor;
    if (spec.kind == WeightKind::TokenTable) {
        tensor = tokenTable(spec.shape);
    } else if (spec.isStoredTransposed) {
        tensor = find(spec.name, {spec.shape[1], spec.shape[0]});
        tensor = tensor.defined() ? tensor.t().contiguous() : tensor;
    } else {
        tensor = find(spec.name, spec.shape);
    }
    if (spec.kind == WeightKind::OutputTable) {
        tensor = tensor.defined() ? tensor : find("lm_head.weight", spec.shape);
        if (tiedOutput_ && (!tensor.defined() || at::equal(tensor, tokenTable(spec.shape)))) {
            return {};
        }
    } else if (spec.kind == WeightKind::OutputBias && !tensor.defined()) {
        return at::zeros(spec.shape);
    }
    if (!tensor.defined()) {
        throw FileError(files_.front().path(), concat("tensor ", spec.name, " is missing"));
    }
    return tensor;
}

at::Tensor StoredWeights::find(const std::string& name, at::IntArrayRef shape) const {
    // A checkpoint of the bare network lacks the prefix that the language model gives its names.
    std::vector<std::string> names{name, "model." + name};
    for (const std::string_view prefix : {"model.", "transformer.", "gpt_neox."}) {
        if (name.starts_with(prefix)) {
            names.push_back(name.substr(prefix.size()));
        }
    }
    for (const SafetensorsFile& file : files_) {
        for (const std::string& stored : names) {
            if (file.contains(stored)) {
                return file.read(stored, shape);
            }
        }
    }
    return {};
}

at::Tensor StoredWeights::tokenTable(at::IntArrayRef shape) const {
    at::Tensor table = find(tableName_, shape);
    for (const char* name : {"encoder.embed_tokens.weight", "decoder.embed_tokens.weight"}) {
        const at::Tensor other = find(name, shape);
        if (other.defined() && table.defined() && !at::equal(other, table)) {
            throw FileError(files_.front().path(),
                            "has separate encoder and decoder embeddings, which are not supported");
        }
        table = table.defined() ? table : other;
    }
    return table.defined() || !tiedOutput_ ? table : find("lm_head.weight", shape);
}

void writeWeights(const std::filesystem::path& file, const WeightMap& weights, const std::string& prefix) {
    std::map<std::string, at::Tensor> tensors;
    for (const auto& [name, named] : weights) {
        tensors[prefix + name] = named.isStoredTransposed ? named.value().t() : named.value();
    }
    writeSafetensors(file, tensors);
}

} // namespace statelens
