#pragma once

#include "widgets/session/session.h"

#include <QUndoStack>

namespace statelens {

/// The user's own annotation layers of the selected corpus. Each change, and each undoing of one, is saved at once.
class OwnLayers : public QObject {
    Q_OBJECT

public:
    explicit OwnLayers(Session& session);

    /// False until the corpus's log has been read.
    bool isReady() const { return isReady_; }
    const std::map<std::string, std::shared_ptr<const LayerStates>>& layers() const { return layers_; }
    /// Null where the layer does not annotate the step.
    const State* stateAt(const std::string& layer, const Example& example) const;

    /// By step. Absent facts take the step's annotation away.
    using Changes = std::map<Example, std::optional<State>>;

    /// Makes a layer with the states of one of the corpus's own, which are `states`.
    void start(const std::string& layer, const std::string& base, std::shared_ptr<const LayerStates> states);
    /// The changes are undone together. `what` names them in the Edit menu.
    void edit(const std::string& layer, Changes changes, const QString& what);
    QUndoStack& history() { return history_; }

signals:
    void changed();

private:
    class Edit;

    void reset();
    /// Reads the log if it has changed, as it does when another window annotates.
    void load();
    void adopt(AnnotationLog::Contents&& contents);
    void store(const std::string& layer, const Changes& changes);

    Session& session_;
    bool isReady_ = false;
    std::optional<std::uint64_t> stamp_;
    std::size_t edits_ = 0;             ///< a reading that began before the last of them is out of date
    std::vector<std::string> problems_; ///< that have been told
    std::map<std::string, std::shared_ptr<const LayerStates>> layers_;
    QUndoStack history_;
    Requests disk_{Requests::AtEnd::FinishesWaiting}; ///< never cancelled, so that no change is dropped
};

} // namespace statelens
