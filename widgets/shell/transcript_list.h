#pragma once

#include "widgets/parts/controls.h"
#include "widgets/session/session.h"
#include "widgets/shell/transcript_rows.h"

#include <QListView>

namespace statelens {

/// Chooses a transcript from a list that can be searched and sorted by the shown runs' errors, and then the step.
class TranscriptList : public QWidget {
public:
    explicit TranscriptList(Session& session);

    /// To the next or the previous one, as they are listed.
    void moveBy(int rows);

private:
    void refresh();
    void search();
    void showCount();
    void showSelection();
    void surveyShownRuns();
    void moveStep(int by);

    Session& session_;
    QLineEdit* words_;
    QComboBox* order_;
    QListView* list_;
    QLabel* count_;
    QPushButton* survey_;
    QPushButton* previous_;
    QLabel* step_;
    QPushButton* next_;
    TranscriptRowsModel* rows_;
    TranscriptQuery query_;
    bool goesToTop_ = false; ///< once the list is sorted by errors
    Requests searches_;
};

} // namespace statelens
