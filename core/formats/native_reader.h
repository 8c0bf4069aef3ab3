#pragma once

#include "formats/reader.h"

namespace statelens {

/// JSON Lines, one transcript a line.
class NativeReader final : public Reader {
public:
    std::string format() const override { return "native"; }
    bool recognises(const SourceFile& file) const override;
    std::vector<Transcript> read(const SourceFile& file, const Task& task) const override;
};

} // namespace statelens
