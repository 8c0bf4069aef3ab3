#include "helpers/test_support.h"

#include "support/files.h"

namespace statelens::testing {

std::filesystem::path ScratchFolder::write(const std::string& name, const std::string& content) const {
    writeFileAtomically(path() / name, content);
    return path() / name;
}

std::filesystem::path publicData(const std::string& relativePath) {
    const std::filesystem::path root = qEnvironmentVariable("STATELENS_PUBLIC_DATA").toStdString();
    return root.empty() ? root : root / relativePath;
}

std::string errorOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "(no error)";
}

} // namespace statelens::testing
