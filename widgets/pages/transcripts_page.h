#pragma once

#include "widgets/parts/controls.h"
#include "widgets/session/session.h"
#include "widgets/states/state_grid.h"

namespace statelens {

/// What is in the data: the selected transcript's text and states, the audit, and what a model would read.
class TranscriptsPage : public QWidget {
public:
    explicit TranscriptsPage(Session& session);

private:
    void showCorpus();
    void showTranscript();
    void removeCorpus();

    Session& session_;
    QLabel* summary_;
    QComboBox* layers_;
    QPushButton* split_;
    QPushButton* remove_;
    StateGrid* grid_;

    std::pair<std::shared_ptr<const Transcript>, std::string> shown_;
    Requests counting_;
};

} // namespace statelens
