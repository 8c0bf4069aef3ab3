#include "widgets/session/own_layers.h"

namespace statelens {

class OwnLayers::Edit : public QUndoCommand {
public:
    Edit(OwnLayers& owner, std::string layer, Changes changes, const QString& what)
        : QUndoCommand(what), owner_(owner), layer_(std::move(layer)), after_(std::move(changes)) {
        for (const auto& [example, facts] : after_) {
            const State* present = owner.stateAt(layer_, example);
            before_[example] = present != nullptr ? std::optional(*present) : std::nullopt;
        }
    }

    void redo() override {
        owner_.store(layer_, after_);
        if (std::exchange(hasBeenDone_, true)) {
            showPlace();
        }
    }

    void undo() override {
        owner_.store(layer_, before_);
        showPlace();
    }

private:
    /// The user may have gone elsewhere since, and should see what is undone.
    void showPlace() {
        SelectionModel& selection = owner_.session_.selection();
        selection.selectExample(after_.begin()->first, selection.entity());
    }

    OwnLayers& owner_;
    std::string layer_;
    Changes before_;
    Changes after_;
    bool hasBeenDone_ = false;
};

OwnLayers::OwnLayers(Session& session) : QObject(&session), session_(session) {
    connect(&session.selection(), &SelectionModel::corpusChanged, this, &OwnLayers::reset);
    connect(&session, &Session::tick, this, [this] {
        if (isReady_ && !disk_.isBusy()) {
            load();
        }
    });
    connect(&disk_, &Requests::failed, &session, &Session::problem);
}

void OwnLayers::reset() {
    isReady_ = false;
    stamp_.reset();
    layers_.clear();
    history_.clear();
    emit changed();
    if (session_.selection().corpus()) {
        load();
    }
}

void OwnLayers::load() {
    struct Reading {
        std::uint64_t stamp = 0;
        std::optional<AnnotationLog::Contents> contents; ///< absent if the log is as it was
    };
    const auto corpus = session_.selection().corpus();
    disk_.ask(
        [corpus, known = stamp_, log = session_.workspace().annotations(session_.selection().corpusId())](const Task&) {
            Reading reading{log.stamp()};
            if (reading.stamp != known) {
                reading.contents = log.read(*corpus);
            }
            return reading;
        },
        [this, corpus, edits = edits_](Reading reading) {
            if (corpus == session_.selection().corpus() && edits == edits_ && reading.contents) {
                stamp_ = reading.stamp;
                adopt(std::move(*reading.contents));
            }
        });
}

void OwnLayers::adopt(AnnotationLog::Contents&& contents) {
    bool hasChanged = !std::exchange(isReady_, true);
    for (auto& [name, states] : contents.layers) {
        if (!layers_.contains(name) || *layers_[name] != states) {
            layers_[name] = std::make_shared<const LayerStates>(std::move(states));
            hasChanged = true;
        }
    }
    for (const std::string& problem : contents.problems) {
        if (std::ranges::count(problems_, problem) == 0) {
            problems_.push_back(problem);
            emit session_.problem(QString::fromStdString(problem));
        }
    }
    if (hasChanged) {
        emit changed();
    }
}

const State* OwnLayers::stateAt(const std::string& layer, const Example& example) const {
    return layers_.contains(layer) ? stateIn(*layers_.at(layer), example) : nullptr;
}

void OwnLayers::start(const std::string& layer, const std::string& base, std::shared_ptr<const LayerStates> states) {
    layers_[layer] = std::move(states);
    ++edits_;
    disk_.ask([layer, base, log = session_.workspace().annotations(session_.selection().corpusId())](const Task&) {
        log.start(layer, base);
    });
}

void OwnLayers::edit(const std::string& layer, Changes changes, const QString& what) {
    if (!changes.empty()) {
        history_.push(new Edit(*this, layer, std::move(changes), what));
    }
}

void OwnLayers::store(const std::string& layer, const Changes& changes) {
    // Background work may be reading the old states, so they are replaced and not changed.
    auto states = std::make_shared<LayerStates>(layers_.contains(layer) ? *layers_.at(layer) : LayerStates());
    std::vector<Annotation> annotations;
    for (const auto& [example, facts] : changes) {
        if (facts) {
            (*states)[example] = *facts;
        } else {
            states->erase(example);
        }
        annotations.push_back(
            {layer, session_.selection().corpus()->transcripts[example.transcript].id, example.step, facts});
    }
    layers_[layer] = std::move(states);
    ++edits_;
    disk_.ask([annotations, log = session_.workspace().annotations(session_.selection().corpusId())](const Task&) {
        try {
            log.add(annotations);
        } catch (const Error& failure) {
            throw Error(concat("The change to ", annotations.front().transcript, ", step ", annotations.front().step,
                               ", was not saved. ", failure.what()));
        }
    });
    emit changed();
}

} // namespace statelens
