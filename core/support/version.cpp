#include "support/version.h"

namespace statelens {

std::string_view version() {
    return STATELENS_VERSION;
}

} // namespace statelens
