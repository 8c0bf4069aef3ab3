#pragma once

#include "widgets/session/session.h"

#include <QFrame>

namespace statelens {

/// Stands above the pages while the workspace has runs that would send text to a server which the user has not agreed
/// to, and lets the user agree.
class ServerBar : public QFrame {
public:
    explicit ServerBar(Session& session);

private:
    void review();

    Session& session_;
};

} // namespace statelens
