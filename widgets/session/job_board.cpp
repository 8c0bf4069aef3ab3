#include "widgets/session/job_board.h"

#include <algorithm>

namespace statelens {

void JobBoard::submit(Job job) {
    refresh();
    if (!isActive(job.id)) {
        // Marked as waiting here, so that even a job that fails at once is seen to end.
        std::erase_if(statuses_, [&](const JobStatus& status) { return status.id == job.id; });
        statuses_.push_back({.id = job.id});
        queue_.submit(std::move(job));
        refresh();
    }
}

void JobBoard::stop(const std::string& id) {
    queue_.stop(id);
    refresh();
}

void JobBoard::move(const std::string& id, int by) {
    queue_.move(id, by);
    refresh();
}

void JobBoard::setPaused(bool paused) {
    queue_.setPaused(paused);
    refresh();
}

void JobBoard::close() {
    queue_.close();
    refresh();
}

void JobBoard::forget(const std::string& id) {
    queue_.forget(id);
    refresh();
}

void JobBoard::refresh() {
    const std::vector<std::string> wereActive = activeIds();
    const std::size_t countBefore = statuses_.size();
    statuses_ = queue_.statuses();
    for (const JobStatus& job : std::vector(statuses_)) {
        if (!job.isActive() && std::ranges::count(wereActive, job.id) > 0) {
            emit ended(job);
        }
    }
    if (!wereActive.empty() || countBefore != statuses_.size()) {
        emit changed();
    }
}

const JobStatus* JobBoard::find(const std::string& id) const {
    const auto found = std::ranges::find(statuses_, id, &JobStatus::id);
    return found == statuses_.end() ? nullptr : &*found;
}

bool JobBoard::isActive(const std::string& id) const {
    const JobStatus* job = find(id);
    return job != nullptr && job->isActive();
}

std::vector<std::string> JobBoard::activeIds() const {
    std::vector<std::string> ids;
    for (const JobStatus& job : statuses_) {
        if (job.isActive()) {
            ids.push_back(job.id);
        }
    }
    return ids;
}

QString describeJob(const JobStatus& job) {
    switch (job.state) {
    case JobState::Waiting:
        return "Waiting for its turn";
    case JobState::Stopping:
        return "Stopping…";
    case JobState::Stopped:
        return "Stopped";
    case JobState::Failed:
        return QString::fromStdString("Failed: " + job.error);
    case JobState::Finished:
        return "Finished";
    case JobState::Running:
        break;
    }
    const Progress& progress = job.progress;
    return QString::fromStdString(concat(progress.activity.empty() ? "Starting" : progress.activity,
                                         progress.total > 0 ? concat(" ", progress.done, "/", progress.total) : "",
                                         progress.detail.empty() ? "" : " · " + progress.detail));
}

} // namespace statelens
