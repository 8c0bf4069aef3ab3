#pragma once

#include "widgets/parts/warnings_view.h"
#include "widgets/plots/figure_card.h"
#include "widgets/results/point_details.h"

#include "widgets/results/question_cards.h"
#include <QGridLayout>

namespace statelens {

/// A study's questions and figures, filled as its results arrive, above its stages and numbers.
class StudyPanel : public Panel {
public:
    explicit StudyPanel(Session& session);

private:
    QWidget* makeInvitation();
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
    std::vector<FigureCard*> plots_;
    WarningsView* warnings_ = new WarningsView("studyWarnings", 1);
    QLabel* findings_;
    QLabel* note_;
    PointDetails* points_;
    QTabWidget* details_;
    QuestionCards* questions_ = new QuestionCards;
    QPushButton* copy_ = makeButton("Edit a copy", "copyStudy");
    QWidget* content_ = nullptr;
    QWidget* invitation_ = nullptr;
    std::pair<std::string, bool> shownStudy_; ///< its name, and whether it is finished
};

} // namespace statelens
