#pragma once

#include "formats/reader.h"

namespace statelens {

/// SCONE's tab-separated files: an id, the opening state, then each instruction and the state after it.
class SconeReader final : public Reader {
public:
    std::string format() const override { return "scone-alchemy"; }
    bool recognises(const SourceFile& file) const override;
    std::vector<Transcript> read(const SourceFile& file, const Task& task) const override;
};

} // namespace statelens
