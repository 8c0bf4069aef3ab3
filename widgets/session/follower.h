#pragma once

#include "runners/runner.h"
#include "widgets/session/requests.h"

#include <QDeadlineTimer>

namespace statelens {

class Session;

/// Polls the runners of the runs and studies that are under way on Slurm or on a host. They write what they hear into
/// the workspace, where the session finds it. Each place has a thread, so one that does not answer holds up nothing
/// else.
class Follower : public QObject {
public:
    explicit Follower(Session& session);

private:
    struct Place {
        /// Only the place's thread touches it.
        std::shared_ptr<RunnerPool> runners = std::make_shared<RunnerPool>();
        bool isInUse = false;
        QDeadlineTimer nextPoll;
        Requests requests;
    };

    Place& placeNamed(const std::string& name);
    void pollAll();

    Session& session_;
    std::map<std::string, Place> places_;
    QString lastFailure_; ///< so that it is told once
};

} // namespace statelens
