#pragma once

#include "widgets/parts/controls.h"
#include "widgets/session/session.h"

namespace statelens {

/// Above the pages that show a transcript: the corpus, its split, and the runs that stand side by side.
class ContextBar : public QFrame {
public:
    explicit ContextBar(Session& session);

    void setRunsVisible(bool isVisible) { runs_->setVisible(isVisible); }

private:
    void showSplits();

    Session& session_;
    QComboBox* corpora_;
    QComboBox* splits_;
    QWidget* runs_;
    Requests counting_;
};

} // namespace statelens
