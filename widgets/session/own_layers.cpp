#include "widgets/session/own_layers.h"

namespace statelens {

class OwnLayers::Edit : public QUndoCommand {
public:
    Edit(OwnLayers& owner, std::string layer, Example example, std::optional<State> facts, const QString& what)
        : QUndoCommand(what), owner_(owner), layer_(std::move(layer)), example_(example), other_(std::move(facts)) {}

    void redo() override { swap(); }
    void undo() override { swap(); }

private:
    void swap() {
        const State* present = owner_.stateAt(layer_, example_);
        const auto facts = std::exchange(other_, present != nullptr ? std::optional(*present) : std::nullopt);
        owner_.store(layer_, example_, facts);
    }

    OwnLayers& owner_;
    std::string layer_;
    Example example_;
    std::optional<State> other_; ///< what the step does not have now
};

OwnLayers::OwnLayers(Session& session) : QObject(&session), session_(session) {
    connect(&session, &Session::corpusChanged, this, &OwnLayers::reset);
    connect(&session, &Session::tick, this, [this] { isReady_ && !disk_.isBusy() ? load() : void(); });
    connect(&disk_, &Requests::failed, &session, &Session::problem);
}

void OwnLayers::reset() {
    isReady_ = false;
    stamp_.reset();
    layers_.clear();
    history_.clear();
    emit changed();
    session_.corpus() ? load() : void();
}

void OwnLayers::load() {
    using Reading = std::pair<std::uint64_t, std::optional<AnnotationLog::Contents>>;
    const auto corpus = session_.corpus();
    disk_.ask(
        [corpus, known = stamp_,
         log = session_.workspace().annotations(session_.selection().corpus)](const Task&) -> Reading {
            const std::uint64_t stamp = log.stamp();
            return {stamp, stamp == known ? std::nullopt : std::optional(log.read(*corpus))};
        },
        [this, corpus, edits = edits_](Reading reading) {
            if (corpus != session_.corpus() || edits != edits_ || !reading.second) {
                return;
            }
            stamp_ = reading.first;
            bool hasChanged = !std::exchange(isReady_, true);
            for (auto& [name, layerStates] : reading.second->layers) {
                if (!layers_.contains(name) || *layers_[name] != layerStates) {
                    layers_[name] = std::make_shared<const LayerStates>(std::move(layerStates));
                    hasChanged = true;
                }
            }
            for (const std::string& problem : reading.second->problems) {
                std::ranges::count(problems_, problem) == 0
                    ? emit session_.problem(QString::fromStdString(problems_.emplace_back(problem)))
                    : void();
            }
            hasChanged ? emit changed() : void();
        });
}

const State* OwnLayers::stateAt(const std::string& layer, const Example& example) const {
    return layers_.contains(layer) && layers_.at(layer)->contains(example) ? layers_.at(layer)->at(example).get()
                                                                           : nullptr;
}

void OwnLayers::edit(const std::string& layer, const Example& example, std::optional<State> facts,
                     const QString& what) {
    history_.push(new Edit(*this, layer, example, std::move(facts), what));
}

void OwnLayers::store(const std::string& layer, const Example& example, const std::optional<State>& facts) {
    // Background work may be reading the old layerStates, so it is replaced and not changed.
    auto layerStates = std::make_shared<LayerStates>(layers_.contains(layer) ? *layers_.at(layer) : LayerStates());
    facts ? void((*layerStates)[example] = *facts) : void(layerStates->erase(example));
    layers_[layer] = std::move(layerStates);
    ++edits_;
    const Annotation annotation{layer, session_.corpus()->transcripts[example.transcript].id, example.step, facts};
    disk_.ask([annotation, log = session_.workspace().annotations(session_.selection().corpus)](const Task&) {
        try {
            log.add(annotation);
        } catch (const Error& failure) {
            throw Error(concat("The change to ", annotation.transcript, ", step ", annotation.step, ", was not saved. ",
                               failure.what()));
        }
    });
    session_.selectExample(example, session_.selection().entity);
    emit changed();
}

} // namespace statelens
