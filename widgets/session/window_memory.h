#pragma once

#include "widgets/session/workspace_store.h"

namespace statelens {

/// Keeps the window's state in the workspace, so that it reopens as it was left.
class WindowMemory : public QObject {
public:
    explicit WindowMemory(WorkspaceStore& store);

    WindowState& state() { return state_; }
    /// Writes the state in the background, if it has changed.
    void save();

private:
    WorkspaceStore& store_;
    WindowState state_;
    std::optional<WindowState> saved_; ///< absent where saving would replace a file that could not be read
    std::string lastFailure_;          ///< so that it is told once
};

} // namespace statelens
