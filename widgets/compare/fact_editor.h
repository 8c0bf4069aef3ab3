#pragma once

#include "widgets/compare/layer_columns.h"

#include <QLineEdit>

namespace statelens {

/// Changes the selected step in a layer of the user's own.
class FactEditor : public Panel {
public:
    FactEditor(Session& session, LayerColumns& columns);

    /// Fills the fields in.
    void offer(const Fact& fact);

private:
    void refresh() override;
    void learnVocabulary();
    std::string layer() const;
    void setFact(bool removes);
    void acceptState();
    void save(std::optional<State> facts, const QString& what);
    void complain(const QString& problem);
    void exportLayer();

    LayerColumns& columns_;
    QComboBox* layers_;
    std::array<QLineEdit*, 3> fields_{};
    QComboBox* sources_;
    QPushButton* train_;
    QPushButton* export_;
    QLabel* problem_;
    std::weak_ptr<const Corpus> corpus_;
    Requests learning_;
    Requests exporting_;
};

} // namespace statelens
