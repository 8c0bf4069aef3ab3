#pragma once

#include "widgets/session/session.h"

#include <QMainWindow>

class QLabel;
class QListWidget;
class QProgressBar;
class QPushButton;
class QStackedWidget;

namespace statelens {

class Banner;
class ContextBar;
class EmptyPage;
class ManualWindow;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// `tourScale` is as in QuickTourOptions.
    explicit MainWindow(const std::filesystem::path& workspace, double tourScale = 1);
    ~MainWindow() override;

    Session& session() { return session_; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    /// Waits, without blocking, for training to save its checkpoint.
    void closeEvent(QCloseEvent* event) override;

private:
    void addPages();
    void addStatusBar();
    void connectRequests();
    void showPage();
    void showJobs();
    void showDevice();
    void offerBackground();
    void beginClosing();

    Session session_;
    QListWidget* navigation_;
    QStackedWidget* pages_;
    EmptyPage* empty_;
    QWidget* sidebar_ = nullptr;
    ContextBar* contextBar_;
    Banner* banner_;
    ManualWindow* manual_ = nullptr; ///< made when it is first wanted
    QProgressBar* progress_;
    QLabel* jobs_;
    QLabel* device_;
    QPushButton* stopGames_;
    bool isClosing_ = false;
    std::vector<std::string> handedOver_; ///< the jobs for a detached worker, once they have stopped here
};

} // namespace statelens
