#pragma once

#include "widgets/parts/panel.h"
#include "widgets/parts/warnings_view.h"

namespace statelens {

/// Offers to survey the shown runs that lack it, and shows how far that is, and then the surveys' warnings.
class SurveyBar : public Panel {
public:
    SurveyBar(Session& session, const QString& name);

private:
    void refresh() override;

    QWidget* offer_;
    QLabel* status_;
    QPushButton* start_;
    QPushButton* stop_;
    WarningsView* warnings_;
};

} // namespace statelens
