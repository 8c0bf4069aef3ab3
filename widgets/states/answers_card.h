#pragma once

#include "widgets/parts/rows_view.h"
#include "widgets/states/state_grid_model.h"

namespace statelens {

/// What each run says of the selected entity at the selected step: its likeliest states, its words, and its prompt.
class AnswersCard : public QWidget {
public:
    AnswersCard(Session& session, const StateGridModel& states);

private:
    void refresh();

    Session& session_;
    const StateGridModel& states_;
    QLabel* heading_;
    RowsView* alternatives_;
    QPlainTextEdit* written_;
};

} // namespace statelens
