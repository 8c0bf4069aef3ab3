#include "runners/job_queue.h"

#include <algorithm>

namespace statelens {

void JobQueue::Entry::requestStop() {
    stop.request_stop();
    if (status.state == JobState::Waiting) {
        status.state = JobState::Stopped;
    } else if (status.state == JobState::Running) {
        status.state = JobState::Stopping;
    }
}

JobQueue::~JobQueue() {
    close();
}

void JobQueue::submit(Job job) {
    forget(job.id);
    const std::lock_guard lock(mutex_);
    if (closed_ || std::ranges::any_of(entries_, [&](const auto& entry) { return entry->status.id == job.id; })) {
        return;
    }
    const auto entry = std::make_shared<Entry>(Entry{.status = {.id = job.id, .title = job.title}});
    entries_.push_back(entry);
    lanes_[job.lane].post([this, entry, work = std::move(job.work)](const std::stop_token&) { run(*entry, work); });
}

void JobQueue::stop(const std::string& id) {
    const std::lock_guard lock(mutex_);
    for (const auto& entry : entries_) {
        if (entry->status.id == id) {
            entry->requestStop();
        }
    }
}

void JobQueue::close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    for (const auto& entry : entries_) {
        entry->requestStop();
    }
}

void JobQueue::forget(const std::string& id) {
    const std::lock_guard lock(mutex_);
    std::erase_if(entries_, [&](const auto& entry) { return entry->status.id == id && !entry->status.isActive(); });
}

std::vector<JobStatus> JobQueue::statuses() const {
    const std::lock_guard lock(mutex_);
    std::vector<JobStatus> statuses;
    statuses.reserve(entries_.size());
    for (const auto& entry : entries_) {
        statuses.push_back(entry->status);
    }
    return statuses;
}

void JobQueue::run(Entry& entry, const std::function<void(const Task&)>& work) {
    {
        const std::lock_guard lock(mutex_);
        if (entry.status.state != JobState::Waiting) {
            return;
        }
        entry.status.state = JobState::Running;
    }
    const auto onProgress = [&](const Progress& progress) {
        const std::lock_guard lock(mutex_);
        entry.status.progress = progress;
    };
    const auto onNotice = [&](const std::string& notice) {
        const std::lock_guard lock(mutex_);
        entry.status.notices.push_back(notice);
    };
    JobState outcome = JobState::Finished;
    std::string error;
    try {
        work({entry.stop.get_token(), onProgress, onNotice});
    } catch (const Cancelled&) {
        outcome = JobState::Stopped;
    } catch (const std::exception& failure) {
        outcome = JobState::Failed;
        error = failure.what();
    }
    const std::lock_guard lock(mutex_);
    entry.status.state = outcome;
    entry.status.error = std::move(error);
}

} // namespace statelens
