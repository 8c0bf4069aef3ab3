#pragma once

#include "widgets/parts/panel.h"
#include "widgets/parts/warnings_view.h"

namespace statelens {

/// Offers to survey the shown runs that lack it, and shows how far that is, and then the surveys' warnings.
class SurveyBar : public Panel {
public:
    SurveyBar(Session& session, const QString& name, std::string question = "");

private:
    void refresh() override;

    std::string question_; ///< that a survey would answer
    QWidget* offer_;
    QLabel* status_;
    QPushButton* start_;
    QPushButton* stop_;
    WarningsView* warnings_;
};

} // namespace statelens
