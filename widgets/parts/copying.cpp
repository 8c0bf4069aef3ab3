#include "widgets/parts/copying.h"

#include "support/text_table.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>

namespace statelens {
namespace {

void addRow(TextTable& table, const QModelIndex& row, bool withChildren) {
    const QAbstractItemModel& model = *row.model();
    auto& cells = table.rows.emplace_back();
    for (int column = 0; column < model.columnCount(row.parent()); ++column) {
        cells.push_back(row.siblingAtColumn(column).data().toString().toStdString());
    }
    for (int child = 0; withChildren && child < model.rowCount(row); ++child) {
        addRow(table, model.index(child, 0, row), true);
    }
}

TextTable selectedRows(const QAbstractItemView& view) {
    QModelIndexList rows = view.selectionModel()->selectedRows();
    if (rows.isEmpty() && view.currentIndex().isValid()) {
        rows.append(view.currentIndex());
    }
    std::sort(rows.begin(), rows.end());
    TextTable table;
    for (const QModelIndex& row : rows) {
        addRow(table, row, false);
    }
    return table;
}

TextTable allRows(const QAbstractItemView& view) {
    const QAbstractItemModel& model = *view.model();
    TextTable table;
    for (int column = 0; column < model.columnCount(); ++column) {
        table.header.push_back(model.headerData(column, Qt::Horizontal).toString().toStdString());
    }
    for (int row = 0; row < model.rowCount(); ++row) {
        addRow(table, model.index(row, 0), true);
    }
    return table;
}

} // namespace

void makeCopyable(QAbstractItemView* view) {
    const auto offer = [view](const char* title, const char* keys, TextTable (*rows)(const QAbstractItemView&),
                              std::string (*write)(const TextTable&)) {
        auto* action = new QAction(title, view);
        action->setShortcut(QString(keys));
        action->setShortcutContext(Qt::WidgetShortcut);
        view->addAction(action);
        QObject::connect(action, &QAction::triggered, view,
                         [=] { QGuiApplication::clipboard()->setText(QString::fromStdString(write(rows(*view)))); });
    };
    offer("Copy", "Ctrl+C", selectedRows, toTsv);
    offer("Copy the table", "Ctrl+Shift+C", allRows, toTsv);
    offer("Copy the table as Markdown", "", allRows, toMarkdown);
    offer("Copy the table as LaTeX", "", allRows, toLatex);
    view->setContextMenuPolicy(Qt::ActionsContextMenu);
}

} // namespace statelens
