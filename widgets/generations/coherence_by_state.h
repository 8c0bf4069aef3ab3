#pragma once

#include "analysis/survey.h"
#include "widgets/parts/panel.h"

namespace statelens {

/// Says for each shown run how coherent its samples are where its state is right, and where it is wrong. That tells a
/// model that has lost track from one that ignores what it knows.
class CoherenceByState : public Panel {
public:
    CoherenceByState(Session& session, const QString& name);

private:
    void refresh() override;

    QLabel* text_;
    std::vector<std::pair<ShownRun, std::shared_ptr<const Survey>>> shown_;
    Requests counting_;
};

} // namespace statelens
