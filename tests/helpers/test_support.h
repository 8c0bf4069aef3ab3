#pragma once

#include "support/error.h"

#include <QTemporaryDir>
#include <QTest>

#include <filesystem>
#include <functional>
#include <string>

namespace statelens::testing {

/// A folder that is removed with the object.
class ScratchFolder {
public:
    std::filesystem::path path() const { return folder_.path().toStdString(); }
    std::filesystem::path operator/(const std::string& name) const { return path() / name; }
    std::filesystem::path write(const std::string& name, const std::string& content) const;

private:
    QTemporaryDir folder_;
};

/// The file under STATELENS_PUBLIC_DATA, or an empty path when the variable is unset.
std::filesystem::path publicData(const std::string& relativePath);

/// The message of the Error that the action throws, or "(no error)".
std::string errorOf(const std::function<void()>& action);

} // namespace statelens::testing

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const std::string wholeText = statelens::concat(text);                                                         \
        QVERIFY2(wholeText.find(part) != std::string::npos, wholeText.c_str());                                        \
    } while (false)
