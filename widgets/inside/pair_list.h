#pragma once

#include "widgets/inside/inside_subject.h"
#include "widgets/parts/rows_view.h"
#include "widgets/session/session.h"

#include <QTextEdit>

namespace statelens {

/// The minimal pairs of one cell, and the chosen one's two texts with their true states.
class PairList : public QWidget {
    Q_OBJECT

public:
    explicit PairList(Session& session);

    /// It starts again with the first pair.
    void point(const InsideSubject& subject);
    std::size_t chosen() const { return chosen_; }

signals:
    void pairChosen();

private:
    void list(std::vector<JudgedPair> pairs);
    void showTexts();

    Session& session_;
    QLabel* count_;
    RowsView* rows_;
    QTextEdit* texts_;
    std::vector<JudgedPair> pairs_;
    std::size_t chosen_ = 0;
    Requests making_;
};

} // namespace statelens
