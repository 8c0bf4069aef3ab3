#include "widgets/session/window_memory.h"

#include <QTimer>

namespace statelens {

WindowMemory::WindowMemory(WorkspaceStore& store) : store_(store) {
    try {
        state_ = store.workspace().readWindowState();
    } catch (const Error& failure) {
        wasUnreadable_ = true;
        const QString message = QString("%1. The window's layout is not saved until that file is mended or removed.");
        // Nobody is listening until the window has been built.
        QTimer::singleShot(0, this, [this, text = message.arg(failure.what())] { emit store_.problem(text); });
    }
}

void WindowMemory::save() {
    if (wasUnreadable_ || saved_ == state_) {
        return;
    }
    saved_ = state_;
    store_.disk().ask(
        [workspace = store_.workspace(), state = state_](const Task&) -> std::string {
            try {
                workspace.writeWindowState(state);
                return "";
            } catch (const Error& failure) {
                return failure.what();
            }
        },
        [this](const std::string& failure) {
            if (std::exchange(lastFailure_, failure) != failure && !failure.empty()) {
                emit store_.problem(QString::fromStdString(
                    failure + ". You can look at this workspace, but nothing can be saved in it for now."));
            }
        });
}

} // namespace statelens
