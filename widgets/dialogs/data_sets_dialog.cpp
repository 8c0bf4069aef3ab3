#include "widgets/dialogs/dialog_frame.h"
#include "widgets/dialogs/dialogs.h"
#include "widgets/parts/open_dialog.h"
#include "workspace/data_sets.h"

#include <QTextBrowser>

namespace statelens {

void showDataSets(QWidget* parent, Session& session) {
    auto* dialog = new DialogFrame(parent, "Public data sets", "Open downloaded files…");
    const auto escaped = [](const std::string& text) { return qs(text).toHtmlEscaped(); };
    QString page;
    for (const DataSet& set : publicDataSets()) {
        page += QString("<p><b>%1</b> · %2<br>%3<br><a href='%4'>%4</a><br><i>Open: %5</i></p>")
                    .arg(escaped(set.name), escaped(set.authors), escaped(set.about), escaped(set.address),
                         escaped(set.files));
    }
    auto* view = new QTextBrowser;
    view->setObjectName("dataSets");
    view->setOpenExternalLinks(true);
    view->setHtml(page);
    dialog->content->addWidget(
        makeHint("StateLens reads these as they are downloaded. Their terms of use are their authors'."));
    dialog->content->addWidget(view, 1);
    QObject::connect(
        dialog, &QDialog::accepted, parent, [parent, &session] { askForTranscripts(parent, session); },
        Qt::QueuedConnection);
    dialog->resize(760, 640);
    dialog->open();
}

} // namespace statelens
