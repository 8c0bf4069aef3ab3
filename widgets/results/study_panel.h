#pragma once

#include "widgets/parts/warnings_view.h"
#include "widgets/plots/figure_plot.h"
#include "widgets/results/point_details.h"

#include <QGridLayout>

namespace statelens {

/// A study's figures and findings, filled as its results arrive, above its stages and numbers.
class StudyPanel : public Panel {
public:
    explicit StudyPanel(Session& session);

private:
    void refresh() override;
    void showFigures(const StudyReport& report);
    void showProgress();
    /// The study's runs whose weights are on its host and not here.
    std::vector<const RunEntry*> runsToFetch() const;
    void removeStudy();

    QComboBox* studies_;
    QPushButton* run_;
    QPushButton* stop_;
    QPushButton* fetch_;
    QPushButton* export_;
    QPushButton* remove_;
    QLabel* status_;
    QGridLayout* figureGrid_;
    std::vector<FigurePlot*> plots_;
    WarningsView* warnings_ = new WarningsView("studyWarnings", 3);
    QLabel* findings_;
    QLabel* note_;
    PointDetails* points_;
    QTabWidget* details_;
};

} // namespace statelens
