#pragma once

#include "widgets/parts/controls.h"
#include "widgets/session/session.h"

#include <QLineEdit>
#include <QListView>

namespace statelens {

class TranscriptListModel;

/// Chooses the corpus and, from a searchable list, the transcript.
class TranscriptPicker : public QWidget {
public:
    explicit TranscriptPicker(Session& session);

private:
    void search();
    void showSelection();

    Session& session_;
    QComboBox* corpora_;
    QLineEdit* query_;
    QListView* list_;
    QLabel* count_;
    TranscriptListModel* model_;
    Requests searches_;
};

std::vector<Choice> corpusChoices(const Catalogue& catalogue);
/// Tiny, the usual pretrained models and the runs, by their model setting.
std::vector<Choice> modelChoices(const Catalogue& catalogue);
/// The runs that have saved a model.
std::vector<Choice> runChoices(const Catalogue& catalogue);

} // namespace statelens
