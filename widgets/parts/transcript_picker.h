#pragma once

#include "widgets/parts/controls.h"
#include "widgets/session/session.h"

#include <QLineEdit>
#include <QListView>

namespace statelens {

class TranscriptListModel;

/// Chooses the corpus and its split, a transcript from a searchable list, and the step.
class TranscriptPicker : public QWidget {
public:
    explicit TranscriptPicker(Session& session);

private:
    void search();
    void showSelection();
    void showSplits();
    void moveStep(int by);

    Session& session_;
    QComboBox* corpora_;
    QComboBox* splits_;
    QLineEdit* query_;
    QListView* list_;
    QLabel* count_;
    QPushButton* previous_;
    QLabel* step_;
    QPushButton* next_;
    TranscriptListModel* model_;
    std::string searchedSplit_;
    Requests counting_;
    Requests searches_;
};

std::vector<Choice> corpusChoices(const Catalogue& catalogue);
/// Without the studies' test data.
std::vector<Choice> importedCorpusChoices(const Catalogue& catalogue);
/// Tiny, the usual pretrained models and the runs, by their model setting.
std::vector<Choice> modelChoices(const Catalogue& catalogue);
/// The runs that have saved a model.
std::vector<Choice> runChoices(const Catalogue& catalogue);

} // namespace statelens
