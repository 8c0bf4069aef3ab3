#pragma once

#include "models/network/network.h"
#include "models/weights/safetensors.h"

#include <set>

namespace statelens {

/// An adapter in PEFT's layout. An option that is not implemented is an Error that names it.
class StoredAdapter {
public:
    StoredAdapter(const Json& config, SafetensorsFile file, const Architecture& base);

    /// Without its weights.
    const Adapter& settings() const { return settings_; }
    /// Whether it holds whole tables too, as PEFT saves them after the vocabulary was resized. Then it is no longer a
    /// mere addition to its base, and has to be merged.
    bool hasWholeTables() const { return tableRows_ > 0; }
    /// Of the base with this adapter.
    std::int64_t vocabularySize(std::int64_t ofBase) const;

    /// One of its tensors by its name in Adapter; undefined if it has none such.
    at::Tensor read(const WeightSpec& spec);
    /// A weight of the base with the adapter added in. `base` has `baseVocabulary` tokens.
    at::Tensor merged(const WeightSpec& spec, const TensorSource& base, std::int64_t baseVocabulary);
    /// Throws if a tensor was never read, since the model would then not be the one that was saved.
    void requireAllRead(bool hasOwnOutputTable) const;

private:
    at::Tensor mergedTable(const WeightSpec& spec, const TensorSource& base, std::int64_t baseVocabulary);

    SafetensorsFile file_;
    bool tiesAddedRows_;
    std::string embeddingModule_; ///< known once the token table is merged
    Adapter settings_;
    std::map<std::string, std::string> storedNames_; ///< by the names in Adapter
    std::set<std::string> unread_;
    std::int64_t tableRows_ = 0;
};

/// The weights and then the configuration.
void writeAdapter(const std::filesystem::path& folder, const Network& network);

} // namespace statelens
