#include "widgets/main_window.h"

#include "runners/detached.h"
#include "widgets/design/theme.h"
#include "widgets/dialogs/dialog_frame.h"
#include "widgets/dialogs/dialogs.h"
#include "widgets/manual/manual_window.h"
#include "widgets/pages/empty_page.h"
#include "widgets/pages/pages.h"
#include "widgets/shell/banner.h"
#include "widgets/shell/context_bar.h"
#include "widgets/shell/layout_memory.h"
#include "widgets/shell/menus.h"
#include "widgets/shell/navigation_rail.h"
#include "widgets/shell/server_bar.h"
#include "widgets/shell/transcript_list.h"
#include "widgets/states/beaker_painting.h"

#include <QCloseEvent>
#include <QListWidget>
#include <QMimeData>
#include <QProgressBar>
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
    : session_(workspace, tourScale), navigation_(new NavigationRail), pages_(new QStackedWidget),
      empty_(new EmptyPage(session_)), contextBar_(new ContextBar(session_)), banner_(new Banner),
      progress_(new QProgressBar), jobs_(makeHint()), device_(makeHint()),
      stopGames_(makeLinkButton("Stop making games", "stopGames")) {
    setWindowTitle("StateLens · " + qs(session_.workspace().folder().filename().string()));
    setWindowIcon(beakerIcon());
    setAcceptDrops(true);
    addPages();
    addMenus(*this, session_);
    addStatusBar();
    startStyleSheet();
    connectRequests();
    rememberLayout(*this, session_.windowState().layout);
    constexpr QSize frame(8, 40);
    resize(QSize(1400, 880).boundedTo(screen()->availableSize() - frame));
    restoreGeometry(QByteArray::fromBase64(QByteArray::fromStdString(session_.windowState().geometry)));
}

MainWindow::~MainWindow() {
    // The pages refer to the session, which would otherwise end before them.
    delete takeCentralWidget();
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
}

void MainWindow::addPages() {
    QWidgetList pages;
    while (pages.size() < pageNames().size()) {
        pages.append(makePage(static_cast<Page>(pages.size()), session_));
        setLook(pages.last(), "page");
    }
    auto* transcripts = new TranscriptList(session_);
    sidebar_ = transcripts;
    connect(&session_, &Session::neighbourTranscriptWanted, transcripts, &TranscriptList::moveBy);
    QSplitter* splitter = makeSplitter("pages", Qt::Horizontal, {{sidebar_, 1}, {pages_, 5}});
    splitter->setHandleWidth(1);
    QWidget* content = columnOf({banner_, new ServerBar(session_), contextBar_, splitter}, 3);
    content->layout()->setSpacing(0);
    QWidget* central = columnOf({rowOf({navigation_, content})}, 0);
    central->layout()->setSpacing(0);
    setCentralWidget(central);
    // The pages go in last, since each new parent above them would have them all styled again.
    for (QWidget* page : pages) {
        pages_->addWidget(page);
    }
    pages_->addWidget(empty_);

    connect(navigation_, &QListWidget::currentRowChanged, this, &MainWindow::showPage);
    connect(navigation_, &QListWidget::currentRowChanged, banner_, &Banner::dismiss);
    connect(&session_.selection(), &SelectionModel::changed, this, &MainWindow::showPage);
    navigation_->setCurrentRow(std::max(0, static_cast<int>(pageNames().indexOf(qs(session_.windowState().page)))));
}

void MainWindow::addStatusBar() {
    jobs_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    jobs_->setWordWrap(false);
    device_->setWordWrap(false);
    progress_->setAccessibleName("Progress of the running job");
    progress_->setTextVisible(false);
    progress_->setFixedSize(120, 8);
    statusBar()->addWidget(progress_);
    statusBar()->addWidget(jobs_, 1);
    statusBar()->addPermanentWidget(stopGames_);
    statusBar()->addPermanentWidget(device_);
    progress_->hide();
    stopGames_->hide();
    connect(stopGames_, &QPushButton::clicked, this, [this] { session_.jobs().stop(textWorldJobId); });
    connect(&session_.jobs(), &JobBoard::changed, this, &MainWindow::showJobs);
    connect(&session_.store(), &WorkspaceStore::devicesChanged, this, &MainWindow::showDevice);
}

void MainWindow::connectRequests() {
    const auto goTo = [this](Page page) { navigation_->setCurrentRow(static_cast<int>(page)); };
    connect(&session_, &Session::pageWanted, this, goTo);
    connect(&session_, &Session::planWanted, this, [goTo] { goTo(Page::Experiments); });
    connect(&session_, &Session::insideWanted, this, [goTo] { goTo(Page::Inside); });
    connect(&session_, &Session::studyWanted, this, [goTo] { goTo(Page::Experiments); });
    connect(&session_, &Session::resultWanted, this, [this, goTo](Page page) {
        tabsOf(*pages_->widget(static_cast<int>(page)))->setCurrentIndex(0);
        goTo(page);
    });
    connect(&session_, &Session::problem, banner_, &Banner::add);
    connect(&session_, &Session::worldWanted, this,
            [this](const WorldFiles& files) { showWorld(this, session_, files); });
    connect(&session_, &Session::readingWanted, this,
            [this](const ReadingQuestion& question) { showReadingChoices(this, session_, question); });
    connect(&session_, &Session::badRecordsFound, this,
            [this](const QString& path, const ReadOptions& options, const std::vector<std::string>& problems) {
                showBadRecords(this, session_, path, options, problems);
            });
    connect(&session_, &Session::manualWanted, this, [this](const QString& link) {
        if (manual_ == nullptr) {
            manual_ = new ManualWindow(this);
        }
        manual_->follow(link);
    });
}

void MainWindow::showPage() {
    const int row = std::max(0, navigation_->currentRow());
    const auto page = static_cast<Page>(row);
    const bool isEmpty = empty_->standIn(page);
    const bool showsTranscript =
        page > Page::Start && page < Page::Experiments && !session_.selection().corpusId().empty();
    sidebar_->setVisible(showsTranscript);
    contextBar_->setVisible(showsTranscript);
    contextBar_->setRunsVisible(!session_.selection().usableRuns().empty());
    pages_->setCurrentWidget(isEmpty ? empty_ : pages_->widget(row));
    session_.windowState().page = pageNames()[row].toStdString();
}

void MainWindow::showJobs() {
    QStringList lines;
    for (const JobStatus& job : session_.jobs().statuses()) {
        if (job.isActive()) {
            lines.append(qs(job.title) + ": " + describeJob(job));
        }
        if (job.state == JobState::Running && job.progress.total > 0) {
            progress_->setValue(static_cast<int>(100 * job.progress.done / job.progress.total));
        }
    }
    progress_->setVisible(!lines.isEmpty());
    jobs_->setText(lines.join("  |  "));
    stopGames_->setVisible(session_.jobs().isActive(textWorldJobId));
    if (isClosing_ && lines.isEmpty()) {
        close();
    }
}

void MainWindow::showDevice() {
    QStringList lines;
    for (const DeviceInfo& device : session_.store().devices()) {
        if (device.isGpu() || session_.store().devices().size() == 1) {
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
    session_.importer().importPaths(localFilesOf(*event->mimeData()));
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
        handedOver_ = session_.launcher().resumableJobs();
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
    if (!isClosing_ && !session_.launcher().resumableJobs().empty()) {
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
