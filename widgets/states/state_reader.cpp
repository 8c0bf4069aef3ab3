#include "widgets/states/state_reader.h"

namespace statelens {

StateReader::StateReader(Session& session, StateGridModel& states) : session_(session), states_(states) {
    connect(&states, &StateGridModel::modelReset, this, &StateReader::restart);
    // It is queued so that a new transcript and its step have both arrived.
    connect(&states, &StateGridModel::stepChanged, this, &StateReader::readNext, Qt::QueuedConnection);
    connect(&reading_, &Requests::failed, this, [this](const QString& message) {
        failures_.at(std::exchange(underWay_, std::nullopt).value_or(Stretch()).run) = message.toStdString();
        emit progressed();
        readNext();
    });
}

void StateReader::restart() {
    reading_.cancel();
    underWay_.reset();
    firstUnread_.assign(states_.runs().size(), 0);
    failures_.assign(states_.runs().size(), "");
}

void StateReader::prefer(std::size_t first, std::size_t end) {
    preferred_ = {first, end};
    readNext();
}

void StateReader::setPaused(bool isPaused) {
    isPaused_ = isPaused;
    if (isPaused) {
        reading_.cancel();
        underWay_.reset();
    }
    readNext();
}

bool StateReader::isSettled(std::size_t step) const {
    for (std::size_t run = 0; run < failures_.size(); ++run) {
        if (failures_[run].empty() && !states_.hasPrediction(run, step)) {
            return false;
        }
    }
    return true;
}

std::optional<StateReader::Stretch> StateReader::unreadWithin(std::size_t run, std::size_t first,
                                                              std::size_t end) const {
    constexpr std::size_t mostSteps = 8;
    end = std::min(end, states_.stepCount());
    while (first < end && states_.hasPrediction(run, first)) {
        ++first;
    }
    if (first >= end || !failures_[run].empty()) {
        return std::nullopt;
    }
    Stretch stretch{run, first, first + 1};
    while (stretch.end < std::min(end, first + mostSteps) && !states_.hasPrediction(run, stretch.end)) {
        ++stretch.end;
    }
    return stretch;
}

std::optional<StateReader::Stretch> StateReader::nextStretch() {
    const std::size_t runs = states_.runs().size();
    for (const auto& [first, end] : {std::pair(states_.step(), states_.step() + 1), preferred_}) {
        for (std::size_t run = 0; run < runs; ++run) {
            if (const std::optional<Stretch> stretch = unreadWithin(run, first, end)) {
                return stretch;
            }
        }
    }
    // The runs keep pace with each other, so that they can be compared wherever reading has got to.
    std::optional<Stretch> earliest;
    for (std::size_t run = 0; run < runs; ++run) {
        const std::optional<Stretch> stretch = unreadWithin(run, firstUnread_[run], states_.stepCount());
        firstUnread_[run] = stretch ? stretch->first : states_.stepCount();
        if (stretch && !isServerAddress(states_.runs()[run].run.settings.model) &&
            (!earliest || stretch->first < earliest->first)) {
            earliest = stretch;
        }
    }
    return earliest;
}

void StateReader::readNext() {
    const std::optional<Stretch> next = isPaused_ ? std::nullopt : nextStretch();
    if (!next) {
        return;
    }
    // Only a newly selected step is worth giving up work that is under way.
    const auto holdsSelection = [&](const Stretch& stretch) {
        return stretch.first <= states_.step() && states_.step() < stretch.end;
    };
    if (underWay_ && (holdsSelection(*underWay_) || !holdsSelection(*next))) {
        return;
    }
    reading_.cancel();
    underWay_ = next;
    reading_.ask([stretch = *next, models = session_.models(), run = states_.runs()[next->run].run,
                  transcript = states_.transcript()](
                     const Task& task) { return models->states(run, *transcript, stretch.first, stretch.end, task); },
                 [this, stretch = *next](StateAnswers answers) {
                     underWay_.reset();
                     states_.addPredictions(stretch.run, stretch.first, std::move(answers));
                     emit progressed();
                     readNext();
                 });
}

} // namespace statelens
