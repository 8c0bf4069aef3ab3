#pragma once

#include "training/model_input.h"
#include "widgets/parts/controls.h"
#include "widgets/session/session.h"

#include <QSpinBox>
#include <QTextBrowser>

namespace statelens {

/// The exact tokens that a model reads and learns to write at the selected step.
class ModelInputPanel : public QWidget {
public:
    /// It follows the layer that `layers` shows.
    ModelInputPanel(Session& session, const QComboBox* layers);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// Lives on the background thread, since tiny's tokenizer has to be learned.
    struct CachedCodec {
        std::weak_ptr<const Corpus> corpus;
        TrainingSettings settings;
        std::optional<TokenCodec> codec;
    };

    void refresh();
    void display(const std::vector<InputPart>& parts);

    Session& session_;
    const QComboBox* layers_;
    QComboBox* models_;
    QComboBox* methods_;
    QSpinBox* step_;
    QTextBrowser* view_;
    std::shared_ptr<CachedCodec> cache_ = std::make_shared<CachedCodec>();
    Requests encoding_;
};

} // namespace statelens
