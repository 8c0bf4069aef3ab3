#pragma once

#include "formats/table.h"

#include <QString>

namespace statelens {

/// What the user is shown in order to say how a file is to be read.
struct ReadingQuestion {
    QString path;
    ReadOptions options;                 ///< that were tried
    std::string reason;                  ///< the error or the doubts; empty if the user has asked
    bool isDoubt = false;                ///< the file can be read with those options
    std::optional<TablePreview> preview; ///< where there are columns or keys to map
};

} // namespace statelens
