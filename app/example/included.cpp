#include "cli/command.h"
#include "cli/console.h"
#include "example/example.h"

namespace statelens::cli {

void writeExample(const std::string& folder, const Task& task) {
    const Workspace workspace(folder);
    unpackExample(workspace, task);
    print(printable(join(workspace.studies().names(), "\n") + "\n"));
}

} // namespace statelens::cli
