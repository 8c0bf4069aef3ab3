#include "widgets/results/run_comparison_panel.h"

#include "evaluation/evaluation_file.h"
#include "formats/formats.h"
#include "widgets/parts/choices.h"

#include "support/lists.h"
#include <algorithm>

namespace statelens {
namespace {

/// A difference is tinted where its interval leaves out zero: green if B is the better.
Rows figureRows(const std::vector<PairedFigure>& figures, const std::string& heading) {
    const TextTable table = tableOf(figures, heading);
    Rows rows{.stretched = 0};
    std::ranges::transform(table.header, std::back_inserter(rows.headers), qs);
    for (const PairedFigure& figure : figures) {
        const std::vector<std::string>& cells = table.rows[rows.rows.size()];
        const Estimate& difference = figure.difference;
        TableCell change(cells[3], difference.value);
        if (difference.interval && !difference.interval->contains(0)) {
            change.tone = (difference.value > 0) != figure.a.isLoss() ? Tone::Good : Tone::Bad;
        }
        rows.rows.push_back({kindOfMetric(cells[0]).title,
                             {cells[1], figure.a.value},
                             {cells[2], figure.b.value},
                             change,
                             cells[4],
                             figure.a.n});
    }
    return rows;
}

/// Nothing if it has to be made, as one must that an earlier release stored without the run's states.
std::optional<Evaluation> storedEvaluation(const std::filesystem::path& file) {
    if (!std::filesystem::exists(file)) {
        return std::nullopt;
    }
    Evaluation evaluation = readEvaluation(file);
    return evaluation.layer.empty() ? std::nullopt : std::optional(std::move(evaluation));
}

} // namespace

RunComparisonPanel::RunComparisonPanel(Session& session)
    : Panel(session), runs_{makeCombo("runA"), makeCombo("runB")}, corpora_(makeCombo("comparedCorpus")),
      loose_(new QCheckBox("Match both loosely")), start_(makePrimaryButton("Compare", "compareRuns")),
      stop_(makeButton("Stop", "stopComparing")), status_(makeLabel({}, "comparisonStatus")),
      warnings_(new WarningsView("comparisonWarnings", 2)),
      figures_{new RowsView("pairedMetrics", "Differences by metric"),
               new RowsView("pairedAttributes", "Differences by attribute"),
               new RowsView("pairedChanges", "Differences by changes")},
      examples_(new RowsView("partingExamples", "Where only one run is right")) {
    loose_->setObjectName("compareLoosely");
    for (QComboBox* box : {runs_[0], runs_[1], corpora_}) {
        box->setMinimumContentsLength(18);
        follow(box, &QComboBox::currentIndexChanged);
    }
    figures_[0]->setPlaceholder("Each metric of both runs, with their paired difference.");
    figures_[1]->setPlaceholder("The same for each attribute.");
    figures_[2]->setPlaceholder("The same by how often an entity has changed.");
    examples_->setPlaceholder("Where only one of the runs is right. Open a row to see both at that step.");
    QTabWidget* parts =
        makeTabs("comparisonParts", {{figures_[1], "By attribute"}, {figures_[2], "By the number of changes"}});
    QSplitter* figures = makeSplitter("comparedFigures", Qt::Horizontal, {{figures_[0], 1}, {parts, 1}});
    auto* layout = new QVBoxLayout(this);
    QHBoxLayout* choices =
        rowOf({makeLabel("A"), runs_[0], makeLabel("B"), runs_[1], makeLabel("on"), corpora_, loose_, start_, stop_});
    for (QComboBox* box : runs_) {
        choices->setStretchFactor(box, 1);
    }
    layout->addLayout(choices);
    layout->addWidget(status_);
    layout->addWidget(warnings_);
    layout->addWidget(makeSplitter("comparedRuns", Qt::Vertical, {{figures, 1}, {examples_, 1}}), 1);

    follow(loose_, &QCheckBox::toggled);
    connect(start_, &QPushButton::clicked, this, &RunComparisonPanel::evaluate);
    connect(stop_, &QPushButton::clicked, this, [this] {
        session_.jobs().stop(jobIdAt(0));
        session_.jobs().stop(jobIdAt(1));
    });
    connect(examples_, &RowsView::rowOpened, this, &RunComparisonPanel::openExample);
    connect(&session.jobs(), &JobBoard::changed, this, &RunComparisonPanel::showProgress);
    connect(&session.jobs(), &JobBoard::ended, this, [this](const JobStatus& job) {
        if (job.id == jobIdAt(0) || job.id == jobIdAt(1)) {
            read();
        }
    });
    connect(&reading_, &Requests::failed, this, [this](const QString& message) {
        problem_ = message;
        showProgress();
    });
}

const RunEntry* RunComparisonPanel::runAt(std::size_t side) const {
    const RunEntry* run = session_.catalogue().run(chosenId(runs_.at(side)));
    return run != nullptr && run->record && !run->hasStatus(RunStatus::Running) ? run : nullptr;
}

std::string RunComparisonPanel::jobIdAt(std::size_t side) const {
    return evaluationJobId(chosenId(runs_.at(side)), chosenId(corpora_));
}

void RunComparisonPanel::refresh() {
    // It starts from the runs that stand side by side on the other pages.
    const std::vector<Choice> choices = runChoices(session_.catalogue());
    std::vector<std::string> usual = session_.selection().shownRunIds();
    for (const Choice& choice : choices) {
        appendOnce(usual, choice.id);
    }
    usual.resize(std::max(usual.size(), runs_.size()));
    const bool isFresh = runs_[0]->count() < 2;
    for (std::size_t side = 0; side < runs_.size(); ++side) {
        setChoices(runs_.at(side), choices, isFresh ? usual[side] : chosenId(runs_.at(side)));
    }
    setChoices(corpora_, corpusChoices(session_.catalogue()),
               isFresh ? session_.selection().corpusId() : chosenId(corpora_));
    std::string subject = concat(chosenId(corpora_), '\n', loose_->isChecked());
    for (const RunEntry* run : {runAt(0), runAt(1)}) {
        subject += run != nullptr ? concat('\n', run->id, '\n', run->record->bestStep) : "";
    }
    if (std::exchange(read_, subject) != subject) {
        read();
    }
}

void RunComparisonPanel::read() {
    reading_.cancel();
    problem_.clear();
    display({});
    const CorpusEntry* corpus = session_.catalogue().corpus(chosenId(corpora_));
    if (corpus == nullptr || runAt(0) == nullptr || runAt(1) == nullptr) {
        return;
    }
    const auto fileAt = [&](std::size_t side) {
        return Workspace::evaluationFile(runAt(side)->folder, *runAt(side)->record, corpus->id, loose_->isChecked());
    };
    reading_.ask(
        [files = std::array{fileAt(0), fileAt(1)}, data = corpus->file](const Task& task) {
            const std::optional<Evaluation> a = storedEvaluation(files[0]);
            const std::optional<Evaluation> b = storedEvaluation(files[1]);
            Outcome outcome{{a.has_value(), b.has_value()}};
            if (a && b) {
                const Corpus transcripts = readCorpus(data, task);
                outcome.comparison = compareRuns(transcripts, *a, *b, task);
                outcome.examples = tableOf(outcome.comparison->disagreements, transcripts);
            }
            return outcome;
        },
        [this](Outcome outcome) { display(std::move(outcome)); });
}

void RunComparisonPanel::evaluate() {
    const CorpusEntry& corpus = *session_.catalogue().corpus(chosenId(corpora_));
    for (std::size_t side = 0; side < runs_.size(); ++side) {
        if (!outcome_.isEvaluated.at(side) || outcome_.comparison) {
            session_.jobs().submit(evaluationJob(*runAt(side), corpus, loose_->isChecked()));
        }
    }
}

void RunComparisonPanel::showProgress() {
    QStringList progress;
    for (std::size_t side = 0; side < runs_.size(); ++side) {
        if (session_.jobs().isActive(jobIdAt(side))) {
            progress.append((side == 0 ? "A: " : "B: ") + describeJob(*session_.jobs().find(jobIdAt(side))));
        }
    }
    const bool isReady = runAt(0) != nullptr && runAt(1) != nullptr && runAt(0) != runAt(1) && corpora_->count() > 0;
    start_->setEnabled(isReady && progress.isEmpty());
    start_->setText(outcome_.comparison ? "Measure again" : "Compare");
    stop_->setEnabled(!progress.isEmpty());
    if (!progress.isEmpty() || !problem_.isEmpty()) {
        status_->setText(progress.isEmpty() ? problem_ : progress.join("  |  "));
    } else if (!isReady) {
        status_->setText("Choose two runs that have finished or been stopped.");
    } else if (!outcome_.comparison) {
        status_->setText("Compare evaluates each run on these transcripts, unless that is stored.");
    } else {
        const std::vector<RunDisagreement>& all = outcome_.comparison->disagreements;
        const auto ofA = std::ranges::count(all, true, &RunDisagreement::isARight);
        status_->setText(
            qs(concat("Only A is right in ", ofA, " places, and only B in ", std::ssize(all) - ofA,
                      ". The differences are paired by transcript, and their intervals leave out the seed.")));
    }
}

void RunComparisonPanel::display(Outcome outcome) {
    outcome_ = std::move(outcome);
    const RunComparison comparison = outcome_.comparison.value_or(RunComparison());
    figures_[0]->setRows(figureRows(comparison.metrics, "Metric"));
    figures_[1]->setRows(figureRows(comparison.byAttribute, "Attribute"));
    figures_[2]->setRows(figureRows(comparison.byChanges, "Changes"));
    Rows rows{.stretched = 4};
    std::ranges::transform(outcome_.examples.header, std::back_inserter(rows.headers), qs);
    for (const RunDisagreement& one : comparison.disagreements) {
        const std::vector<std::string>& cells = outcome_.examples.rows[rows.rows.size()];
        rows.rows.push_back({cells[0],
                             one.example.step,
                             cells[2],
                             kindOfMetric(cells[3]).title,
                             cells[4],
                             {cells[5], one.isARight ? Tone::Good : Tone::Bad},
                             {cells[6], one.isARight ? Tone::Bad : Tone::Good}});
    }
    examples_->setRows(std::move(rows));
    warnings_->display(comparison.warnings);
    showProgress();
}

void RunComparisonPanel::openExample(int row) {
    const RunDisagreement one = outcome_.comparison.value().disagreements.at(row);
    session_.inspectRuns(
        {chosenId(runs_[0]), chosenId(runs_[1])}, one.entity.empty() ? Page::Generations : Page::States,
        std::string(outcome_.examples.rows.at(row).front()), one.example.step, chosenId(corpora_), one.entity);
}

} // namespace statelens
