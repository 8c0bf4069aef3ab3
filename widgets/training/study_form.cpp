#include "widgets/training/study_form.h"

#include "hub/model_hub.h"
#include "runners/launch_commands.h"
#include "runners/slurm/slurm_jobs.h"
#include "studies/presets.h"
#include "widgets/parts/choices.h"

#include "widgets/training/form_memory.h"
#include <QFileDialog>
#include <QFormLayout>
#include <QScrollArea>

namespace statelens {
namespace {

const std::string fromFile = "?file";
const std::string ownStudy = "?own";
const std::string fromCopy = "?copy";

} // namespace

StudyForm::StudyForm(Session& session)
    : Panel(session), presets_(makeCombo("preset")), builder_(new StudyBuilder), corpora_(makeCombo("studyCorpus")),
      devCorpora_(makeCombo("studyDev")), scales_(makeCombo("scale")), models_(makeCombo("studyModel")),
      replicates_(makeSpinBox("replicates", 0, 100, 0)), loraRank_(makeSpinBox("studyLoraRank", 0, 1024, 0)),
      keep_(makeCombo("keep")), name_(new QLineEdit), studyDevice_(makeCombo("studyDevice")),
      problem_(makeProblemLabel("studyProblem")), start_(makePrimaryButton("Start the study", "startStudy")),
      cost_(makeLabel({}, "studyCost")), stages_(new RowsView("plannedStages", "Planned stages")),
      commands_(titled(makeCodeView("studyCommand"), "The study as a command")) {
    commands_->setPlaceholderText("The same study as a command");
    QPushButton* estimate = makeButton("Estimate time and disk", "planStudy");
    QWidget* left =
        columnOf({makeHeading("New study"), makeScrollArea(makeFields()), problem_, rowOf({estimate, start_})}, 1);
    left->setMinimumWidth(420);
    QSplitter* right = makeSplitter(
        "studyPlan", Qt::Vertical,
        {{columnOf({cost_, warnings_, makeTabs("planViews", {{graph_, "Graph"}, {stages_, "Table"}})}, 2), 5},
         {commands_, 1}});
    setLayout(rowOf({makeSplitter("studyForm", Qt::Horizontal, {{left, 2}, {right, 3}})}));

    connect(presets_, &QComboBox::activated, this, &StudyForm::chooseSource);
    connect(estimate, &QPushButton::clicked, this, [this] { plan(true); });
    // A trial here would say nothing of a host's speed.
    connect(launchFields_, &LaunchFields::changed, estimate,
            [this, estimate] { estimate->setEnabled(launch().place != Launch::Place::Ssh); });
    connect(start_, &QPushButton::clicked, this, [this] {
        session_.launcher().startStudy([wanted = request()](const Task& task) { return resolveStudy(wanted, task); },
                                       launch());
    });
    connect(&session, &Session::studyWanted, this, &StudyForm::editCopy);
    follow(copiedSpec_, &QPlainTextEdit::textChanged);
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
    setChoices(scales_,
               {{"laptop", "Laptop"},
                {"pretrained", "A small pretrained model"},
                {"paper", "The paper's"},
                {"check", "A check that it runs"}},
               "");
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
    corpora_->setPlaceholderText("Open transcripts first");
    name_->setObjectName("studyName");
    name_->setPlaceholderText("automatic");
    auto* fields = new QWidget;
    auto* form = new QFormLayout(fields);
    form->setContentsMargins(0, 0, 6, 0);
    copiedSpec_->setReadOnly(false);
    copiedSpec_->setAccessibleName("The copy's spec");
    copiedSpec_->setMinimumHeight(220);
    addRows(*form, {{"Study", presets_}});
    form->addRow(builder_);
    addRows(*form, {{"Corpus", corpora_},
                    {"Dev data", devCorpora_},
                    {"Scale", scales_},
                    {"Model", models_},
                    {"Seeds", replicates_},
                    {"LoRA rank", loraRank_},
                    {"Keep weights", keep_},
                    {"Name", name_},
                    {"Device", studyDevice_}});
    launchFields_ = new LaunchFields(*form, "study");
    form->addRow(copiedSpec_);
    return fields;
}

void StudyForm::refresh() {
    std::vector<Choice> sources;
    for (const Preset& preset : presets()) {
        sources.push_back({preset.name, preset.title});
    }
    sources.push_back({ownStudy, "A study of your own"});
    if (copied_) {
        sources.push_back({fromCopy, "A copy of " + copied_->name});
    }
    if (!specFile_.empty()) {
        sources.push_back({specFile_, specFile_});
    }
    sources.push_back({fromFile, "A spec file…"});
    setChoices(presets_, sources, chosenId(presets_));
    auto corpora = importedCorpusChoices(session_.catalogue());
    std::vector<Choice> data = corpora;
    if (copied_) {
        data.push_back({fromCopy, "The data and splits of " + copied_->name});
    }
    setChoices(corpora_, data, corpora_->count() == 0 ? session_.selection().corpusId() : chosenId(corpora_));
    corpora.insert(corpora.begin(), {"", "Its own splits, or drawn ones"});
    setChoices(devCorpora_, corpora, chosenId(devCorpora_));
    auto models = modelChoices(session_.catalogue());
    models.insert(models.begin(), {"", "The study's own"});
    setChoices(models_, models, chosenId(models_));
    if (session_.store().isOpen()) {
        if (!std::exchange(isRestored_, true)) {
            restoreFields(rememberedFields(), session_.windowState().layout);
        }
        storeFields(rememberedFields(), session_.windowState().layout);
    }
    copiedSpec_->setVisible(chosenId(presets_) == fromCopy);
    devCorpora_->setEnabled(chosenId(corpora_) != fromCopy);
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

QList<QWidget*> StudyForm::rememberedFields() const {
    return builder_->findChildren<QWidget*>(QRegularExpression("^(method-|metric-|varied|fixed)")) +
           QList<QWidget*>{presets_, corpora_, devCorpora_, scales_, models_, replicates_, loraRank_, keep_, name_};
}

void StudyForm::editCopy(const std::string& name) {
    const StudyEntry* study = session_.catalogue().study(name);
    if (study == nullptr) {
        return;
    }
    copied_ = study->report.plan;
    Json spec = copied_->origin.spec;
    spec.erase("name");
    spec.erase("title");
    refresh();
    for (QComboBox* box : {models_, keep_}) {
        setCurrentChoice(box, "");
    }
    setCurrentChoice(presets_, fromCopy);
    setCurrentChoice(corpora_, fromCopy);
    copiedSpec_->setPlainText(qs(spec.dump(2)));
    replicates_->setValue(0);
    loraRank_->setValue(0);
    std::string freeName = name + "-copy";
    for (int number = 2; session_.catalogue().study(freeName) != nullptr; ++number) {
        freeName = concat(name, "-copy-", number);
    }
    name_->setText(qs(freeName));
    refresh();
}

void StudyForm::chooseData(StudyRequest& wanted) const {
    if (copied_ && chosenId(corpora_) == fromCopy) {
        const StageStore store = session_.workspace().studies().store();
        wanted.data = store.data(copied_->data.train);
        wanted.dev = store.data(copied_->data.dev);
        wanted.test = copied_->data.reportedSplit == "test" ? store.data(copied_->data.test).string() : "";
        wanted.dataName = copied_->origin.data;
        return;
    }
    if (const CorpusEntry* corpus = session_.catalogue().corpus(chosenId(corpora_))) {
        wanted.data = corpus->file;
        wanted.dataName = corpus->name;
        addWarnings(wanted.warnings, corpus->warnings);
    }
    if (const CorpusEntry* dev = session_.catalogue().corpus(chosenId(devCorpora_))) {
        wanted.dev = dev->file;
        wanted.dataName += "; dev: " + dev->name;
        addWarnings(wanted.warnings, dev->warnings);
    }
}

StudyRequest StudyForm::request() const {
    const std::string target = chosenId(presets_);
    StudyRequest wanted{.target = target,
                        .model = chosenId(models_),
                        .name = name_->text().trimmed().toStdString(),
                        .keep = chosenId(keep_),
                        .replicates = replicates_->value(),
                        .loraRank = loraRank_->value()};
    chooseData(wanted);
    if (target == specFile_ || target == fromFile) {
        // A spec that names its own corpus keeps it.
        wanted.prefersOwnData = true;
        return wanted;
    }
    if (wanted.data.empty()) {
        throw UsageError("open the transcripts to study first");
    }
    if (target == ownStudy) {
        wanted.spec = builder_->spec();
    } else if (target == fromCopy) {
        wanted.spec = parseJson(copiedSpec_->toPlainText().toStdString(), "The spec");
    } else {
        wanted.scale = chosenId(scales_);
    }
    if (wanted.name.empty()) {
        const std::string data = chosenId(corpora_) == fromCopy ? "copied" : chosenId(corpora_).substr(0, 40);
        wanted.name = concat(wanted.scale.empty() ? "own" : target + "-" + wanted.scale, "-", data);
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
    } catch (const Error& failure) {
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
    graph_->display({}, {}, {});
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
    graph_->display(preview.plan, preview.statuses, preview.estimates);
    commands_->setPlainText(qs(preview.commands));
}

} // namespace statelens
