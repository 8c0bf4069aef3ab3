#include "text/metaspace.h"

#include "text/unicode.h"

#include <nlohmann/json.hpp>

namespace statelens {

Metaspace::Metaspace(const TokenizerPart& part) : mark(part.text("replacement")), splits(part.flag("split", true)) {
    // Older files have add_prefix_space in place of the scheme, and repeat the mark as str_rep.
    part.allowOnly({"replacement", "prepend_scheme", "split", "add_prefix_space", "str_rep"});
    if (mark.empty() || firstCharacter(mark) != mark) {
        part.refuseOption("replacement");
    }
    const nlohmann::json& scheme = part["prepend_scheme"];
    if (scheme == "never" || !part.flag("add_prefix_space", true)) {
        prepend = Prepend::Never;
    } else if (scheme == "first") {
        prepend = Prepend::First;
    } else if (!scheme.is_null() && scheme != "always") {
        part.refuseOption("prepend_scheme");
    }
}

} // namespace statelens
