#pragma once

#include "widgets/parts/panel.h"
#include "widgets/parts/rows_view.h"
#include "widgets/states/state_grid.h"
#include <QPlainTextEdit>
#include <set>

namespace statelens {

/// What the shown runs believe at each step, against gold.
class StateGridPanel : public Panel {
public:
    explicit StateGridPanel(Session& session);

private:
    void refresh() override;
    void ask(std::size_t first, std::size_t end);
    void showAnswers();
    /// How the run has done so far, and what is to be said of its answer at the selected step.
    std::string progressOf(std::size_t run) const;
    void findExamples();
    void jumpToFirstError();

    QLabel* status_;
    StateGrid* grid_;
    RowsView* alternatives_;
    QPlainTextEdit* written_ = makeCodeView("writtenAnswers");
    std::set<std::string> showingTranscript_; ///< the ids of the runs whose prompt has it as an example
    Subject subject_;
    QString remark_; ///< a failure, or what a jump found
    Requests inference_;
    Requests jumping_;
    Requests finding_;
};

} // namespace statelens
