#include "widgets/results/export_menu.h"

#include "studies/study_tables.h"
#include "support/files.h"
#include "widgets/parts/controls.h"
#include "widgets/plots/figure_export.h"

#include <QFileDialog>

namespace statelens {

ExportMenu::ExportMenu(Session& session, QWidget* parent) : QMenu(parent), session_(session) {
    setObjectName("exportMenu");
    connect(addAction("The &report as HTML…"), &QAction::triggered, this, [this] {
        askWhereToSave(parentWidget(), qs(session_.selection().studyName()) + ".html", "*.html",
                       [this, report = session_.selection().study()->report](const std::string& file) {
                           writing_.ask([file, drawn = StudyExport(session_.workspace().studies().store(), report)](
                                            const Task&) { drawn.writeReport(file); });
                       });
    });
    offerTable("Tables as &LaTeX…", "latex", ".tex");
    offerTable("Tables as &Markdown…", "markdown", ".md");
    offerTable("The &plotted numbers as CSV…", "plotted", "-plotted.csv");
    offerTable("Each replicate as &CSV…", "csv", ".csv");
    offerTable("Each replicate as &JSON…", "json", ".json");
    addSeparator();
    connect(addAction("&Figures as PDF, SVG and PNG, with the tables and report, into a folder…"), &QAction::triggered,
            this, &ExportMenu::exportAll);
    connect(&writing_, &Requests::failed, &session, &Session::problem);
}

void ExportMenu::offerTable(const QString& title, const std::string& format, const QString& ending) {
    connect(addAction(title), &QAction::triggered, this, [this, format, ending] {
        askWhereToSave(parentWidget(), qs(session_.selection().studyName()) + ending, "*." + ending.section('.', -1),
                       [this, format, plan = session_.selection().study()->report.plan](const std::string& file) {
                           writing_.ask([=, store = session_.workspace().studies().store()](const Task&) {
                               writeFileAtomically(file, exportTables(store, plan, format));
                           });
                       });
    });
}

void ExportMenu::exportAll() {
    const StudyReport report = session_.selection().study()->report;
    if (const QString folder = QFileDialog::getExistingDirectory(parentWidget(), "Export into"); !folder.isEmpty()) {
        writing_.ask([folder, drawn = StudyExport(session_.workspace().studies().store(), report)](const Task&) {
            drawn.writeAll(folder.toStdString());
        });
    }
}

} // namespace statelens
