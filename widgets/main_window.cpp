#include "widgets/main_window.h"

#include "runners/detached.h"
#include "support/version.h"
#include "widgets/dialogs/dialog_frame.h"
#include "widgets/dialogs/dialogs.h"
#include "widgets/pages/experiments_page.h"
#include "widgets/pages/metrics_panel.h"
#include "widgets/pages/queue_panel.h"
#include "widgets/pages/start_page.h"
#include "widgets/pages/states_page.h"
#include "widgets/pages/study_panel.h"
#include "widgets/pages/transcripts_page.h"
#include "widgets/parts/banner.h"
#include "widgets/parts/open_dialog.h"
#include "widgets/parts/transcript_picker.h"
#include "widgets/states/beaker_painting.h"
#include "widgets/training/study_form.h"

#include <QCloseEvent>
#include <QListWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>

namespace statelens {
namespace {

/// In the order of Page.
QStringList pageNames() {
    return {"Start", "Transcripts", "States", "Experiments", "Results"};
}

QIcon beakerIcon() {
    using enum alchemy::Colour;
    QPixmap picture(64, 64);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    paintBeaker(painter, {12, 4, 40, 56}, {Purple, Green, Yellow}, Qt::darkGray);
    painter.end();
    return picture;
}

QStringList localFilesOf(const QMimeData& data) {
    QStringList files;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            files.append(url.toLocalFile());
        }
    }
    return files;
}

} // namespace

MainWindow::MainWindow(const std::filesystem::path& workspace, double tourScale)
    : session_(workspace, tourScale), navigation_(new QListWidget), jobs_(makeLabel()), device_(makeLabel()),
      stopGames_(makeButton("Stop making games", "stopGames")) {
    setWindowTitle("StateLens · " + qs(session_.workspace().folder().filename().string()));
    setWindowIcon(beakerIcon());
    setAcceptDrops(true);
    addPages();
    addMenus();
    jobs_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    statusBar()->addWidget(jobs_, 1);
    statusBar()->addPermanentWidget(stopGames_);
    statusBar()->addPermanentWidget(device_);
    stopGames_->hide();
    connect(stopGames_, &QPushButton::clicked, this, [this] { session_.jobs().stop(textWorldJobId); });
    connect(&session_, &Session::columnsWanted, this, [this](const QString& path, const TablePreview& preview) {
        showColumnMapping(this, session_, path, preview);
    });
    connect(&session_, &Session::badRecordsFound, this,
            [this](const QString& path, const ReadOptions& options, const std::vector<std::string>& problems) {
                showBadRecords(this, session_, path, options, problems);
            });
    connect(&session_.jobs(), &JobBoard::changed, this, &MainWindow::showJobs);
    connect(&session_, &Session::devicesChanged, this, &MainWindow::showDevice);
    resize(1320, 840);
    restoreGeometry(QByteArray::fromBase64(QByteArray::fromStdString(session_.windowState().geometry)));
}

MainWindow::~MainWindow() {
    // The pages refer to the session, which would otherwise end before them.
    delete takeCentralWidget();
}

void MainWindow::addPages() {
    auto* results = new QTabWidget;
    results->setObjectName("results");
    results->setDocumentMode(true);
    results->addTab(new StudyPanel(session_), "Studies");
    results->addTab(new MetricsPanel(session_), "Metrics of a run");
    auto* pages = new QStackedWidget;
    pages->addWidget(new StartPage(session_));
    pages->addWidget(new TranscriptsPage(session_));
    pages->addWidget(new StatesPage(session_));
    auto* experiments = new QTabWidget;
    experiments->setObjectName("experiments");
    experiments->setDocumentMode(true);
    experiments->addTab(new ExperimentsPage(session_), "Runs");
    experiments->addTab(new StudyForm(session_), "Studies");
    experiments->addTab(new QueuePanel(session_), "Queue");
    pages->addWidget(experiments);
    pages->addWidget(results);
    auto* picker = new TranscriptPicker(session_);
    auto* splitter = new QSplitter;
    splitter->addWidget(picker);
    splitter->addWidget(pages);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({220, 1000});

    navigation_->setObjectName("navigation");
    navigation_->addItems(pageNames());
    navigation_->setFixedWidth(navigation_->sizeHintForColumn(0) + 44);
    navigation_->setFrameShape(QFrame::NoFrame);
    navigation_->setStyleSheet("QListWidget::item { padding: 11px 14px; }");
    connect(navigation_, &QListWidget::currentRowChanged, this, [this, pages, picker](int row) {
        const auto page = static_cast<Page>(row);
        picker->setVisible(page == Page::Transcripts || page == Page::States);
        pages->setCurrentIndex(row);
        session_.windowState().page = pageNames().value(row).toStdString();
    });
    connect(&session_, &Session::pageWanted, this, [this, results](Page page) {
        navigation_->setCurrentRow(static_cast<int>(page));
        if (page == Page::Results) {
            results->setCurrentIndex(0);
        }
    });

    auto* banner = new Banner;
    connect(&session_, &Session::problem, banner, &Banner::add);
    auto* central = new QWidget;
    auto* column = new QVBoxLayout(central);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(banner);
    column->addLayout(rowOf({navigation_, splitter}), 1);
    setCentralWidget(central);
    navigation_->setCurrentRow(std::max(0, static_cast<int>(pageNames().indexOf(qs(session_.windowState().page)))));
}

