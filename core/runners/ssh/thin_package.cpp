#include "runners/ssh/thin_package.h"

#include "runners/detached.h"
#include "support/files.h"
#include "support/process.h"

namespace statelens {
namespace fs = std::filesystem;

ThinPackage::ThinPackage() {
    const fs::path prefix = fs::weakly_canonical(commandLineProgram()).parent_path().parent_path();
    // This program may be the thin package itself.
    folder_ = fs::exists(prefix / "package-id") ? prefix : prefix / "lib/statelens/thin";
    if (!fs::exists(folder_ / "package-id")) {
        throw FileError(folder_, "has no thin package to send to a host; packaging/quickstart build makes it");
    }
    id_ = trim(readFile(folder_ / "package-id"));
}

fs::path ThinPackage::pack(const fs::path& folder, const Task& task) const {
    fs::path archive = folder / "thin.tar.gz";
    // Its parts are named, since users may keep their own files beside an unpacked one.
    const ProcessResult result = runProcess({"tar", "--create", "--gzip", "--file", archive, "--directory", folder_,
                                             "bin", "lib", "libexec", "share", "package-id"},
                                            task.stop);
    if (!result.succeeded()) {
        throw FileError(folder_, "cannot be packed: " + result.errors);
    }
    return archive;
}

} // namespace statelens
