#pragma once

#include "widgets/states/state_grid_model.h"

namespace statelens {

/// Asks the runs for the states of the whole transcript, a few steps at a time: first the selected step, then those
/// that are wanted soon, and then the rest. A served run is asked only for the first two kinds, since each request may
/// cost money.
class StateReader : public QObject {
    Q_OBJECT

public:
    StateReader(Session& session, StateGridModel& states);

    /// Steps from `first` up to `end`, such as those in view.
    void prefer(std::size_t first, std::size_t end);
    /// A page that cannot be seen leaves the models to the one that can.
    void setPaused(bool isPaused);
    /// Why the run could not be read; empty if it could.
    const std::string& failureOf(std::size_t run) const { return failures_.at(run); }
    /// Whether no run will say more of the step.
    bool isSettled(std::size_t step) const;

signals:
    void progressed();

private:
    struct Stretch {
        std::size_t run = 0;
        std::size_t first = 0;
        std::size_t end = 0;
    };

    void restart();
    void readNext();
    std::optional<Stretch> nextStretch();
    std::optional<Stretch> unreadWithin(std::size_t run, std::size_t first, std::size_t end) const;

    Session& session_;
    StateGridModel& states_;
    std::pair<std::size_t, std::size_t> preferred_;
    std::vector<std::size_t> firstUnread_; ///< these two are by run
    std::vector<std::string> failures_;
    std::optional<Stretch> underWay_;
    bool isPaused_ = true;
    Requests reading_;
};

} // namespace statelens
