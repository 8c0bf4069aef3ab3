#pragma once

#include "widgets/generations/other_sentences.h"
#include "widgets/generations/sample_column.h"
#include "widgets/parts/context_view.h"
#include "widgets/parts/panel.h"
#include "widgets/states/state_grid_model.h"

#include <QDoubleSpinBox>

namespace statelens {

/// The shown runs' samples for the selected context, or for one that the user has played on from it, beside the world
/// and the true next sentence.
class SamplesPanel : public Panel {
public:
    explicit SamplesPanel(Session& session);

private:
    void layOut();
    void refresh() override;
    void showContext();
    void sample();
    void askRun(std::size_t index, const SamplingOptions& options, const std::string& typed);
    void showSamples(std::size_t index, const std::vector<ScoredSample>& samples, bool hasTyped);
    void playOn(const std::string& sentence);
    Decoding decoding() const { return static_cast<Decoding>(decoding_->currentIndex()); }
    /// The first run of the workspace that can rerank, those that are shown first. It is null if there is none.
    const RunEntry* reranker() const;
    /// Why the run cannot be decoded in the chosen way; empty if it can.
    std::string whyNoDecoding(const ShownRun& shown) const;
    /// The selected context, or the played one.
    Subject context() const;

    ContextView* context_;
    StateGridModel* world_;
    QLabel* truth_;
    QComboBox* decoding_;
    QSpinBox* count_;
    QDoubleSpinBox* temperature_;
    QSpinBox* seed_;
    QLineEdit* typed_;
    QPushButton* back_;
    SampleColumns* columns_;
    OtherSentences* others_;
    QLabel* problem_;
    Subject subject_;
    std::vector<std::shared_ptr<const Transcript>> played_; ///< each one step longer than the one before
    std::vector<Sample> sampled_;                           ///< by all the runs so far
    bool hasRivals_ = false;
    Requests inference_;
};

} // namespace statelens
