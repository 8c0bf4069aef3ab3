#include "runners/ssh/connection.h"

#include "runners/ssh/far_side.h"
#include "runners/ssh/thin_package.h"
#include "support/files.h"
#include "support/hash.h"

#include <fcntl.h>

namespace statelens {
namespace fs = std::filesystem;
namespace {

constexpr std::chrono::seconds usualPatience{45};
/// Python and LibTorch can be slow to load from a cluster's file server.
constexpr std::chrono::seconds patienceAtStart{300};
constexpr const char* usualFolder = ".local/share/statelens/remote";

/// The only text that the host's shell reads. Every name comes on standard input, so none is ever parsed there. It is
/// one line without quotes of this kind or exclamation marks, so that csh and fish hand it to sh unchanged.
constexpr const char* startScript =
    "sh -c 'echo; echo statelens: reached; "
    "IFS= read -r root; IFS= read -r id; IFS= read -r torch; program=\"$root/programs/$id\"; "
    "if test -x \"$program/bin/statelens-cli\"; then :; else "
    "mkdir -p \"$program.$$\" || exit; echo statelens: send; read -r size; "
    "head -c \"$size\" | (cd \"$program.$$\" && tar -xzf - --no-same-owner) && mv -T \"$program.$$\" \"$program\"; "
    "rm -rf \"$program.$$\"; fi; "
    "if test -n \"$torch\"; then export STATELENS_TORCH=\"$torch\"; fi; "
    "exec \"$program/bin/statelens-cli\" serve \"$root\"'";

std::vector<std::string> sshCommand(const std::string& host) {
    std::vector<std::string> command{"ssh", "-T"};
    // Nobody is there to type a password or to accept a new host key, so ssh fails in place of asking. All else,
    // the checking of host keys above all, is left to the user's configuration.
    for (const char* option : {"BatchMode=yes", "ConnectTimeout=20", "ServerAliveInterval=10", "ServerAliveCountMax=3",
                               "RemoteCommand=none", "ClearAllForwardings=yes"}) {
        command.insert(command.end(), {"-o", option});
    }
    command.insert(command.end(), {"--", host, startScript});
    return command;
}

/// The script starts in the home folder. A path that starts with a dash must not look like an option.
std::string fromHome(const std::string& path) {
    if (path.empty() || path.starts_with('/')) {
        return path;
    }
    return "./" + (path == "~" || path.starts_with("~/") ? path.substr(1) : path);
}

std::string remedyFor(const std::string& complaint, const std::string& host) {
    if (contains(complaint, "Host key verification failed")) {
        return concat(". Run ssh ", host, " in a terminal once, and check the host's key there");
    }
    if (contains(complaint, "Permission denied")) {
        return ". StateLens types no password: add your key to ssh-agent, or keep a ControlMaster connection open";
    }
    return "";
}

/// The host has answered with an error, so the two ends still agree on whose turn it is.
class Refused : public Error {
public:
    using Error::Error;
};

/// Reports a transfer's progress.
auto counting(const Task& task, std::string activity, const fs::path& file, std::uint64_t total) {
    return [&task, total, progress = Progress{std::move(activity)}, name = file.filename().string(),
            done = std::uint64_t{0}](std::uint64_t bytes) mutable {
        done += bytes;
        progress.detail = concat(name, ", ", formatBytes(done), " of ", formatBytes(total));
        task.advance(progress);
    };
}

} // namespace

Connection::Connection(const SshHost& host, const Task& task)
    : hostName_(host.name), ssh_(sshCommand(host.name)), channel_(ssh_.socket(), ssh_.socket()) {
    start(host, task);
}

void Connection::start(const SshHost& host, const Task& task) {
    const ThinPackage package;
    task.advance({"Connecting to " + hostName_});
    channel_.limitWaiting(task.stop, usualPatience);
    bool wasReached = false;
    try {
        channel_.write(concat(fromHome(host.folder.empty() ? usualFolder : host.folder), "\n", package.id(), "\n",
                              fromHome(host.torch), "\n"));
        // Other lines are what the user's start-up files print.
        for (std::string line; line != farSideGreeting; line = channel_.readLine()) {
            if (line == "statelens: reached") {
                wasReached = true;
                channel_.limitWaiting(task.stop, patienceAtStart);
            } else if (line == "statelens: send") {
                const TemporaryFolder folder;
                const MappedFile archive(package.pack(folder.path(), task));
                task.advance({"Sending StateLens to " + hostName_, 0, 0, formatBytes(archive.bytes().size())});
                channel_.write(concat(archive.bytes().size(), "\n"));
                channel_.write(archive.bytes());
                hasSentPackage_ = true;
            }
        }
        root_ = channel_.receive().at("root").get<std::string>();
    } catch (const ConnectionLost& loss) {
        const ProcessResult end = ssh_.finish();
        const std::string complaint = end.errors.empty() ? loss.what() : simplified(end.errors);
        // ssh's own failures have this status, and any other is the remote command's.
        constexpr int sshFailed = 255;
        if (wasReached && end.status > 0 && end.status != sshFailed) {
            throw HostUnfit(concat("StateLens does not start on ", hostName_, ": ", complaint));
        }
        throw ConnectionLost(concat(hostName_, " cannot be reached: ", complaint, remedyFor(complaint, hostName_)));
    }
}

void Connection::exchange(const Task& task, std::chrono::seconds patience, const std::function<void()>& talk) {
    channel_.limitWaiting(task.stop, patience);
    isBroken_ = true;
    try {
        talk();
    } catch (const Refused&) {
        isBroken_ = false;
        throw;
    } catch (const ConnectionLost& loss) {
        throw ConnectionLost(concat(hostName_, " cannot be reached: ", loss.what()));
    }
    isBroken_ = false;
}

Json Connection::answer(const Task& task) {
    while (true) {
        Json message = channel_.receive();
        if (message.contains("error")) {
            throw Refused(concat("on ", hostName_, ": ", plainText(message["error"])));
        }
        if (message.contains("notice")) {
            task.notice(concat("On ", hostName_, ": ", plainText(message["notice"])));
        } else if (message.contains("activity")) {
            task.advance({concat(plainText(message["activity"]), " on ", hostName_), message.at("done"),
                          message.at("total"), message.at("detail")});
        } else {
            return message;
        }
    }
}

Json Connection::ask(const Json& request, const Task& task, bool mayTakeLong) {
    Json reply;
    exchange(task, mayTakeLong ? std::chrono::seconds(0) : usualPatience, [&] {
        channel_.send(request);
        reply = answer(task);
    });
    return reply;
}

void Connection::put(const fs::path& file, const fs::path& there, const Task& task) {
    exchange(task, usualPatience, [&] {
        channel_.sendFile({{"do", "put"}, {"path", there.string()}}, file, 0,
                          counting(task, "Sending to " + hostName_, file, fs::file_size(file)));
        answer(task);
    });
}

void Connection::putText(std::string_view text, const fs::path& there, const Task& task) {
    exchange(task, usualPatience, [&] {
        channel_.send({{"do", "put"}, {"path", there.string()}, {"size", text.size()}});
        channel_.write(text);
        answer(task);
    });
}

void Connection::get(const fs::path& there, const fs::path& file, const Task& task) {
    AtomicFile output(file);
    exchange(task, usualPatience, [&] {
        channel_.send({{"do", "get"}, {"path", there.string()}});
        const std::uint64_t size = answer(task).at("size");
        auto count = counting(task, "Fetching from " + hostName_, file, size);
        channel_.read(size, [&](std::string_view bytes) {
            output.write(bytes);
            count(bytes.size());
        });
    });
    output.commit();
}

void Connection::getLog(const fs::path& there, const fs::path& file, const Task& task) {
    const std::string known = fs::exists(file) ? readFile(file) : "";
    std::string text;
    bool continues = false;
    exchange(task, usualPatience, [&] {
        channel_.send({{"do", "get"}, {"path", there.string()}, {"known", known.size()}, {"hash", sha256(known)}});
        const Json header = answer(task);
        continues = header.at("offset") > 0;
        channel_.read(header.at("size"), [&](std::string_view bytes) { text += bytes; });
    });
    if (continues) {
        FileDescriptor(file, O_WRONLY | O_APPEND | O_NOFOLLOW).write(text);
    } else {
        writeFileAtomically(file, text);
    }
}

std::string Connection::getText(const fs::path& there, const Task& task) {
    std::string text;
    exchange(task, usualPatience, [&] {
        channel_.send({{"do", "get"}, {"path", there.string()}});
        channel_.read(answer(task).at("size"), [&](std::string_view bytes) { text += bytes; });
    });
    return text;
}

} // namespace statelens
