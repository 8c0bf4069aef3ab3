#pragma once

#include "analysis/fact_edits.h"
#include "widgets/compare/layer_columns.h"
#include "widgets/session/own_layers.h"

namespace statelens {

/// Names the user's own layer, chooses what it starts from, changes it, and trains on it. The layer is made by its
/// first change; until then it is shown as what it would start from.
class LayerEditor : public Panel {
    Q_OBJECT

public:
    LayerEditor(Session& session, LayerColumns& columns);

    LayerColumn column();
    bool exists() const;

    /// These are about the selected step. Every fact on another subject stays as it is.
    bool setFacts(const FactSubject& subject, const State& facts);
    void carryForward(const FactSubject& subject);
    /// What an edit starts from: the layer's own state, or else the reference's.
    State stateToEdit();

signals:
    void changed();

private:
    void refresh() override;
    void showLayerNames();
    void countTrainingStates();
    std::string layer() const;
    void acceptState();
    bool save(OwnLayers::Changes changes, const QString& what);
    void complain(const QString& problem);
    void exportLayer();

    LayerColumns& columns_;
    QComboBox* layers_;
    QComboBox* bases_;
    QComboBox* sources_;
    QLabel* count_;
    QPushButton* train_;
    QPushButton* export_;
    QLabel* problem_;
    std::weak_ptr<const Corpus> corpus_;
    LayerColumn shown_;
    Requests counting_;
    Requests exporting_{Requests::AtEnd::FinishesWaiting};
};

} // namespace statelens
