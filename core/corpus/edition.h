#pragma once

namespace statelens {

/// The rules by which files are read, data is split and facts are worded. A run is resumed and read by those that it
/// began with.
enum class Edition {
    /// Of format 1. A native file's split names stand as they are written, a drawn split can separate equal texts of
    /// different groups, and every fact is put into plain words, even if those read back as another fact.
    First = 1,
    /// Its readers know no packed files, bAbI, grids or JSON with other keys, take every cell of a table as it stands,
    /// and cut a game log by TextWorld's habits alone.
    Second = 2,
    Third = 3
};

inline constexpr Edition currentEdition = Edition::Third;

} // namespace statelens
