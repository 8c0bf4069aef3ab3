#pragma once

#include "widgets/session/workspace_store.h"

namespace statelens {

/// Keeps the window's state in the workspace, so that it reopens as it was left.
class WindowMemory : public QObject {
public:
    explicit WindowMemory(WorkspaceStore& store);

    WindowState& state() { return state_; }
    /// Writes the state in the background, if it has changed. The first call always writes, so that the user learns of
    /// a read-only workspace before working in it.
    void save();

private:
    WorkspaceStore& store_;
    WindowState state_;
    bool wasUnreadable_ = false;       ///< saving would then replace a file that the user may want to mend
    std::optional<WindowState> saved_; ///< absent until the first save
    std::string lastFailure_;          ///< so that it is told once
};

} // namespace statelens
