#pragma once

#include "widgets/parts/controls.h"
#include "widgets/session/session.h"

#include <QGridLayout>

namespace statelens {

/// What to do first.
class StartPage : public QWidget {
public:
    explicit StartPage(Session& session);

private:
    void addOffer(QPushButton* button, const QString& explanation);

    QGridLayout* offers_;
};

} // namespace statelens
