#pragma once

#include "runners/launch.h"
#include "runners/ssh/channel.h"
#include "support/process.h"

namespace statelens {

/// The host was reached, but StateLens does not start there.
class HostUnfit : public ConnectionLost {
public:
    using ConnectionLost::ConnectionLost;
};

/// One run of the user's ssh, with `statelens-cli serve` at its far end. Paths are relative to StateLens's folder
/// there.
///
/// What the host refuses is an Error, and the connection goes on. After a ConnectionLost or a stop it is of no more
/// use.
class Connection {
public:
    /// Sends the thin package first if the host lacks it.
    Connection(const SshHost& host, const Task& task);

    /// The absolute path of StateLens's folder on the host.
    const std::filesystem::path& root() const { return root_; }
    bool hasSentPackage() const { return hasSentPackage_; }
    bool isBroken() const { return isBroken_; }

    /// Sends a request of far_side.cpp, and passes its progress and notices on until the answer comes. A request that
    /// `mayTakeLong` is waited for as long as ssh finds the host alive.
    Json ask(const Json& request, const Task& task, bool mayTakeLong = false);

    void put(const std::filesystem::path& file, const std::filesystem::path& there, const Task& task);
    void putText(std::string_view text, const std::filesystem::path& there, const Task& task);
    /// Replaces the file whole or not at all.
    void get(const std::filesystem::path& there, const std::filesystem::path& file, const Task& task);
    /// Brings only a log's new lines, unless it was begun anew.
    void getLog(const std::filesystem::path& there, const std::filesystem::path& file, const Task& task);
    std::string getText(const std::filesystem::path& there, const Task& task);

private:
    void start(const SshHost& host, const Task& task);
    /// Runs one request and its answer. Whatever leaves that unfinished breaks the connection.
    void exchange(const Task& task, std::chrono::seconds patience, const std::function<void()>& talk);
    Json answer(const Task& task);

    std::string hostName_;
    Coprocess ssh_;
    Channel channel_;
    std::filesystem::path root_;
    bool hasSentPackage_ = false;
    bool isBroken_ = false;
};

} // namespace statelens
