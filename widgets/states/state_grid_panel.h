#pragma once

#include "widgets/parts/panel.h"
#include "widgets/parts/rows_view.h"
#include "widgets/states/state_grid.h"

namespace statelens {

/// What the shown runs believe at each step, against gold.
class StateGridPanel : public Panel {
public:
    explicit StateGridPanel(Session& session);

private:
    void refresh() override;
    void ask(std::size_t first, std::size_t end);
    void showAnswers();
    void jumpToFirstError();

    QLabel* status_;
    StateGrid* grid_;
    RowsView* alternatives_;
    Subject subject_;
    QString remark_; ///< a failure, or what a jump found
    Requests inference_;
    Requests jumping_;
};

} // namespace statelens
