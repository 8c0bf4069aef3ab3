#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>

namespace statelens {

/// A background thread that does work in the order given. The work must not throw.
class Worker {
public:
    using Work = std::function<void(const std::stop_token&)>;

    Worker();
    /// Asks all work to stop, and waits. Waiting work still gets its turn, so that a last save is not lost.
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    void post(Work work);
    /// Drops the waiting work and asks the running work to stop. Later work is not affected.
    void cancel();

private:
    void serve(const std::stop_token& shutdown);

    std::mutex mutex_;
    std::condition_variable_any posted_;
    std::deque<Work> waiting_;
    std::stop_source stop_;
    std::jthread thread_; ///< last, so that it ends before what it uses
};

} // namespace statelens
