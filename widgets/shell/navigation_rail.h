#pragma once

#include <QListWidget>

namespace statelens {

/// The pages, each with its icon, in the order of Page.
class NavigationRail : public QListWidget {
public:
    NavigationRail();
};

} // namespace statelens
