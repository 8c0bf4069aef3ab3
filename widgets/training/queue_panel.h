#pragma once

#include "widgets/parts/controls.h"
#include "widgets/session/session.h"

namespace statelens {

/// The window's jobs in the order of their turns.
class QueuePanel : public QWidget {
public:
    explicit QueuePanel(Session& session);

private:
    void refresh();
    std::string selectedId() const;

    Session& session_;
    QTreeWidget* jobs_;
};

} // namespace statelens
