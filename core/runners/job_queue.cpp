#include "runners/job_queue.h"

#include <algorithm>
#include <utility>

namespace statelens {

void JobQueue::Entry::requestStop() {
    stop.request_stop();
    isPausing = false;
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
    JobStatus status{.id = job.id, .title = job.title, .lane = job.lane, .isResumable = job.isResumable};
    entries_.push_back(std::make_shared<Entry>(Entry{std::move(status), std::move(job.work)}));
    giveTurn(job.lane);
}

void JobQueue::stop(const std::string& id) {
    const std::lock_guard lock(mutex_);
    for (const auto& entry : entries_) {
        if (entry->status.id == id || entry->status.id.starts_with(id + helperMark)) {
            entry->requestStop();
        }
    }
}

void JobQueue::move(const std::string& id, int by) {
    const std::lock_guard lock(mutex_);
    std::vector<std::shared_ptr<Entry>*> waiting;
    for (auto& entry : entries_) {
        if (entry->status.state == JobState::Waiting) {
            waiting.push_back(&entry);
        }
    }
    const auto place =
        std::ranges::find(waiting, id, [](const auto* entry) { return (*entry)->status.id; }) - waiting.begin();
    if (place < std::ssize(waiting) && place + by >= 0 && place + by < std::ssize(waiting)) {
        std::swap(*waiting[place], *waiting[place + by]);
    }
}

void JobQueue::setPaused(bool paused) {
    const std::lock_guard lock(mutex_);
    paused_ = paused;
    for (const auto& entry : entries_) {
        if (paused && entry->status.isResumable && entry->status.state == JobState::Running) {
            entry->requestStop();
            entry->isPausing = true;
        } else if (!paused && entry->status.state == JobState::Waiting) {
            giveTurn(entry->status.lane);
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

void JobQueue::giveTurn(const std::string& lane) {
    lanes_[lane].post([this, lane](const std::stop_token&) {
        if (const auto entry = takeNext(lane)) {
            run(*entry);
        }
    });
}

std::shared_ptr<JobQueue::Entry> JobQueue::takeNext(const std::string& lane) {
    const std::lock_guard lock(mutex_);
    for (const auto& entry : entries_) {
        if (JobStatus& status = entry->status;
            status.lane == lane && status.state == JobState::Waiting && !(paused_ && status.isResumable)) {
            status.state = JobState::Running;
            return entry;
        }
    }
    return nullptr;
}

void JobQueue::run(Entry& entry) {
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
        entry.work({entry.stop.get_token(), onProgress, onNotice});
    } catch (const Cancelled&) {
        outcome = JobState::Stopped;
    } catch (const std::exception& failure) {
        outcome = JobState::Failed;
        error = failure.what();
    }
    const std::lock_guard lock(mutex_);
    entry.status.state = outcome;
    entry.status.error = std::move(error);
    if (outcome == JobState::Stopped && std::exchange(entry.isPausing, false)) {
        entry.status.state = JobState::Waiting;
        entry.stop = std::stop_source();
        giveTurn(entry.status.lane);
    }
}

} // namespace statelens
