#pragma once

namespace statelens {

/// The rules by which data is split and facts are worded. A run is resumed and read by those that it began with.
enum class Edition {
    /// Of format 1. A native file's split names stand as they are written, a drawn split can separate equal texts of
    /// different groups, and every fact is put into plain words, even if those read back as another fact.
    First = 1,
    Second = 2
};

inline constexpr Edition currentEdition = Edition::Second;

} // namespace statelens
