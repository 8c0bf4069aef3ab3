#include "support/process.h"

#include "support/files.h"
#include "support/task.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace statelens {

namespace fs = std::filesystem;

namespace {

/// Gives an errno value. A socket, if there is one, is the input and stands in for the output file.
int spawn(pid_t& child, const std::vector<std::string>& command, const fs::path& output, const fs::path& errors,
          int socket = -1) {
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (const std::string& word : command) {
        arguments.push_back(const_cast<char*>(word.c_str()));
    }
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    if (socket >= 0) {
        posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&files, socket, STDOUT_FILENO);
    } else {
        posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0666);
    }
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errors.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0666);
    // A session of its own lets it be killed with its children. It must not inherit our blocked signals.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
    const int failure = posix_spawnp(&child, arguments[0], &files, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

std::string endOfErrors(const fs::path& file) {
    constexpr std::size_t mostBytes = 600;
    const std::string errors = readFile(file);
    return std::string(trim(std::string_view(errors).substr(errors.size() - std::min(errors.size(), mostBytes))));
}

int exitStatusOf(int waitStatus) {
    return WIFEXITED(waitStatus) ? WEXITSTATUS(waitStatus) : -1;
}

} // namespace

ProcessResult runProcess(const std::vector<std::string>& command, const std::stop_token& stop,
                         const std::function<void(const std::string&)>& onOutput) {
    const TemporaryFolder folder;
    pid_t child = 0;
    if (const int failure = spawn(child, command, folder.path() / "output", folder.path() / "errors")) {
        return {.errors = concat(command.front(), ": ", std::strerror(failure))};
    }
    ProcessResult result;
    std::ifstream output(folder.path() / "output", std::ios::binary);
    int status = 0;
    try {
        for (bool isRunning = true; isRunning;) {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            isRunning = waitpid(child, &status, WNOHANG) == 0;
            const std::size_t before = result.output.size();
            result.output.append(std::istreambuf_iterator<char>(output), {});
            if (onOutput && result.output.size() > before) {
                onOutput(result.output);
            }
            throwIfStopped(stop);
        }
    } catch (...) {
        kill(-child, SIGKILL);
        waitpid(child, &status, 0);
        throw;
    }
    result.errors = endOfErrors(folder.path() / "errors");
    result.status = exitStatusOf(status);
    return result;
}

void startDetached(const std::vector<std::string>& command, const fs::path& log,
                   const std::function<bool()>& hasStarted) {
    pid_t child = 0;
    if (const int failure = spawn(child, command, log, log)) {
        throw FileError(command.front(), std::strerror(failure));
    }
    while (!hasStarted() && waitpid(child, nullptr, WNOHANG) == 0) {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
}

Coprocess::Coprocess(const std::vector<std::string>& command) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw FileError(command.front(), std::strerror(errno));
    }
    const int failure = spawn(child_, command, {}, folder_.path() / "errors", ends[1]);
    close(ends[1]);
    if (failure != 0) {
        close(ends[0]);
        throw FileError(command.front(), std::strerror(failure));
    }
    socket_ = ends[0];
}

Coprocess::~Coprocess() {
    end();
    close(socket_);
}

void Coprocess::end() {
    constexpr int mostLooks = 50;
    shutdown(socket_, SHUT_RDWR);
    for (int look = 0; child_ != 0; ++look) {
        if (look == mostLooks) {
            kill(-child_, SIGKILL);
        }
        if (int status = 0; waitpid(child_, &status, WNOHANG) != 0) {
            status_ = exitStatusOf(status);
            child_ = 0;
        } else {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
    }
}

ProcessResult Coprocess::finish() {
    end();
    return {status_, "", endOfErrors(folder_.path() / "errors")};
}

std::string shellWord(const std::string& text) {
    const auto isPlain = [](char letter) {
        return std::isalnum(letter, std::locale::classic()) || contains("_-./", {&letter, 1});
    };
    return !text.empty() && std::ranges::all_of(text, isPlain) ? text : "'" + replaced(text, "'", "'\\''") + "'";
}

std::string shellFlag(const std::string& name, const std::string& value) {
    return value.empty() || value == "0" ? "" : concat(" --", name, " ", shellWord(value));
}

std::string shellCommand(std::vector<std::string> words) {
    std::ranges::transform(words, words.begin(), shellWord);
    return join(words, " ");
}

TemporaryFolder::TemporaryFolder() {
    std::string name = (fs::temp_directory_path() / "statelens-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) {
        throw FileError(name, std::strerror(errno));
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

} // namespace statelens
