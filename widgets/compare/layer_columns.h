#pragma once

#include "analysis/layer_states.h"
#include "widgets/parts/panel.h"

namespace statelens {

struct LayerColumn {
    std::string title;
    std::shared_ptr<const LayerStates> states; ///< null while it is being read or worked out

    bool operator==(const LayerColumn&) const = default;
};

/// A row of choices, each a layer of the selected corpus's states. The first is the reference.
class LayerColumns : public Panel {
    Q_OBJECT

public:
    explicit LayerColumns(Session& session);

    const std::vector<LayerColumn>& columns() const { return columns_; }
    /// The corpus's own, the main one first.
    const std::vector<std::string>& layers() const { return layers_; }
    /// Of one of those. It is null until changed() has told that they have been read.
    std::shared_ptr<const LayerStates> statesOf(const std::string& layer);

signals:
    void changed();

private:
    struct Source {
        Choice choice;
        /// Null while there is none yet.
        std::function<std::shared_ptr<const LayerStates>()> states;
    };

    void refresh() override;
    void openCorpus();
    std::vector<Source> sources();
    void addRunSources(std::vector<Source>& all, const RunEntry& run);
    /// Makes the states in the background, once for each key.
    std::shared_ptr<const LayerStates> cached(const std::string& key,
                                              std::function<LayerStates(const Corpus&, const Task&)> make);
    void choose(std::vector<std::string> ids);

    QHBoxLayout* boxRow_;
    std::vector<QComboBox*> boxes_;
    QPushButton* remove_;
    std::shared_ptr<const Corpus> corpus_;
    std::vector<std::string> layers_; ///< the main one first
    std::vector<std::string> chosen_;
    std::vector<LayerColumn> columns_;
    std::map<std::string, std::shared_ptr<const LayerStates>> cache_;
    Requests reading_;
};

} // namespace statelens
