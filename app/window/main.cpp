#include "support/version.h"
#include "widgets/main_window.h"
#include "widgets/plots/figure_export.h"
#include "widgets/session/preferences.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QStandardPaths>

#include <iostream>

namespace statelens {
namespace {

/// A window that takes another's place takes its size and its state too.
MainWindow* openWindow(const std::filesystem::path& workspace, const QByteArray& geometry = {}) {
    auto* window = new MainWindow(workspace);
    window->restoreGeometry(geometry);
    Session& session = window->session();
    window->setAttribute(Qt::WA_DeleteOnClose);
    preferences::noteWorkspace(QString::fromStdString(session.workspace().folder()));
    QObject::connect(&session, &Session::workspaceWanted, window, [window](const QString& folder) {
        if (const Workspace other(folder.toStdString()); other.folder() != window->session().workspace().folder()) {
            openWindow(other.folder(), window->saveGeometry());
            window->close();
        }
    });
    window->show();
    return window;
}

int exportStudy(const Workspace& workspace, const std::string& name, const std::filesystem::path& folder,
                const FigureFormat& format) {
    try {
        const StudyShelf shelf = workspace.studies();
        if (!shelf.has(name)) {
            throw FileError(workspace.folder(), concat("has no study \"", name, "\"; it has ",
                                                       shelf.names().empty() ? "none" : join(shelf.names(), ", ")));
        }
        for (const auto& file :
             StudyExport(shelf.store(), readStudyReport(shelf.store(), shelf.read(name)), format).writeAll(folder)) {
            std::cout << file.string() << '\n';
        }
        return 0;
    } catch (const Error& failure) {
        std::cerr << "error: " << failure.what() << '\n';
        return 1;
    }
}

/// It ends the program if the value is no number in the range, as the parser does for its own errors.
double numberOption(const QCommandLineParser& parser, const char* name, double usual, double least, double most) {
    const double value = parser.isSet(name) ? parser.value(name).toDouble() : usual;
    if (!(value >= least && value <= most)) {
        std::cerr << concat("error: --", name, " must be a number from ", least, " to ", most, "\n");
        std::exit(2);
    }
    return value;
}

bool needsNoDisplay(std::string_view argument) {
    return argument.starts_with("--export") || argument.starts_with("--help") || argument == "--version" ||
           argument == "-h" || argument == "-v";
}

} // namespace
} // namespace statelens

int main(int argumentCount, char** arguments) {
    using namespace statelens;
    if (std::any_of(arguments + 1, arguments + argumentCount, needsNoDisplay)) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    const QApplication application(argumentCount, arguments);
    QApplication::setOrganizationName("statelens");
    QApplication::setApplicationName("statelens");
    QApplication::setDesktopFileName("org.statelens.StateLens");
    QApplication::setApplicationVersion(QString::fromStdString(std::string(version())));

    QCommandLineParser parser;
    parser.setApplicationDescription("Does a language model keep track of the world that a text describes?");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption({"workspace", "The folder that holds corpora and runs; by default the last one used.", "DIR"});
    parser.addOption(
        {"export", "Write this study's figures, tables and report, without a window or a display.", "STUDY"});
    parser.addOption(
        {{"o", "output"}, "The folder that --export writes into; by default the current one.", "DIR", "."});
    parser.addOption(
        {"width", "Of the exported figures, in inches; 6.25 by default, and 3.03 for a column of ACL.", "IN"});
    parser.addOption({"height", "Likewise; by default 0.7 of the width.", "IN"});
    parser.addOption({"type-size", "Of their text, in points; 9 by default.", "PT"});
    parser.addPositionalArgument("PATH", "Transcripts to open.", "[PATH...]");
    parser.process(application);

    const QString fallback =
        QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/statelens/workspace";
    const std::string workspace =
        (parser.isSet("workspace") ? parser.value("workspace") : preferences::recentWorkspaces().value(0, fallback))
            .toStdString();
    if (parser.isSet("export")) {
        FigureFormat format;
        format.width = numberOption(parser, "width", format.width, 2, 20);
        format.height = numberOption(parser, "height", 0.7 * format.width, 1, 20);
        format.typePoints = numberOption(parser, "type-size", format.typePoints, 6, 30);
        return exportStudy(Workspace(workspace), parser.value("export").toStdString(),
                           parser.value("output").toStdString(), format);
    }
    applyTheme(preferences::theme());
    openWindow(workspace)->session().importer().importPaths(parser.positionalArguments());
    return QApplication::exec();
}
