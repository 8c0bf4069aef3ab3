#include "widgets/inside/tool_panel.h"

#include "interpret/kept_findings.h"

namespace statelens {
namespace {

/// The corpus that the inquiry is put to, and the inquiry with its cell in that corpus.
std::pair<Corpus, Inquiry> posed(const InsideSubject& subject, Inquiry inquiry) {
    std::pair<Corpus, EntityAt> part = subject.inSplit();
    if (inquiry.cell) {
        inquiry.cell = part.second;
    }
    return {std::move(part.first), std::move(inquiry)};
}

Rows rowsOfDetails(const TextTable& table) {
    Rows rows;
    std::ranges::transform(table.header, std::back_inserter(rows.headers), qs);
    std::vector<std::size_t> lengths(table.header.size());
    for (const std::vector<std::string>& texts : table.rows) {
        TableRow& row = rows.rows.emplace_back();
        for (const std::string& text : texts) {
            lengths.at(row.size()) += text.size();
            bool isNumber = false;
            const double number = qs(text).toDouble(&isNumber);
            row.push_back(isNumber ? TableCell(text, number) : TableCell(text));
        }
    }
    rows.stretched = static_cast<int>(std::ranges::max_element(lengths) - lengths.begin());
    return rows;
}

} // namespace

ToolPanel::ToolPanel(Session& session, const QString& name, const QString& action)
    : session_(session), card_(new FindingCard), details_(new RowsView(name + "Details", "What lies behind the map")),
      start_(makePrimaryButton(action, name + "Start")), stop_(makeButton("Stop", name + "Stop")),
      progress_(titled(new QProgressBar, "Progress")), status_(makeHint({}, name + "Status")) {
    details_->setParent(this);
    progress_->setTextVisible(false);
    progress_->setFixedSize(120, 8);
    connect(start_, &QPushButton::clicked, this, &ToolPanel::start);
    connect(stop_, &QPushButton::clicked, this, [this] {
        work_.cancel();
        setBusy(false);
        card_->clear("It was stopped.");
    });
    connect(&work_, &Requests::progressed, this, [this](const Progress& progress) {
        progress_->setRange(0, progress.total > 0 ? 100 : 0);
        progress_->setValue(static_cast<int>(100 * progress.done / std::max<std::int64_t>(1, progress.total)));
        card_->clear(qs(
            concat(progress.activity, progress.total > 0 ? concat(": ", progress.done, " of ", progress.total) : "…")));
    });
    connect(&work_, &Requests::noticed, this, [this](const QString& message) {
        status_->setText(message);
        status_->show();
    });
    connect(&work_, &Requests::failed, this, [this](const QString& message) {
        setBusy(false);
        card_->clear(message.left(1).toUpper() + message.mid(1) + '.');
    });
    connect(card_, &FindingCard::failed, &session, &Session::problem);
}

void ToolPanel::layOut(std::initializer_list<QWidget*> controls, QWidget* beside, Qt::Orientation orientation) {
    QHBoxLayout* row = rowOf(controls);
    row->addStretch();
    for (QWidget* widget : std::initializer_list<QWidget*>{progress_, stop_, start_}) {
        row->addWidget(widget);
    }
    details_->setVisible(beside != nullptr);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, design::space(Space::Medium), 0, 0);
    layout->addLayout(row);
    layout->addWidget(status_);
    if (beside != nullptr) {
        layout->addWidget(makeSplitter(start_->objectName() + "Parts", orientation, {{card_, 3}, {beside, 2}}), 1);
    } else {
        layout->addWidget(card_, 1);
    }
    status_->hide();
    setBusy(false);
}

void ToolPanel::point(const InsideSubject& subject) {
    if (subject_ == subject) {
        return;
    }
    const std::optional<InsideSubject> before = std::exchange(subject_, subject);
    subjectChanged();
    // A sweep over the whole split goes on while the user moves from cell to cell.
    if (!before || !before->hasSameDataAs(subject) || inquiry().cell) {
        ask();
    }
}

void ToolPanel::setBusy(bool isBusy) {
    progress_->setRange(0, 0);
    progress_->setVisible(isBusy);
    stop_->setVisible(isBusy);
    start_->setVisible(!isBusy);
}

void ToolPanel::ask() {
    if (!subject_) {
        return;
    }
    work_.cancel();
    setBusy(false);
    status_->hide();
    card_->clear({});
    details_->setRows({});
    work_.ask(
        [about = subject(), wanted = inquiry()](const Task&) {
            const auto [corpus, asked] = posed(about, wanted);
            return KeptFindings(about.shown.run.folder).find(keyInRun(about.shown.run.record.value(), corpus, asked));
        },
        [this](const std::optional<Finding>& kept) {
            if (kept) {
                display(*kept);
            } else if (offer().isEmpty()) {
                start();
            } else {
                card_->clear(offer());
            }
        });
}

void ToolPanel::start() {
    if (!subject_) {
        return;
    }
    work_.cancel();
    setBusy(true);
    card_->clear("Starting…");
    work_.ask(
        [about = subject(), wanted = inquiry(), isQuick = offer().isEmpty(),
         models = session_.exactModels()](const Task& task) {
            const std::pair<Corpus, Inquiry> question = posed(about, wanted);
            const auto answer = [&](const Predictor& predictor) {
                return inquireAndKeep(predictor, question.first, question.second, task);
            };
            // Slow work gets a model of its own, so that the other pages need not wait for theirs.
            return isQuick ? models->with(about.shown.run, task, answer)
                           : answer(*openPredictor(about.shown.run.folder, {.mayDownload = false}, task));
        },
        [this](const Finding& finding) {
            display(finding);
            emit findingKept();
        });
}

void ToolPanel::openKept(const std::string& key) {
    work_.cancel();
    work_.ask([folder = subject().shown.run.folder, key](const Task&) { return KeptFindings(folder).find(key); },
              [this](const std::optional<Finding>& kept) {
                  setBusy(false);
                  if (kept) {
                      display(*kept);
                  } else {
                      card_->clear("That finding is no longer in the run's folder.");
                  }
              });
}

void ToolPanel::display(const Finding& finding) {
    setBusy(false);
    card_->display(finding);
    details_->setRows(rowsOfDetails(finding.details));
}

} // namespace statelens
