#pragma once

#include "training/settings.h"
#include "widgets/session/requests.h"

#include <QLabel>
#include <QTimer>

namespace statelens {

/// Says a model's family, its download and the memory that a run of it needs. It asks the hub only while it is shown.
class ModelOutlookView : public QWidget {
public:
    ModelOutlookView();

    /// On another machine the download and the memory are that machine's, so only the needs are told.
    void describeRun(const TrainingSettings& settings, bool runsHere);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void ask();

    std::optional<TrainingSettings> settings_;
    bool runsHere_ = true;
    QLabel* summary_;
    QLabel* problem_;
    QTimer pause_;
    Requests requests_;
};

} // namespace statelens
