#pragma once

#include "widgets/parts/controls.h"
#include "widgets/session/session.h"

namespace statelens {

/// Stands in for a page that has nothing to show yet, and offers the next step.
class EmptyPage : public QWidget {
public:
    explicit EmptyPage(Session& session);

    /// Readies itself for the page, and says whether it is needed there.
    bool standIn(Page page);

private:
    Session& session_;
    QLabel* heading_;
    QLabel* explanation_;
    QWidget* forCorpus_;
    QWidget* forRun_;
};

} // namespace statelens
