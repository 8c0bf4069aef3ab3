#pragma once

#include "formats/reading.h"

namespace statelens {

/// Adds one file's transcripts in the native layout, into which other JSON layouts are rewritten. The arguments must
/// outlive it.
class NativeRecords {
public:
    NativeRecords(const SourceFile& file, Reading& reading) : file_(file), reading_(reading) {}

    /// `number` is the record's line or item. Throws an Error for a bad record.
    void add(std::string_view text, std::size_t number);

private:
    const SourceFile& file_;
    Reading& reading_;
    std::size_t count_ = 0;
};

/// Removes the field, so that those left over are the unknown ones. Null where it is missing or null, which is how
/// data frames write a missing value.
Document takeField(Document& object, const std::string& name);

} // namespace statelens
