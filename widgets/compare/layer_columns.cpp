#include "widgets/compare/layer_columns.h"

#include "widgets/session/own_layers.h"
#include "widgets/session/surveys.h"

namespace statelens {
namespace {

const std::string runMark = "run:";

} // namespace

LayerColumns::LayerColumns(Session& session)
    : Panel(session), boxRow_(new QHBoxLayout),
      remove_(makeIconButton("close", "Remove the last column", "removeColumn")) {
    QPushButton* add = makeIconButton("add", "Add a column", "addColumn");
    QHBoxLayout* row = rowOf({makeLabel("Reference"), add, remove_});
    row->insertLayout(1, boxRow_, 1);
    row->setContentsMargins(0, 0, 0, 0);
    setLayout(row);
    connect(add, &QPushButton::clicked, this, [this] {
        const std::vector<Source> all = sources();
        // A run's predictions take work, so they come only when they are picked.
        const auto fresh = std::ranges::find_if(all, [&](const Source& one) {
            return std::ranges::count(chosen_, one.choice.id) == 0 && !one.choice.id.starts_with(runMark);
        });
        std::vector<std::string> ids = chosen_;
        ids.push_back(fresh == all.end() ? "" : fresh->choice.id);
        choose(ids);
    });
    connect(remove_, &QPushButton::clicked, this, [this] { choose({chosen_.begin(), chosen_.end() - 1}); });
    connect(&reading_, &Requests::failed, &session, &Session::problem);
    follow(&session.surveys(), &Surveys::changed);
    follow(&session.ownLayers(), &OwnLayers::changed);
}

std::shared_ptr<const LayerStates> LayerColumns::statesOf(const std::string& layer) {
    return cached("layer:" + layer,
                  [layer](const Corpus& corpus, const Task&) { return statesOfLayer(corpus, corpus, layer); });
}

void LayerColumns::choose(std::vector<std::string> ids) {
    chosen_ = std::move(ids);
    session_.windowState().layout["columns of " + session_.selection().corpusId()] = join(chosen_, "\n");
    refresh();
}

void LayerColumns::openCorpus() {
    reading_.cancel();
    cache_.clear();
    layers_.clear();
    chosen_.clear();
    if (!corpus_) {
        return;
    }
    reading_.ask(
        [corpus = corpus_](const Task&) {
            std::vector<std::string> layers = layersOf(*corpus);
            std::ranges::stable_sort(
                layers, {},
                [main = resolveLayer(*corpus, automaticLayer)](const std::string& layer) { return layer != main; });
            return layers;
        },
        [this](std::vector<std::string> layers) {
            layers_ = std::move(layers);
            const auto& memory = session_.windowState().layout;
            if (const auto known = memory.find("columns of " + session_.selection().corpusId());
                known != memory.end()) {
                const auto ids = split(known->second, "\n");
                chosen_.assign(ids.begin(), ids.end());
            }
            for (std::size_t index = chosen_.size(); index < 2; ++index) {
                chosen_.push_back(index < layers_.size() ? "layer:" + layers_[index] : "");
            }
            refresh();
            emit changed();
        });
}

std::shared_ptr<const LayerStates> LayerColumns::cached(const std::string& key,
                                                        std::function<LayerStates(const Corpus&, const Task&)> make) {
    if (cache_.emplace(key, nullptr).second) {
        reading_.ask([corpus = corpus_, make = std::move(make)](
                         const Task& task) { return std::make_shared<const LayerStates>(make(*corpus, task)); },
                     [this, key](std::shared_ptr<const LayerStates> states) {
                         cache_[key] = std::move(states);
                         refresh();
                         emit changed();
                     });
    }
    return cache_.at(key);
}

std::vector<LayerColumns::Source> LayerColumns::sources() {
    std::vector<Source> all;
    for (const std::string& layer : layers_) {
        all.push_back({{"layer:" + layer, layer}, [this, layer] { return statesOf(layer); }});
    }
    for (const auto& entry : session_.ownLayers().layers()) {
        all.push_back({{"own:" + entry.first, entry.first + " (yours)"}, [states = entry.second] { return states; }});
    }
    for (const CorpusEntry& entry : session_.catalogue().corpora) {
        if (entry.id == session_.selection().corpusId() || entry.fingerprint.empty()) {
            continue;
        }
        all.push_back({{"file:" + entry.id, "File " + entry.name}, [this, entry] {
                           return cached("file:" + entry.id,
                                         [file = entry.file](const Corpus& corpus, const Task& task) {
                                             const Corpus other = readCorpus(file, task);
                                             return statesOfLayer(corpus, other, resolveLayer(other, automaticLayer));
                                         });
                       }});
    }
    for (const RunEntry* run : session_.selection().usableRuns()) {
        addRunSources(all, *run);
    }
    all.push_back({{"", "Choose a layer or a run…"}, [] { return nullptr; }});
    return all;
}

void LayerColumns::addRunSources(std::vector<Source>& all, const RunEntry& run) {
    if (run.record->abilities.states) {
        all.push_back({{runMark + run.id, "Predicted by " + shortNameOf(run)},
                       [this, &run]() -> std::shared_ptr<const LayerStates> {
                           const auto survey = session_.surveys().of(run);
                           return !survey
                                      ? nullptr
                                      : cached(session_.surveys().jobIdOf(run),
                                               [survey](const Corpus&, const Task&) { return survey->predictions(); });
                       }});
    }
    for (std::int64_t round = 1; methodNamed(run.settings.method).imputesStates && round <= run.settings.rounds;
         ++round) {
        const std::string id = concat("round:", round, ":", run.id);
        all.push_back(
            {{id, concat("Imputed in round ", round, " of ", run.name)}, [this, id, file = run.folder.round(round)] {
                 return cached(id, [file](const Corpus& corpus, const Task&) {
                     return std::filesystem::exists(file) ? statesOfRound(corpus, readRound(file)) : LayerStates();
                 });
             }});
    }
}

void LayerColumns::refresh() {
    if (std::exchange(corpus_, session_.selection().corpus()) != session_.selection().corpus()) {
        openCorpus();
    }
    while (boxes_.size() < chosen_.size()) {
        QComboBox* box =
            titled(makeCombo(QString("column%1").arg(boxes_.size())), QString("Column %1").arg(boxes_.size() + 1));
        box->setMinimumContentsLength(6);
        connect(box, &QComboBox::activated, this, [this, box, index = boxes_.size()] {
            std::vector<std::string> ids = chosen_;
            if ((ids.at(index) = chosenId(box)).starts_with(runMark)) {
                session_.surveys().request(*session_.catalogue().run(ids[index].substr(runMark.size())));
            }
            choose(ids);
        });
        boxRow_->addWidget(boxes_.emplace_back(box), 1);
    }
    const std::vector<Source> all = sources();
    std::vector<Choice> choices;
    std::ranges::transform(all, std::back_inserter(choices), &Source::choice);
    std::vector<LayerColumn> columns;
    for (std::size_t index = 0; index < boxes_.size(); ++index) {
        boxes_[index]->setVisible(index < chosen_.size());
        if (index < chosen_.size()) {
            const Source& source = all[std::min<std::size_t>(
                std::ranges::find(choices, chosen_[index], &Choice::id) - choices.begin(), all.size() - 1)];
            setChoices(boxes_[index], choices, source.choice.id);
            if (!source.choice.id.empty()) {
                columns.push_back({source.choice.label, source.states()});
            }
        }
    }
    remove_->setEnabled(chosen_.size() > 2);
    if (std::exchange(columns_, columns) != columns) {
        emit changed();
    }
}

} // namespace statelens
