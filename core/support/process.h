#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

namespace statelens {

struct ProcessResult {
    int status = -1; ///< its exit status, or -1 if it did not start or was killed
    std::string output;
    std::string errors; ///< the end of its standard error, or why it did not start

    bool succeeded() const { return status == 0; }
};

/// Runs a program, found by PATH, without a shell. `onOutput` gets all of its output so far. A stop kills it and its
/// children, and throws Cancelled.
ProcessResult runProcess(const std::vector<std::string>& command, const std::stop_token& stop = {},
                         const std::function<void(const std::string&)>& onOutput = {});

/// Starts a program that outlives this one and depends on no pipe of it. Its output is added to the log. This waits
/// until `hasStarted` holds or the program has ended.
void startDetached(const std::vector<std::string>& command, const std::filesystem::path& log,
                   const std::function<bool()>& hasStarted);

/// The text as one word of a shell command, quoted unless it is plain.
std::string shellWord(const std::string& text);
/// " --NAME VALUE", or nothing for a value that is empty or 0, which stands for the default.
std::string shellFlag(const std::string& name, const std::string& value);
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

/// A program that is talked to through a socket, which is its standard input and output. It ends with this object.
class Coprocess {
public:
    /// Throws a FileError if it cannot be started.
    explicit Coprocess(const std::vector<std::string>& command);
    ~Coprocess();
    Coprocess(const Coprocess&) = delete;
    Coprocess& operator=(const Coprocess&) = delete;

    int socket() const { return socket_; }
    /// Closes its input, gives it a moment to end, and then ends it. The result has no output.
    ProcessResult finish();

private:
    void end();

    TemporaryFolder folder_;
    int socket_ = -1;
    int child_ = 0; ///< 0 once it has ended
    int status_ = -1;
};

} // namespace statelens
