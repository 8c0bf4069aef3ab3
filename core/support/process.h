#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

namespace statelens {

struct ProcessResult {
    bool succeeded = false;
    std::string output;
    std::string errors; ///< the end of its standard error, or why it did not start
};

/// Runs a program, found by PATH, without a shell. `onOutput` gets all of its output so far. A stop kills it and its
/// children, and throws Cancelled.
ProcessResult runProcess(const std::vector<std::string>& command, const std::stop_token& stop = {},
                         const std::function<void(const std::string&)>& onOutput = {});

/// Starts a program that outlives this one and depends on no pipe of it. Its output is added to the log.
void startDetached(const std::vector<std::string>& command, const std::filesystem::path& log);

/// The text as one word of a shell command, quoted unless it is plain.
std::string shellWord(const std::string& text);
std::string shellCommand(std::vector<std::string> words);

/// A new private folder that is removed with the object.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

} // namespace statelens
