#pragma once

#include "models/learner.h"

namespace statelens {

/// Scores each candidate state c of an entity e as cᵀWe, where both are mean vectors of a frozen encoder or
/// decoder-only model (Li, Nye and Andreas 2021). The model must outlive it.
class LinearProbe final : public Trainee {
public:
    /// `layer` counts the encoder's layers that run: 0 is the embeddings, and -1 is all. W starts at zero.
    LinearProbe(Model& model, std::int64_t layer, const std::vector<std::vector<TokenIds>>& candidateSets,
                const LearnerOptions& options);
    ~LinearProbe() override;

    void step(std::span<const TrainingExample> batch, double learningRate, Random random, const Task& task) override;
    std::vector<TermLoss> takeLosses() override;
    std::vector<TermLoss> measure(std::span<const TrainingExample> batch, std::stop_token stop) override;
    void saveCheckpoint(const std::filesystem::path& file, const std::string& note) const override;
    void loadCheckpoint(const std::filesystem::path& file) override;

    /// For each question of the batch in turn, each candidate's probability.
    std::vector<std::vector<double>> probabilities(std::span<const TrainingExample> batch, std::stop_token stop) const;

    void save(const std::filesystem::path& modelFolder) const;
    void load(const std::filesystem::path& modelFolder);

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

} // namespace statelens
