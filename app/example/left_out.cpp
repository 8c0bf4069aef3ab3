#include "cli/command.h"

namespace statelens::cli {

void writeExample(const std::string& /*folder*/, const Task& /*task*/) {
    throw Error("the thin package leaves the example out, since its models would double the package's size; the tour "
                "command makes a workspace like it");
}

} // namespace statelens::cli
