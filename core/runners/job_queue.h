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
    bool isResumable = false; ///< a stop loses nothing, so it can be paused or handed to another process
};

/// In "ID/helper/DEVICE": a job that shares the work of the job ID, and is stopped with it.
inline const std::string helperMark = "/helper/";

enum class JobState { Waiting, Running, Stopping, Stopped, Failed, Finished };

struct JobStatus {
    std::string id;
    std::string title;
    std::string lane;
    bool isResumable = false;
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
    /// Swaps a waiting job with the waiting one before it (-1) or after it (1).
    void move(const std::string& id, int by);
    /// Pausing stops the resumable jobs and lets them wait again.
    void setPaused(bool paused);
    /// Stops every job and takes no more.
    void close();
    /// Drops the status of an ended job.
    void forget(const std::string& id);

    /// In the order of their turns.
    std::vector<JobStatus> statuses() const;

private:
    struct Entry {
        JobStatus status;
        std::function<void(const Task&)> work;
        std::stop_source stop;
        bool isPausing = false;

        void requestStop();
    };

    /// Lets the lane take its first waiting job once it is free. The mutex must be held.
    void giveTurn(const std::string& lane);
    std::shared_ptr<Entry> takeNext(const std::string& lane);
    void run(Entry& entry);

    mutable std::mutex mutex_;
    std::vector<std::shared_ptr<Entry>> entries_;
    bool closed_ = false;
    bool paused_ = false;
    std::map<std::string, Worker> lanes_; ///< last, so that the threads end before what they use
};

} // namespace statelens
