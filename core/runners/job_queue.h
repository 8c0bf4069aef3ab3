#pragma once

#include "runners/worker.h"
#include "support/task.h"

#include <map>
#include <memory>
#include <vector>

namespace statelens {

struct Job {
    std::string id;
    std::string title;
    /// Jobs of one lane take turns, and lanes work side by side. For training it is the device's name.
    std::string lane;
    std::function<void(const Task&)> work;
};

enum class JobState { Waiting, Running, Stopping, Stopped, Failed, Finished };

struct JobStatus {
    std::string id;
    std::string title;
    JobState state = JobState::Waiting;
    Progress progress;
    std::vector<std::string> notices;
    std::string error; ///< why it failed

    bool isActive() const { return state <= JobState::Stopping; }
};

/// Long work on background threads, with progress and Stop. Any thread may call it.
class JobQueue {
public:
    JobQueue() = default;
    /// Stops every job and waits for it, so that training saves its checkpoint.
    ~JobQueue();
    JobQueue(const JobQueue&) = delete;
    JobQueue& operator=(const JobQueue&) = delete;

    /// Replaces an ended job of the same id. While that is active, or after close(), it does nothing.
    void submit(Job job);
    void stop(const std::string& id);
    /// Stops every job and takes no more.
    void close();
    /// Drops the status of an ended job.
    void forget(const std::string& id);

    /// In the order submitted.
    std::vector<JobStatus> statuses() const;

private:
    struct Entry {
        JobStatus status;
        std::stop_source stop;

        void requestStop();
    };

    void run(Entry& entry, const std::function<void(const Task&)>& work);

    mutable std::mutex mutex_;
    std::vector<std::shared_ptr<Entry>> entries_;
    bool closed_ = false;
    std::map<std::string, Worker> lanes_; ///< last, so that the threads end before what they use
};

} // namespace statelens
