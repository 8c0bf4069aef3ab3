#include "widgets/manual/manual_pages.h"

#include <QFile>
#include <QRegularExpression>

namespace statelens {

QString manualPage(const QString& file) {
    QFile page(":/manual/" + file);
    return page.open(QIODevice::ReadOnly) ? QString(page.readAll()) : QString();
}

QString anchorOf(const QString& heading) {
    return heading.toLower()
        .remove(QRegularExpression(R"([^\w\- ])", QRegularExpression::UseUnicodePropertiesOption))
        .replace(' ', '-');
}

std::vector<ManualHeading> manualHeadings() {
    QStringList files{"README.md"};
    for (const auto& link : QRegularExpression(R"(\]\(([\w-]+\.md))").globalMatch(manualPage(files.front()))) {
        files.append(link.captured(1));
    }
    files.removeDuplicates();
    std::vector<ManualHeading> headings;
    for (const QString& file : files) {
        bool isInCode = false;
        QString pageTitle;
        for (const QString& line : manualPage(file).split('\n')) {
            if (line.startsWith("```")) {
                isInCode = !isInCode;
            }
            if (isInCode || !line.startsWith('#')) {
                continue;
            }
            const QString title = line.section(' ', 1).remove('`').remove('*');
            if (pageTitle.isEmpty()) {
                pageTitle = title;
                headings.push_back({title, file, true});
            } else {
                headings.push_back({pageTitle + ": " + title, file + '#' + anchorOf(title)});
            }
        }
    }
    return headings;
}

} // namespace statelens
