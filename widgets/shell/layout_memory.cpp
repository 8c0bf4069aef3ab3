#include "widgets/shell/layout_memory.h"

#include <QSplitter>
#include <QTabWidget>

namespace statelens {

void rememberLayout(QWidget& root, std::map<std::string, std::string>& memory) {
    const auto recall = [&](const std::string& name) {
        return QByteArray::fromStdString(memory.contains(name) ? memory.at(name) : "");
    };
    for (QSplitter* splitter : root.findChildren<QSplitter*>()) {
        const std::string name = splitter->objectName().toStdString();
        splitter->restoreState(QByteArray::fromBase64(recall(name)));
        QObject::connect(splitter, &QSplitter::splitterMoved, &root,
                         [&memory, splitter, name] { memory[name] = splitter->saveState().toBase64().toStdString(); });
    }
    for (QTabWidget* tabs : root.findChildren<QTabWidget*>()) {
        const std::string name = tabs->objectName().toStdString();
        tabs->setCurrentIndex(recall(name).toInt());
        QObject::connect(tabs, &QTabWidget::currentChanged, &root,
                         [&memory, name](int index) { memory[name] = std::to_string(index); });
    }
}

} // namespace statelens
