#include "widgets/main_window.h"

#include "runners/detached.h"
#include "widgets/dialogs/dialog_frame.h"
#include "widgets/dialogs/dialogs.h"
#include "widgets/menus.h"
#include "widgets/pages/empty_page.h"
#include "widgets/pages/pages.h"
#include "widgets/parts/banner.h"
#include "widgets/parts/layout_memory.h"
#include "widgets/parts/run_chooser.h"
#include "widgets/parts/server_bar.h"
#include "widgets/parts/transcript_picker.h"
#include "widgets/states/beaker_painting.h"

#include <QCloseEvent>
#include <QListWidget>

#include <QMimeData>
#include <QScreen>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>

namespace statelens {
namespace {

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
    : session_(workspace, tourScale), navigation_(new QListWidget), pages_(new QStackedWidget),
      empty_(new EmptyPage(session_)), jobs_(makeLabel()), device_(makeLabel()),
      stopGames_(makeButton("Stop making games", "stopGames")) {
    setWindowTitle("StateLens · " + qs(session_.workspace().folder().filename().string()));
    setWindowIcon(beakerIcon());
    setAcceptDrops(true);
    addPages();
    addMenus(*this, session_);
    rememberLayout(*this, session_.windowState().layout);
    jobs_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    statusBar()->addWidget(jobs_, 1);
    statusBar()->addPermanentWidget(stopGames_);
    statusBar()->addPermanentWidget(device_);
    stopGames_->hide();
    connect(stopGames_, &QPushButton::clicked, this, [this] { session_.jobs().stop(textWorldJobId); });
    connect(&session_, &Session::worldWanted, this,
            [this](const WorldFiles& files) { showWorld(this, session_, files); });
    connect(&session_, &Session::readingWanted, this,
            [this](const ReadingQuestion& question) { showReadingChoices(this, session_, question); });
    connect(&session_, &Session::badRecordsFound, this,
            [this](const QString& path, const ReadOptions& options, const std::vector<std::string>& problems) {
                showBadRecords(this, session_, path, options, problems);
            });
    connect(&session_.jobs(), &JobBoard::changed, this, &MainWindow::showJobs);
    connect(&session_, &Session::devicesChanged, this, &MainWindow::showDevice);
    constexpr QSize frame(8, 40);
    resize(QSize(1400, 880).boundedTo(screen()->availableSize() - frame));
    restoreGeometry(QByteArray::fromBase64(QByteArray::fromStdString(session_.windowState().geometry)));
}

MainWindow::~MainWindow() {
    // The pages refer to the session, which would otherwise end before them.
    delete takeCentralWidget();
}

void MainWindow::addPages() {
    navigation_->setObjectName("navigation");
    navigation_->setAccessibleName("Pages");
    navigation_->setFrameShape(QFrame::NoFrame);
    for (const QString& name : pageNames()) {
        pages_->addWidget(makePage(static_cast<Page>(pages_->count()), session_));
        (new QListWidgetItem("  " + name, navigation_))->setSizeHint({0, 2 * fontMetrics().height() + 8});
    }
    navigation_->setFixedWidth(fontMetrics().horizontalAdvance("Generations") + 40);
    pages_->addWidget(empty_);
    runChooser_ = new RunChooser(session_);
    sidebar_ = makeSplitter("sidebar", Qt::Vertical, {{new TranscriptPicker(session_), 3}, {runChooser_, 2}});
    sidebar_->setContentsMargins(0, 8, 0, 8);
    QSplitter* splitter = makeSplitter("pages", Qt::Horizontal, {{sidebar_, 2}, {pages_, 9}});

    connect(navigation_, &QListWidget::currentRowChanged, this, &MainWindow::showPage);
    connect(&session_, &Session::selectionChanged, this, &MainWindow::showPage);
    connect(&session_, &Session::planWanted, this,
            [this] { navigation_->setCurrentRow(static_cast<int>(Page::Experiments)); });
    connect(&session_, &Session::pageWanted, this,
            [this](Page page) { navigation_->setCurrentRow(static_cast<int>(page)); });
    connect(&session_, &Session::resultWanted, this, [this](Page page) {
        static_cast<QTabWidget*>(pages_->widget(static_cast<int>(page)))->setCurrentIndex(0);
        emit session_.pageWanted(page);
    });

    auto* banner = new Banner;
    connect(&session_, &Session::problem, banner, &Banner::add);
    auto* central = new QWidget;
    auto* column = new QVBoxLayout(central);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(banner);
    column->addWidget(new ServerBar(session_));
    column->addLayout(rowOf({navigation_, splitter}), 1);
    setCentralWidget(central);
    navigation_->setCurrentRow(std::max(0, static_cast<int>(pageNames().indexOf(qs(session_.windowState().page)))));
}

void MainWindow::showPage() {
    const int row = std::max(0, navigation_->currentRow());
    const auto page = static_cast<Page>(row);
    const bool isEmpty = empty_->standIn(page);
    sidebar_->setVisible(page > Page::Start && page < Page::Experiments && !session_.selection().corpus.empty());
    runChooser_->setVisible(page != Page::Transcripts && !session_.usableRuns().empty());
    pages_->setCurrentWidget(isEmpty ? empty_ : pages_->widget(row));
    session_.windowState().page = pageNames()[row].toStdString();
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
    // A card that cannot be used is the reason why training is slow, so it is not left to a tooltip.
    if (!gpuFaults().empty()) {
        lines.prepend("A GPU cannot be used");
    }
    device_->setText(lines.mid(0, 2).join("  |  "));
    const QString faults = qs(whyNoGpu().empty() ? join(gpuFaults(), "\n") : "No GPU: " + whyNoGpu());
    device_->setToolTip(plainTip((lines.join('\n') + '\n' + faults).trimmed()));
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
            std::vector<Work> all;
            for (const std::string& id : std::exchange(handedOver_, {})) {
                all.push_back(Work::withId(session_.workspace(), id));
            }
            startDetachedWorker(all, {});
        }
    } catch (const Error& failure) {
        emit session_.problem(QString("No worker could start, so training resumes next time. ") + failure.what());
        event->ignore();
    }
}

} // namespace statelens
