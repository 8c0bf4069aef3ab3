#pragma once

#include <QString>

#include <vector>

namespace statelens {

struct ManualHeading {
    QString title;
    QString link; ///< such as "metrics.md#intervals"
    bool isPageTitle = false;
};

/// The Markdown of a page of docs/, which is built in. It is empty if there is no such page.
QString manualPage(const QString& file);
/// Of every page, in the order in which the manual's front page lists them.
std::vector<ManualHeading> manualHeadings();
/// What a link calls a heading, as on GitHub.
QString anchorOf(const QString& heading);

} // namespace statelens
