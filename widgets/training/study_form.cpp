#include "widgets/training/study_form.h"

#include "hub/model_hub.h"
#include "runners/launch_commands.h"
#include "runners/slurm/slurm_jobs.h"
#include "studies/presets.h"
#include "widgets/parts/transcript_picker.h"

#include <QFileDialog>
#include <QFormLayout>
#include <QScrollArea>

namespace statelens {
namespace {

const std::string fromFile = "?file";
const std::string ownStudy = "?own";

} // namespace

StudyForm::StudyForm(Session& session)
    : Panel(session), presets_(makeCombo("preset")), builder_(new StudyBuilder), corpora_(makeCombo("studyCorpus")),
      devCorpora_(makeCombo("studyDev")), scales_(makeCombo("scale")), models_(makeCombo("studyModel")),
      replicates_(makeSpinBox("replicates", 0, 100, 0)), loraRank_(makeSpinBox("studyLoraRank", 0, 1024, 0)),
      keep_(makeCombo("keep")), name_(new QLineEdit), studyDevice_(makeCombo("studyDevice")),
      problem_(makeProblemLabel("studyProblem")), start_(makeButton("Start the study", "startStudy")),
      cost_(makeLabel({}, "studyCost")), stages_(new RowsView("plannedStages")),
      commands_(makeCodeView("studyCommand")) {
    commands_->setPlaceholderText("The same study as a command");
    QPushButton* estimate = makeButton("Estimate time and disk", "planStudy");
    auto* scroll = new QScrollArea;
    scroll->setWidget(makeFields());
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    QWidget* left = columnOf({makeHeading("New study"), scroll, problem_, rowOf({estimate, start_})}, 1);
    left->setMinimumWidth(420);
    QSplitter* right =
        makeSplitter("studyPlan", Qt::Vertical, {{columnOf({cost_, warnings_, stages_}, 2), 3}, {commands_, 1}});
    setLayout(rowOf({makeSplitter("studyForm", Qt::Horizontal, {{left, 2}, {right, 3}})}));

    connect(presets_, &QComboBox::activated, this, &StudyForm::chooseSource);
    connect(estimate, &QPushButton::clicked, this, [this] { plan(true); });
    // A trial here would say nothing of a host's speed.
    connect(launchFields_, &LaunchFields::changed, estimate,
            [this, estimate] { estimate->setEnabled(launch().place != Launch::Place::Ssh); });
    connect(start_, &QPushButton::clicked, this, [this] {
        session_.startStudy([wanted = request()](const Task& task) { return resolveStudy(wanted, task); }, launch());
    });
    connect(&planning_, &Requests::failed, this, &StudyForm::complain);
    for (const QComboBox* box : findChildren<QComboBox*>()) {
        follow(box, &QComboBox::currentIndexChanged);
    }
    for (const QLineEdit* field : findChildren<QLineEdit*>()) {
        follow(field, &QLineEdit::textChanged);
    }
    for (const QSpinBox* box : findChildren<QSpinBox*>()) {
        follow(box, &QSpinBox::valueChanged);
    }
    for (const QCheckBox* box : findChildren<QCheckBox*>()) {
        follow(box, &QCheckBox::toggled);
    }
}

QWidget* StudyForm::makeFields() {
    setChoices(scales_, {{"laptop", "Laptop"}, {"paper", "The paper's"}, {"check", "A check that it runs"}}, "");
    setChoices(keep_,
               {{"", "The study's own"},
                {"all", "Of every run"},
                {"first-replicate", "Of the first replicate"},
                {"last-point", "Of its last point"},
                {"none", "Of none"}},
               "");
    setChoices(studyDevice_,
               {{"auto", "Every GPU, or else the processor"}, {"cuda", "A GPU, or fail"}, {"cpu", "The processor"}},
               "");
    replicates_->setSpecialValueText("The study's own");
    loraRank_->setSpecialValueText("The study's own");
    name_->setObjectName("studyName");
    name_->setPlaceholderText("automatic");
    auto* fields = new QWidget;
    auto* form = new QFormLayout(fields);
    form->setContentsMargins(0, 0, 6, 0);
    form->addRow("Study", presets_);
    form->addRow(builder_);
    for (const auto& [label, field] :
         std::initializer_list<std::pair<const char*, QWidget*>>{{"Corpus", corpora_},
                                                                 {"Dev data", devCorpora_},
                                                                 {"Scale", scales_},
                                                                 {"Model", models_},
                                                                 {"Replicates", replicates_},
                                                                 {"LoRA rank", loraRank_},
                                                                 {"Keep weights", keep_},
                                                                 {"Name", name_},
                                                                 {"Device", studyDevice_}}) {
        form->addRow(label, field);
    }
    launchFields_ = new LaunchFields(*form, "study");
    return fields;
}

void StudyForm::refresh() {
    std::vector<Choice> sources;
    for (const Preset& preset : presets()) {
        sources.push_back({preset.name, preset.title});
    }
    sources.push_back({ownStudy, "A study of your own"});
    sources.insert(sources.end(), specFile_.empty() ? 0 : 1, {specFile_, specFile_});
    sources.push_back({fromFile, "A spec file…"});
    setChoices(presets_, sources, chosenId(presets_));
    auto corpora = importedCorpusChoices(session_.catalogue());
    setChoices(corpora_, corpora, corpora_->count() == 0 ? session_.selection().corpus : chosenId(corpora_));
    corpora.insert(corpora.begin(), {"", "Its own splits, or drawn ones"});
    setChoices(devCorpora_, corpora, chosenId(devCorpora_));
    auto models = modelChoices(session_.catalogue());
    models.insert(models.begin(), {"", "The study's own"});
    setChoices(models_, models, chosenId(models_));
    scales_->setEnabled(isPreset(chosenId(presets_)));
    builder_->setVisible(chosenId(presets_) == ownStudy);
    plan(false);
}

void StudyForm::chooseSource() {
    if (chosenId(presets_) == fromFile) {
        specFile_ = QFileDialog::getOpenFileName(this, "A study's spec", {}, "Specs (*.json)").toStdString();
        refresh();
        setCurrentChoice(presets_, specFile_);
        refresh();
    }
}

StudyRequest StudyForm::request() const {
    const auto fileOf = [&](const QComboBox* box) {
        return box->count() == 0 || chosenId(box).empty() ? ""
                                                          : session_.catalogue().corpus(chosenId(box))->file.string();
    };
    const std::string target = chosenId(presets_);
    StudyRequest wanted{.target = target,
                        .data = fileOf(corpora_),
                        .dev = fileOf(devCorpora_),
                        .model = chosenId(models_),
                        .name = name_->text().trimmed().toStdString(),
                        .keep = chosenId(keep_),
                        .replicates = replicates_->value(),
                        .loraRank = loraRank_->value()};
    for (const QComboBox* box : {corpora_, devCorpora_}) {
        if (const CorpusEntry* corpus = session_.catalogue().corpus(chosenId(box))) {
            addWarnings(wanted.warnings, corpus->warnings);
        }
    }
    if (target == specFile_ || target == fromFile) {
        // A spec that names its own corpus keeps it.
        wanted.prefersOwnData = true;
        return wanted;
    }
    if (wanted.data.empty()) {
        throw UsageError("open the transcripts to study first");
    }
    wanted.spec = target == ownStudy ? builder_->spec() : Json();
    wanted.scale = target == ownStudy ? "" : chosenId(scales_);
    if (wanted.name.empty()) {
        wanted.name =
            concat(target == ownStudy ? "own" : target + "-" + wanted.scale, "-", chosenId(corpora_).substr(0, 40));
    }
    return wanted;
}

Launch StudyForm::launch() const {
    Launch chosen = launchFields_->launch();
    chosen.device = chosenId(studyDevice_);
    return chosen;
}

void StudyForm::plan(bool withTrial) {
    StudyRequest wanted;
    try {
        wanted = request();
        validate(launch());
    } catch (const UsageError& failure) {
        planning_.cancel();
        planned_.clear();
        complain(failure.what());
        return;
    }
    const std::string command = studyCommandLine(wanted, launch(), session_.workspace().folder());
    if (std::exchange(planned_, command) == command && !withTrial) {
        return;
    }
    planning_.cancel();
    cost_->setText(withTrial ? "Timing a short trial…" : "Planning…");
    start_->setEnabled(true);
    planning_.ask(
        [wanted, withTrial, how = launch(), workspace = session_.workspace()](const Task& task) {
            const auto [spec, data] = resolveStudy(wanted, task);
            StudyRequest resolved = wanted;
            std::tie(resolved.data, resolved.dev) = wanted.prefersOwnData
                                                        ? std::pair(spec.train.string(), spec.dev.string())
                                                        : std::pair(wanted.data, wanted.dev);
            Preview preview{workspace.studies().plan(spec, data, task)};
            const Work work(workspace, preview.plan);
            preview.statuses = knownStatus(work).items;
            preview.servers = describeServers(preview.plan, limitedTo(data.test, spec.testExamples));
            preview.commands = studyCommandLine(resolved, how, workspace.folder()) +
                               (how.place == Launch::Place::Slurm ? "\n\n" + previewSlurm(work, how) : "");
            if (withTrial) {
                preview.estimates =
                    estimateStages(preview.plan, data, workspace.studies().store(), how.device, locateWholeModel, task);
            }
            return preview;
        },
        [this](const Preview& preview) { display(preview); });
}

void StudyForm::complain(const QString& problem) {
    problem_->setText(problem);
    start_->setEnabled(false);
    cost_->clear();
    warnings_->display({});
    stages_->setRows({});
    commands_->clear();
}

void StudyForm::display(const Preview& preview) {
    const bool replaces = session_.catalogue().study(preview.plan.name) != nullptr;
    problem_->clear();
    warnings_->display(preview.plan.warnings);
    cost_->setText(qs(concat(describeCost(preview.statuses, preview.estimates), " ", preview.plan.note,
                             preview.servers.empty() ? "" : " ", preview.servers,
                             replaces ? " Starting it replaces the study of this name, and reuses its stages." : "")));
    Rows rows{{"Stage", "Status", "Time", "Disk"}, {}, 0};
    for (std::size_t index = 0; index < preview.statuses.size(); ++index) {
        const auto [seconds, bytes] = preview.estimates.empty() ? StageEstimate() : preview.estimates[index];
        rows.rows.push_back({preview.plan.stages[index].name,
                             std::string(nameOf(preview.statuses[index].state)),
                             {seconds > 0 ? formatDuration(seconds) : "", seconds},
                             {seconds > 0 ? formatBytes(bytes) : "", static_cast<double>(bytes)}});
    }
    stages_->setRows(std::move(rows));
    commands_->setPlainText(qs(preview.commands));
}

} // namespace statelens
