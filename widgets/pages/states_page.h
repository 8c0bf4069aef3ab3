#pragma once

#include "widgets/parts/panel.h"
#include "widgets/states/state_grid.h"
#include "widgets/states/state_reader.h"
#include "widgets/states/timeline_view.h"

namespace statelens {

/// What the shown runs believe at each step, against gold, beside the text, the world and the alternatives.
class StatesPage : public Panel {
public:
    explicit StatesPage(Session& session);

private:
    void layOut();
    void refresh() override;
    void hideEvent(QHideEvent* event) override;
    void lookInside();
    void showView();
    void readWhatIsInView();
    void showStatus();
    /// How the run has done so far, and what is to be said of its answer at the selected step.
    std::string progressOf(std::size_t run) const;
    void findExamples();
    /// Goes to the first error after the place, as soon as the steps up to it have been read.
    void seekErrorAfter(const StatePlace& place, bool goesOnInNextTranscript);
    void continueSeeking();

    StateGrid* grid_;
    StateGridModel& states_;
    StateReader* reader_;
    TimelineView* timeline_;
    QTabWidget* views_ = nullptr;
    QWidget* details_ = nullptr;
    QWidget* jumps_ = nullptr;
    QLabel* status_;
    Subject subject_;
    std::string entity_;
    std::set<std::string> showingTranscript_; ///< the ids of the runs whose prompt has it as an example
    std::optional<StatePlace> soughtAfter_;
    bool seeksInNextTranscript_ = false;
    std::string remark_; ///< on the last search for an error
    Requests finding_;
};

} // namespace statelens
