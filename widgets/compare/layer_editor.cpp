#include "widgets/compare/layer_editor.h"

#include "support/files.h"
#include "training/training_data.h"

namespace statelens {
namespace {

/// It asks the code that a run would, so that the count is the run's own.
std::string describeTraining(const Corpus& corpus, const std::string& layer, const LayerStates& states) {
    TrainingRequest request{
        .train = "the corpus", .dev = "the corpus", .settings = defaultSettings("multitask", tinyModel)};
    request.settings.layer = layer;
    try {
        const TrainingData data = prepareTrainingData(withLayer(corpus, layer, states), nullptr, request);
        return concat("Training will use ", std::ranges::count(data.train.items, true, &TrainingItem::annotated),
                      " of its ", states.size(), " states.");
    } catch (const Error&) {
        return concat("Its ", states.size(), " states are too few to train on and to check by.");
    }
}

} // namespace

LayerEditor::LayerEditor(Session& session, LayerColumns& columns)
    : Panel(session), columns_(columns), layers_(makeCombo("ownLayer")), bases_(makeCombo("ownLayerBase")),
      sources_(makeCombo("acceptedSource")), count_(makeHint({}, "ownLayerCount")),
      train_(makePrimaryButton("Train on it…", "trainOnLayer")), export_(makeButton("Export…", "exportLayer")),
      problem_(makeProblemLabel("editProblem")) {
    layers_->setEditable(true);
    layers_->setInsertPolicy(QComboBox::NoInsert);
    layers_->setEditText("mine");
    for (QComboBox* box : {layers_, bases_, sources_}) {
        box->setMinimumContentsLength(9);
    }
    count_->setToolTip("The others are held out, belong to another split, or are at steps that training leaves out.");
    count_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QPushButton* accept = makeButton("Take it", "acceptState", Qt::CTRL | Qt::Key_Return);
    QPushButton* clear = makeButton("Clear the step", "clearStep");
    QPushButton* undo = makeIconButton("undo", "Undo (Ctrl+Z)", "undo");
    QPushButton* redo = makeIconButton("redo", "Redo (Ctrl+Shift+Z)", "redo");
    QHBoxLayout* naming =
        rowOf({makeLabel("Your layer"), layers_, makeLabel("starts from"), bases_, count_, export_, train_});
    naming->setStretch(4, 1);
    setLayout(rowOf({columnOf(
        {problem_, rowOf({makeLabel("The whole state of"), sources_, accept, clear, nullptr, undo, redo}), naming},
        -1)}));
    layout()->setContentsMargins(0, 0, 0, 0);
    complain({});

    const QUndoStack& history = session.ownLayers().history();
    undo->setEnabled(false);
    redo->setEnabled(false);
    connect(&history, &QUndoStack::canUndoChanged, undo, &QWidget::setEnabled);
    connect(&history, &QUndoStack::canRedoChanged, redo, &QWidget::setEnabled);
    connect(undo, &QPushButton::clicked, &history, &QUndoStack::undo);
    connect(redo, &QPushButton::clicked, &history, &QUndoStack::redo);
    connect(accept, &QPushButton::clicked, this, &LayerEditor::acceptState);
    connect(clear, &QPushButton::clicked, this, [this] {
        save({{session_.selection().example().value(), std::nullopt}}, "clearing a step");
    });
    connect(train_, &QPushButton::clicked, this,
            [this] { session_.importer().trainOnLayer(layer(), column().states); });
    connect(export_, &QPushButton::clicked, this, &LayerEditor::exportLayer);
    connect(&exporting_, &Requests::failed, &session, &Session::problem);
    follow(layers_, &QComboBox::editTextChanged);
    follow(bases_, &QComboBox::currentIndexChanged);
    follow(&columns, &LayerColumns::changed);
    follow(&session.ownLayers(), &OwnLayers::changed);
}

std::string LayerEditor::layer() const {
    return layers_->currentText().simplified().toStdString();
}

bool LayerEditor::exists() const {
    return session_.ownLayers().layers().contains(layer());
}

LayerColumn LayerEditor::column() {
    static const auto none = std::make_shared<const LayerStates>();
    const std::string title = layer() + " (yours)";
    if (exists()) {
        return {title, session_.ownLayers().layers().at(layer())};
    }
    const bool hasBase = std::ranges::count(columns_.layers(), chosenId(bases_)) > 0;
    return {title, hasBase ? columns_.statesOf(chosenId(bases_)) : none};
}

void LayerEditor::showLayerNames() {
    const OwnLayers& own = session_.ownLayers();
    const QSignalBlocker quiet(layers_);
    QString typed = layers_->currentText();
    if (own.isReady() &&
        std::exchange(corpus_, session_.selection().corpus()).lock() != session_.selection().corpus()) {
        layers_->clear();
        typed = own.layers().empty() ? "mine" : qs(own.layers().begin()->first);
    }
    for (const auto& [name, states] : own.layers()) {
        if (layers_->findText(qs(name)) < 0) {
            layers_->addItem(qs(name));
        }
    }
    if (typed != layers_->currentText()) {
        layers_->setEditText(typed);
    }
}

void LayerEditor::refresh() {
    setEnabled(session_.ownLayers().isReady());
    showLayerNames();
    std::vector<Choice> bases = choicesOf(columns_.layers());
    bases.push_back({"", "nothing"});
    // While "nothing" is the only entry it is no choice of the user's, and gives way to the main layer.
    const std::string base = bases_->count() > 1 ? chosenId(bases_) : bases.front().id;
    setChoices(bases_, exists() ? std::vector<Choice>{{"", "what it holds"}} : bases, base);
    bases_->setEnabled(!exists());
    std::vector<Choice> sources;
    for (const LayerColumn& other : columns_.columns()) {
        sources.push_back({other.title, other.title});
    }
    sources.push_back({"\n", "your step before"});
    setChoices(sources_, sources, sources_->count() > 1 ? chosenId(sources_) : "");

    const LayerColumn now = column();
    train_->setEnabled(exists() && !now.states->empty());
    export_->setEnabled(train_->isEnabled());
    if (std::exchange(shown_, now) != now) {
        countTrainingStates();
        emit changed();
    }
}

void LayerEditor::countTrainingStates() {
    counting_.cancel();
    count_->setText(exists() ? "Counting its states…" : "Your first edit makes it.");
    if (exists()) {
        counting_.ask([corpus = session_.selection().corpus(), name = layer(),
                       states = shown_.states](const Task&) { return describeTraining(*corpus, name, *states); },
                      [this](const std::string& text) { count_->setText(qs(text)); });
    }
}

State LayerEditor::stateToEdit() {
    const Example example = session_.selection().example().value();
    std::vector<LayerColumn> candidates{column()};
    if (!columns_.columns().empty()) {
        candidates.push_back(columns_.columns().front());
    }
    for (const LayerColumn& candidate : candidates) {
        if (const State* state = candidate.states ? stateIn(*candidate.states, example) : nullptr) {
            return *state;
        }
    }
    return {};
}

bool LayerEditor::setFacts(const FactSubject& subject, const State& facts) {
    return save({{session_.selection().example().value(), subject.replacedIn(stateToEdit(), facts)}},
                "changing a fact");
}

void LayerEditor::carryForward(const FactSubject& subject) {
    const auto own = column().states;
    const auto reference = columns_.columns().empty() ? own : columns_.columns().front().states;
    if (!own || !reference) {
        return;
    }
    OwnLayers::Changes changes;
    for (const auto& [example, state] :
         carriedForward(subject, *own, *reference, session_.selection().example().value(),
                        session_.selection().transcript()->steps.size())) {
        changes[example] = *state;
    }
    if (changes.empty()) {
        complain("No later step needs it: they have this value already, or the reference changes it next.");
    } else {
        save(std::move(changes), "carrying a value forward");
    }
}

void LayerEditor::acceptState() {
    const Example example = session_.selection().example().value();
    const State* state = nullptr;
    if (const auto index = static_cast<std::size_t>(sources_->currentIndex()); index < columns_.columns().size()) {
        const auto& states = columns_.columns()[index].states;
        if (!states) {
            complain("That column is still being read. Try again in a moment.");
            return;
        }
        state = stateIn(*states, example);
    } else if (const auto own = column().states) {
        for (std::size_t step = example.step; state == nullptr && step > 0; --step) {
            state = stateIn(*own, {example.transcript, step - 1});
        }
    }
    if (state == nullptr) {
        complain("There is no such state to take at this step.");
    } else {
        save({{example, *state}}, "taking a state");
    }
}

bool LayerEditor::save(OwnLayers::Changes changes, const QString& what) {
    try {
        if (layer().empty() || layer() == automaticLayer) {
            throw Error("Give your layer a name, other than \"auto\".");
        }
        if (!session_.ownLayers().isReady() || !column().states) {
            throw Error("The layer is still being read. Try again in a moment.");
        }
        for (const auto& [example, facts] : changes) {
            worldOf(*session_.selection().transcript()).checkState(facts.value_or(State()));
        }
    } catch (const Error& failure) {
        complain(failure.what());
        return false;
    }
    complain({});
    if (!exists() && !chosenId(bases_).empty()) {
        session_.ownLayers().start(layer(), chosenId(bases_), column().states);
    }
    session_.ownLayers().edit(layer(), std::move(changes), what);
    return true;
}

void LayerEditor::complain(const QString& problem) {
    problem_->setText(problem);
    problem_->setVisible(!problem.isEmpty());
}

void LayerEditor::exportLayer() {
    askWhereToSave(this, qs(layer() + ".jsonl"), "Transcripts (*.jsonl)",
                   [this, corpus = session_.selection().corpus(), name = layer(),
                    states = session_.ownLayers().layers().at(layer())](const std::string& file) {
                       exporting_.ask([=](const Task&) {
                           writeFileAtomically(file, toNativeText(withLayer(*corpus, name, *states).transcripts));
                       });
                   });
}

} // namespace statelens
