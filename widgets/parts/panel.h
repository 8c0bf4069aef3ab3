#pragma once

#include "widgets/parts/controls.h"
#include "widgets/session/session.h"

namespace statelens {

/// A part of a page that follows the session's selection, but only while it can be seen.
class Panel : public QWidget {
protected:
    explicit Panel(Session& session) : session_(session) { follow(&session.selection(), &SelectionModel::changed); }

    /// It is called often, so it has to notice for itself what has changed.
    virtual void refresh() = 0;

    template <typename Sender, typename Signal>
    void follow(const Sender* sender, Signal signal) {
        connect(sender, signal, this, [this] {
            if (isVisible()) {
                refresh();
            }
        });
    }

    void showEvent(QShowEvent* /*event*/) override { refresh(); }

    Session& session_;
};

} // namespace statelens
