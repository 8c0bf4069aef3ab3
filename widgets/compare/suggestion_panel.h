#pragma once

#include "analysis/survey.h"
#include "widgets/parts/panel.h"
#include "widgets/parts/rows_view.h"

#include <QCheckBox>

namespace statelens {

/// The contexts that run A is least sure of, and that the user has not annotated.
class SuggestionPanel : public Panel {
public:
    explicit SuggestionPanel(Session& session);

private:
    void refresh() override;

    QCheckBox* includesAnnotated_;
    RowsView* contexts_;
    std::vector<Example> examples_;
    std::tuple<std::shared_ptr<const Survey>, std::map<std::string, std::shared_ptr<const LayerStates>>, bool> shown_;
    Requests ranking_;
};

} // namespace statelens
