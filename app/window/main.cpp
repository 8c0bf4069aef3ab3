#include "support/version.h"
#include "widgets/main_window.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QSettings>
#include <QStandardPaths>

namespace {

const QString lastWorkspaceKey = QStringLiteral("lastWorkspace");

statelens::MainWindow* openWindow(const QString& workspace) {
    auto* window = new statelens::MainWindow(workspace.toStdString());
    window->setAttribute(Qt::WA_DeleteOnClose);
    QSettings().setValue(lastWorkspaceKey, QString::fromStdString(window->session().workspace().folder().string()));
    QObject::connect(window, &statelens::MainWindow::workspaceChosen, window, [window](const QString& other) {
        openWindow(other);
        window->close();
    });
    window->show();
    return window;
}

} // namespace

int main(int argumentCount, char** arguments) {
    const QApplication application(argumentCount, arguments);
    QApplication::setOrganizationName("statelens");
    QApplication::setApplicationName("statelens");
    QApplication::setApplicationVersion(QString::fromStdString(std::string(statelens::version())));

    QCommandLineParser parser;
    parser.setApplicationDescription("Does a language model keep track of the world that a text describes?");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption({"workspace", "The folder that holds corpora and runs; by default the last one used.", "DIR"});
    parser.addPositionalArgument("PATH", "Transcripts to open.", "[PATH...]");
    parser.process(application);

    const QString fallback =
        QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/statelens/workspace";
    statelens::MainWindow* window =
        openWindow(parser.isSet("workspace") ? parser.value("workspace")
                                             : QSettings().value(lastWorkspaceKey, fallback).toString());
    window->session().importPaths(parser.positionalArguments());
    return QApplication::exec();
}