void MainWindow::addMenus() {
    const auto add = [this](QMenu* menu, const QString& text, const QKeySequence& keys, const auto& action) {
        QAction* entry = menu->addAction(text);
        entry->setShortcut(keys);
        connect(entry, &QAction::triggered, this, action);
    };
    QMenu* file = menuBar()->addMenu("&File");
    add(file, "&Open transcripts…", QKeySequence::Open, [this] { askForTranscripts(this, session_); });
    add(file, "Open a &folder of transcripts…", {}, [this] {
        if (const QString folder = QFileDialog::getExistingDirectory(this, "Transcripts"); !folder.isEmpty()) {
            session_.importPaths({folder});
        }
    });
    add(file, "Open a &table and map its columns…", {}, [this] {
        if (const QString path = QFileDialog::getOpenFileName(this, "Table"); !path.isEmpty()) {
            session_.mapTable(path);
        }
    });
    add(file, "Public &data sets…", {}, [this] { showDataSets(this, session_); });
    file->addSeparator();
    add(file, "&Generate Alchemy transcripts", {}, [this] { session_.generateSample(); });
    add(file, "Open the TextWorld &sample", {}, [this] { session_.openTextWorldSample(); });
    add(file, "&Make TextWorld games…", {}, [this] { showTextWorldMaker(this, session_); });
    file->addSeparator();
    add(file, "Open or create a &workspace…", {}, [this] {
        const QString folder = QFileDialog::getExistingDirectory(this, "Workspace");
        if (!folder.isEmpty() && Workspace(folder.toStdString()).folder() != session_.workspace().folder()) {
            emit workspaceChosen(folder);
        }
    });
    add(file, "&Quit", Qt::CTRL | Qt::Key_Q, [this] { close(); });

    QMenu* view = menuBar()->addMenu("&View");
    for (int row = 0; row < pageNames().size(); ++row) {
        add(view, pageNames()[row], QString("Ctrl+%1").arg(row + 1), [this, row] { navigation_->setCurrentRow(row); });
    }
    add(menuBar()->addMenu("&Help"), "&About", {}, [this] {
        QMessageBox::about(this, "StateLens",
                           qs(concat("StateLens ", version(), ", with LibTorch ", libTorchVersion(), " and Qt ",
                                     qVersion(), ".\nFree software under the GPL, version 3 or later.")));
    });
}

void MainWindow::showJobs() {
    QStringList lines;
    for (const JobStatus& job : session_.jobs().statuses()) {
        if (job.isActive()) {
            lines.append(qs(job.title) + ": " + describeJob(job));
        }
    }
    jobs_->setText(lines.join("  |  "));
    stopGames_->setVisible(session_.jobs().isActive(textWorldJobId));
    if (isClosing_ && lines.isEmpty()) {
        close();
    }
}

void MainWindow::showDevice() {
    QStringList lines;
    for (const DeviceInfo& device : session_.devices()) {
        if (device.isGpu() || session_.devices().size() == 1) {
            lines.append(qs(concat(device.name, ": ", device.description, " · ", formatBytes(device.usedMemory), " of ",
                                   formatBytes(device.totalMemory))));
        }
    }
    device_->setText(lines.mid(0, 2).join("  |  "));
    device_->setToolTip(plainTip(whyNoGpu().empty() ? lines.join('\n') : "No GPU: " + qs(whyNoGpu())));
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!localFilesOf(*event->mimeData()).isEmpty()) {
        event->acceptProposedAction();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    session_.importPaths(localFilesOf(*event->mimeData()));
    event->acceptProposedAction();
}

void MainWindow::offerBackground() {
    auto* dialog = new DialogFrame(this, "Training is under way", "Go on in the background");
    QPushButton* stop = makeButton("Stop until next time", "stopAndQuit");
    dialog->buttons->addButton(stop, QDialogButtonBox::DestructiveRole);
    dialog->content->addWidget(
        makeHint("A background worker can go on after this window has closed, and the window finds it again. Otherwise "
                 "training saves a checkpoint, and resumes when you come back."));
    connect(dialog, &QDialog::accepted, this, [this] {
        handedOver_ = session_.resumableJobs();
        beginClosing();
    });
    connect(stop, &QPushButton::clicked, this, [this, dialog] {
        dialog->reject();
        beginClosing();
    });
    dialog->open();
}

void MainWindow::beginClosing() {
    if (!std::exchange(isClosing_, true)) {
        session_.windowState().geometry = saveGeometry().toBase64().toStdString();
        session_.close();
        centralWidget()->setEnabled(false);
        QTimer::singleShot(0, this, &MainWindow::showJobs);
    }
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!isClosing_ && !session_.resumableJobs().empty()) {
        offerBackground();
        event->ignore();
        return;
    }
    beginClosing();
    event->setAccepted(session_.jobs().activeIds().empty());
    try {
        if (event->isAccepted() && !handedOver_.empty()) {
            startDetachedWorker(session_.workspace(), std::exchange(handedOver_, {}));
        }
    } catch (const Error& failure) {
        emit session_.problem(QString("No worker could start, so training resumes next time. ") + failure.what());
        event->ignore();
    }
}

} // namespace statelens
