#pragma once

#include "widgets/parts/panel.h"

namespace statelens {

/// Offers to survey the shown runs that lack it, and shows how far that is. It takes no room once all have one.
class SurveyBar : public Panel {
public:
    SurveyBar(Session& session, const QString& name);

private:
    void refresh() override;

    QWidget* offer_;
    QLabel* status_;
    QPushButton* start_;
    QPushButton* stop_;
};

} // namespace statelens
