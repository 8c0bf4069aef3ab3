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
    connect(&session, &Session::corpusChanged, this, &OwnLayers::load);
    connect(&disk_, &Requests::failed, &session, &Session::problem);
}

void OwnLayers::load() {
    isReady_ = false;
    layers_.clear();
    history_.clear();
    emit changed();
    const auto corpus = session_.corpus();
    if (!corpus) {
        return;
    }
    disk_.ask([corpus, log = session_.workspace().annotations(session_.selection().corpus)](
                  const Task&) { return log.read(*corpus); },
              [this, corpus](AnnotationLog::Contents contents) {
                  if (corpus != session_.corpus()) {
                      return;
                  }
                  for (auto& [name, account] : contents.layers) {
                      layers_[name] = std::make_shared<const Account>(std::move(account));
                  }
                  for (const std::string& problem : contents.problems) {
                      emit session_.problem(QString::fromStdString(problem));
                  }
                  isReady_ = true;
                  emit changed();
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
    // Background work may be reading the old account, so it is replaced and not changed.
    auto account = std::make_shared<Account>(layers_.contains(layer) ? *layers_.at(layer) : Account());
    facts ? void((*account)[example] = *facts) : void(account->erase(example));
    layers_[layer] = std::move(account);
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
