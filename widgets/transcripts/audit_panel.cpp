#include "widgets/transcripts/audit_panel.h"

#include "hub/model_hub.h"
#include "widgets/parts/choices.h"

namespace statelens {
namespace {

constexpr int transcriptRole = Qt::UserRole;
constexpr int stepRole = Qt::UserRole + 1;

QTreeWidgetItem* addSection(QTreeWidget* report, const QString& title, bool isExpanded) {
    auto* section = new QTreeWidgetItem(report, {title});
    QFont bold = report->font();
    bold.setBold(true);
    section->setFont(0, bold);
    section->setExpanded(isExpanded);
    return section;
}

void addLine(QTreeWidgetItem* section, const std::string& text) {
    auto* line = new QTreeWidgetItem(section, {qs(text).simplified()});
    line->setToolTip(0, plainTip(qs(text)));
}

} // namespace

AuditPanel::AuditPanel(Session& session)
    : session_(session), models_(makeCombo("auditModel")), whole_(new QCheckBox("Every transcript")),
      status_(makeLabel({}, "auditStatus")), report_(makeTable({""}, 0, "audit")) {
    report_->setAccessibleName("The audit");
    report_->setHeaderHidden(true);
    report_->setRootIsDecorated(true);
    models_->setMinimumContentsLength(24);
    QHBoxLayout* top = rowOf({makeLabel("Model"), models_, whole_, status_});
    top->setStretch(3, 1);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(top);
    layout->addWidget(report_, 1);

    connect(models_, &QComboBox::currentIndexChanged, this, &AuditPanel::refresh);
    connect(whole_, &QCheckBox::toggled, this, &AuditPanel::refresh);
    connect(&session.selection(), &SelectionModel::corpusChanged, this, &AuditPanel::refresh);
    connect(&auditing_, &Requests::failed, status_, &QLabel::setText);
    connect(report_, &QTreeWidget::itemClicked, report_, &QTreeWidget::itemActivated);
    connect(report_, &QTreeWidget::itemActivated, this, [this](const QTreeWidgetItem* line) {
        if (const QVariant transcript = line->data(0, transcriptRole); transcript.isValid()) {
            session_.selection().selectTranscript(transcript.toString().toStdString());
            session_.selection().selectCell(line->data(0, stepRole).toULongLong(), "");
            emit caseOpened();
        }
    });
}

void AuditPanel::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void AuditPanel::refresh() {
    if (!isVisible()) {
        return;
    }
    setChoices(models_, modelChoices(session_.catalogue()), chosenId(models_));
    const std::shared_ptr<const Corpus> corpus = session_.selection().corpus();
    const auto& [shownCorpus, shownModel, shownWhole] = shown_;
    if (corpus && shownCorpus.lock() == corpus && shownModel == chosenId(models_) &&
        shownWhole == whole_->isChecked()) {
        return;
    }
    shown_ = {corpus, chosenId(models_), whole_->isChecked()};
    auditing_.cancel();
    report_->clear();
    status_->setText(corpus ? "Auditing…" : "");
    AuditOptions options{.model = chosenId(models_)};
    options.mostSteps = whole_->isChecked() ? 0 : options.mostSteps;
    if (corpus) {
        auditing_.ask(
            [corpus, options](const Task& task) { return auditCorpus(*corpus, options, locateTokenizer, task); },
            [this](const Audit& audit) { display(audit); });
    }
}

void AuditPanel::display(const Audit& audit) {
    status_->setText(
        audit.sampledTranscripts < audit.transcripts
            ? QString("The checks of wording read a sample of %1 transcripts.").arg(audit.sampledTranscripts)
            : "Click a case to open its step.");
    QTreeWidgetItem* sizes = addSection(report_, "Sizes", true);
    addLine(sizes, concat(audit.transcripts, " transcripts, ", audit.steps, " steps, ", audit.contexts, " contexts",
                          audit.pairs > 0 ? concat(", ", audit.pairs, " pairs of stories") : ""));
    for (const auto& [split, size] : audit.splits) {
        addLine(sizes, concat(split.empty() ? "no split" : split, ": ", size, " transcripts"));
    }
    QTreeWidgetItem* coverage =
        addSection(report_, audit.annotatedSteps.empty() ? "No step is annotated" : "Annotated steps", true);
    for (const auto& [layer, steps] : audit.annotatedSteps) {
        addLine(coverage, concat(layer, ": ", steps, " (",
                                 formatPercent(static_cast<double>(steps) / static_cast<double>(audit.steps)), ")",
                                 layer == audit.layer ? ", checked below" : ""));
    }
    for (const AuditFinding& finding : audit.findings) {
        QTreeWidgetItem* section =
            addSection(report_, (finding.count == 0 ? "✓ " : "⚠ ") + qs(describe(finding)), false);
        for (const AuditCase& one : finding.cases) {
            addLine(section, concat(one.transcript, ", step ", one.step, ": ", one.detail));
            section->child(section->childCount() - 1)->setData(0, transcriptRole, qs(one.transcript));
            section->child(section->childCount() - 1)->setData(0, stepRole, static_cast<qulonglong>(one.step));
        }
    }
    if (!audit.baselines.empty()) {
        QTreeWidgetItem* section = addSection(
            report_, "Trivial baselines" + qs(audit.baselineSplit.empty() ? "" : " on " + audit.baselineSplit), true);
        for (const Baseline& baseline : audit.baselines) {
            addLine(section, concat(kindOfMetric(baseline.metric).title, " ", formatPercent(baseline.value),
                                    " (n = ", baseline.n, "): ", baseline.method));
        }
    }
    if (const CorpusEntry* entry = session_.catalogue().corpus(session_.selection().corpusId());
        entry != nullptr && !entry->warnings.empty()) {
        QTreeWidgetItem* section = addSection(
            report_, QString("⚠ %1 warnings from reading the source").arg(linesOf(entry->warnings).size()), false);
        for (const std::string& warning : linesOf(entry->warnings)) {
            addLine(section, warning);
        }
    }
}

} // namespace statelens
