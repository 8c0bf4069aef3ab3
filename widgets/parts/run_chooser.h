#pragma once

#include "widgets/parts/panel.h"

#include <QListWidget>

namespace statelens {

/// Ticks the runs that stand side by side. They are called A, B and so on, in the order in which they were ticked.
class RunChooser : public Panel {
public:
    explicit RunChooser(Session& session);

private:
    void refresh() override;

    QListWidget* list_;
};

std::vector<Choice> shownRunChoices(const std::vector<ShownRun>& runs);

} // namespace statelens
