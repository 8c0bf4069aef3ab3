#pragma once

#include "support/error.h"

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string>

namespace statelens {

struct Progress {
    std::string activity;
    std::int64_t done = 0;
    std::int64_t total = 0; ///< 0 when unknown
    std::string detail;
};

inline void throwIfStopped(const std::stop_token& stop) {
    if (stop.stop_requested()) {
        throw Cancelled();
    }
}

/// A stop ends the sleep at once, and throws Cancelled.
inline void sleepUnlessStopped(std::chrono::milliseconds time, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
    throwIfStopped(stop);
}

/// How slow work hears from, and talks to, whoever started it. Callbacks run on the working thread and may be empty.
struct Task {
    std::stop_token stop;
    std::function<void(const Progress&)> onProgress;
    std::function<void(const std::string&)> onNotice;

    /// Reports progress, then throws Cancelled if a stop was requested.
    void advance(const Progress& progress) const {
        if (onProgress) {
            onProgress(progress);
        }
        throwIfStopped(stop);
    }

    void notice(const std::string& message) const {
        if (onNotice) {
            onNotice(message);
        }
    }
};

} // namespace statelens
