#pragma once

#include "helpers/test_support.h"
#include "widgets/main_window.h"

#include <qcustomplot.h>

namespace statelens::testing {

inline constexpr int patience = 120'000;

/// Keeps the window's preferences away from the user's own.
struct ScratchPreferences : ScratchFolder {
    ScratchPreferences();
};

/// The real window, worked by mouse and keyboard. Widgets are found by name.
class WindowDriver {
    ScratchPreferences preferences_;

public:
    explicit WindowDriver(const std::filesystem::path& workspace, double tourScale = 0.004);

    template <typename Widget>
    Widget* find(const QString& name) {
        return window.findChild<Widget*>(name);
    }

    template <typename Widget>
    std::vector<Widget*> visible(const char* name) {
        std::vector<Widget*> shown;
        std::ranges::copy_if(window.findChildren<Widget*>(name), std::back_inserter(shown), &QWidget::isVisible);
        return shown;
    }

    Session& session() { return window.session(); }
    /// Of a label or a text view; of the visible one at `index` where several have the name.
    QString text(const char* name, std::size_t index = 0);
    int rows(const char* view);
    QString cell(const char* view, int row, int column);
    QStringList column(const char* view, int column);
    int lossPoints();
    /// Of the first figure that is shown, or 0.
    int figureGraphs();
    /// Compare has rows as soon as any one of its columns has been read.
    bool areComparedColumnsReady();

    void click(const char* button);
    void clickCell(const char* view, int row, int column = 0, Qt::KeyboardModifiers modifiers = {});
    void openRow(const char* view, int row);
    void clickTab(const char* tabs, int index);
    /// The first place at which the visible text view shows these words.
    void clickWords(const char* view, const QString& words);
    void tick(const char* checkBox);
    /// With the focus on the widget, so that its shortcuts apply.
    void press(QWidget* widget, Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    /// By the arrow keys, the first entry that holds these words.
    void choose(const char* comboBox, const QString& words);
    void type(const char* field, const QString& text);
    void goTo(Page page, const char* tabs = nullptr, int tab = 0);
    /// Types into the open picker, and takes its first entry.
    void pick(const QString& words);
    void editCell(const char* view, int row, const QString& text);
    /// Shows just these, in this order.
    void showRuns(const QStringList& names);
    void trigger(const QString& actionText);
    /// Answers the dialog that asks where to save, and waits for the file.
    void saveAs(const std::filesystem::path& file);
    void drop(const std::filesystem::path& file);
    void startSmallRun(const std::filesystem::path& data, const QString& steps);

    MainWindow window;
};

QCPGraph* graphNamed(const QCustomPlot& plot, const QString& name);

} // namespace statelens::testing
