#pragma once

#include "text/tokenizer_part.h"

namespace statelens {

/// The options of a Metaspace, which writes spaces as a visible mark. Its pre-tokenizer and its decoder share them.
struct Metaspace {
    enum class Prepend { Always, First, Never };

    explicit Metaspace(const TokenizerPart& part);

    std::string mark;
    Prepend prepend = Prepend::Always;
    bool splits;
};

} // namespace statelens
