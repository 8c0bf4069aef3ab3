#pragma once

#include "helpers/test_support.h"
#include "widgets/main_window.h"

#include <QAbstractItemModelTester>
#include <qcustomplot.h>

namespace statelens::testing {

inline constexpr int patience = 180'000;
inline constexpr double tourScale = 0.004;

/// The real window, worked by mouse and keyboard.
class Desk {
public:
    explicit Desk(const std::filesystem::path& workspace) : window(workspace, tourScale) {
        window.show();
        for (QAbstractItemView* view :
             {find<QAbstractItemView>("statesGrid"), find<QAbstractItemView>("transcripts")}) {
            new QAbstractItemModelTester(view->model(), &window);
        }
    }

    template <typename Widget>
    Widget* find(const char* name) {
        return window.findChild<Widget*>(name);
    }

    QString text(const char* label) { return find<QLabel>(label)->text(); }
    int rows(const char* view) { return find<QAbstractItemView>(view)->model()->rowCount(); }

    void click(const char* name) {
        QTRY_VERIFY_WITH_TIMEOUT(find<QPushButton>(name) != nullptr, patience);
        auto* button = find<QPushButton>(name);
        QTRY_VERIFY_WITH_TIMEOUT(button->isVisible() && button->isEnabled(), patience);
        QTest::mouseClick(button, Qt::LeftButton);
    }

    void clickCell(const char* name, int row, int column = 0) {
        auto* view = find<QAbstractItemView>(name);
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {},
                          view->visualRect(view->model()->index(row, column)).center());
    }

    void clickTab(const char* name, int index) {
        QTabBar* tabs = find<QTabWidget>(name)->tabBar();
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
    }

    void goTo(Page page) { clickCell("navigation", static_cast<int>(page)); }

    void type(const char* name, const QString& text) {
        find<QLineEdit>(name)->selectAll();
        QTest::keyClicks(find<QLineEdit>(name), text);
    }

    void drop(const std::filesystem::path& file) {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(file.c_str())});
        QDragEnterEvent enter({200, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent release({200, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&window, &enter);
        QApplication::sendEvent(&window, &release);
    }

    void startSmallRun(const std::filesystem::path& data, const QString& steps) {
        drop(data);
        QTRY_VERIFY_WITH_TIMEOUT(rows("transcripts") > 0, patience);
        goTo(Page::Experiments);
        type("max-steps", steps);
        type("batch-size", "4");
        click("startTraining");
    }

    template <typename Widget>
    std::vector<Widget*> visible(const char* name) {
        std::vector<Widget*> shown;
        std::ranges::copy_if(window.findChildren<Widget*>(name), std::back_inserter(shown), &QWidget::isVisible);
        return shown;
    }

    int lossPoints() {
        const QCustomPlot* plot = visible<QCustomPlot>("lossPlot").at(0);
        return plot->graphCount() == 0 ? 0 : plot->graph(0)->dataCount();
    }

    MainWindow window;
};

} // namespace statelens::testing
