#pragma once

#include "runners/workspace_jobs.h"

#include <QObject>

namespace statelens {

/// The window's background jobs, as the GUI thread last saw them.
class JobBoard : public QObject {
    Q_OBJECT

public:
    void submit(Job job);
    void stop(const std::string& id);
    void move(const std::string& id, int by);
    void setPaused(bool paused);
    /// Stops every job and takes no more.
    void close();
    void forget(const std::string& id);
    /// Looks at the threads' progress, and tells of jobs that have ended.
    void refresh();

    const std::vector<JobStatus>& statuses() const { return statuses_; }
    /// Null if there has been no such job.
    const JobStatus* find(const std::string& id) const;
    bool isActive(const std::string& id) const;
    std::vector<std::string> activeIds() const;

signals:
    void changed();
    void ended(const statelens::JobStatus& job);

private:
    std::vector<JobStatus> statuses_;
    JobQueue queue_;
};

/// What a job is doing now, in a line.
QString describeJob(const JobStatus& job);

} // namespace statelens
