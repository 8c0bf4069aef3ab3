#pragma once

#include "widgets/parts/controls.h"
#include "widgets/session/session.h"

namespace statelens {

/// Says what StateLens is for, and leads to the example first, and then to the user's own data.
class StartPage : public QWidget {
public:
    explicit StartPage(Session& session);

private:
    QWidget* makeInvitation();
    QLayout* makeOffers();
    QLayout* makeOtherData();
    QWidget* makeWorkspaces();

    Session& session_;
};

} // namespace statelens
