#include "widgets/session/follower.h"

#include "widgets/session/session.h"

namespace statelens {

Follower::Follower(Session& session) : QObject(&session), session_(session) {
    connect(&session, &Session::tick, this, &Follower::pollAll);
}

Follower::Place& Follower::placeNamed(const std::string& name) {
    const auto [entry, isNew] = places_.try_emplace(name);
    if (isNew) {
        connect(&entry->second.requests, &Requests::failed, this, [this](const QString& message) {
            if (std::exchange(lastFailure_, message) != message) {
                emit session_.problem(message);
            }
        });
    }
    return entry->second;
}

void Follower::pollAll() {
    constexpr int millisecondsBetweenPolls = 1000;
    std::map<std::string, std::vector<std::string>> idsByPlace;
    const auto add = [&](const std::string& id, const Elsewhere& elsewhere, bool hasWorker) {
        // A worker on this disk shows itself by its files, and a submission brings its own news.
        if (elsewhere.isActive && !hasWorker && !session_.jobs().isActive(submissionJobId(id))) {
            placeNamed(elsewhere.place);
            idsByPlace[elsewhere.place].push_back(id);
        }
    };
    for (const StudyEntry& study : session_.catalogue().studies) {
        add(StudyShelf::idOf(study.report.plan.name), study.elsewhere, study.hasWorker);
    }
    for (const RunEntry& run : session_.catalogue().runs) {
        if (run.study.empty()) {
            add(run.id, run.elsewhere, run.hasWorker);
        }
    }
    for (auto& [name, place] : places_) {
        const std::vector<std::string>& ids = idsByPlace[name];
        if (place.requests.isBusy() || !place.nextPoll.hasExpired() || (ids.empty() && !place.isInUse)) {
            continue;
        }
        place.isInUse = !ids.empty();
        place.nextPoll.setRemainingTime(millisecondsBetweenPolls);
        place.requests.ask([ids, runners = place.runners, workspace = session_.workspace()](const Task& task) {
            for (const std::string& id : ids) {
                const Work work = Work::withId(workspace, id);
                runners->of(work).poll(work, task);
            }
            if (ids.empty()) {
                runners->clear();
            }
        });
    }
}

} // namespace statelens
