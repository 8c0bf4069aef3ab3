#pragma once

#include "answers/matching.h"
#include "support/task.h"
#include "training/run_folder.h"

#include <memory>
#include <set>
#include <span>

namespace statelens {

/// False where the run reads states and the step has none.
inline bool canRead(const RunRecord& record, const Step& step) {
    return !readsState(record.abilities.source) || step.state(record.settings.layer) != nullptr;
}

/// False for imported answers and for a prompt without examples, which all of their own data is new to.
bool hasSeenItsData(const RunRecord& record);

/// Throws an Error unless the run is of the corpus's domain.
void requireDomainOf(const RunRecord& record, const Corpus& corpus);

/// What can be asked of a run.
enum class Service { States, Samples, Scores };

/// Why the run cannot give that, as a clause such as "the run has not learned to write states". It is empty if it can.
std::string obstacleTo(Service service, const RunRecord& record, double temperature = 1);

/// Why there is no looking into the run's network, as such a clause. It is empty if there is.
std::string obstacleToOpening(const RunRecord& record);

struct OpenedModel;

/// What is about to be asked, so that a run which pays for each answer can say so first.
struct Workload {
    std::vector<Example> states;
    std::vector<Example> sentences; ///< the contexts that are sampled or scored
    std::size_t samples = 0;        ///< these two are over all of them
    std::size_t scores = 0;
};

/// What a run had to cut, leave out or do without.
struct Shortfalls {
    std::set<Example> cutContexts;
    Warnings warnings;
};

/// Exactly what a prompted model is given.
struct ShownPrompt {
    std::string question; ///< "state" or "sentence"
    std::string text;     ///< with the chat format, where that is applied here
    Json messages;        ///< null unless it is a chat
    TokenIds ids;         ///< empty for a server
    std::size_t examples = 0;
    bool isCut = false;
};

/// A line such as "For the state: 4 examples, 612 tokens".
std::string describe(const ShownPrompt& prompt);

/// Whatever answers "what is the state?" and "what comes next?": a trained model, a prompted one, a server or a file.
/// Results are in the order of the examples, and do not depend on which other examples are asked about. One that is
/// absent or empty means that the run has no answer there. Asking for a service that it lacks is an Error. One thread
/// at a time.
class Predictor {
public:
    virtual ~Predictor() = default;
    Predictor(const Predictor&) = delete;
    Predictor& operator=(const Predictor&) = delete;

    const RunFolder& run() const { return run_; }
    const RunRecord& record() const { return record_; }
    /// With the wording that the run learned.
    const World& world() const { return world_; }
    Matching matching() const { return matching_; }
    void setMatching(Matching matching) { matching_ = matching; }

    StateAnswers states(const Corpus& corpus, std::span<const Example> examples, const StateWishes& wishes,
                        const Task& task) const;
    std::vector<std::vector<std::string>> sentences(const Corpus& corpus, std::span<const Example> examples,
                                                    const SamplingOptions& options, const Task& task) const;
    /// The same with the judge's verdicts.
    std::vector<std::vector<Sample>> samples(const Corpus& corpus, std::span<const Example> examples,
                                             const SamplingOptions& options, const Task& task) const;
    /// Scores `sentences[i]` as next sentences of example i.
    std::vector<std::vector<SentenceScore>> sentenceScores(const Corpus& corpus, std::span<const Example> examples,
                                                           const std::vector<std::vector<std::string>>& sentences,
                                                           const Task& task) const;
    /// The index of the likeliest next sentence in the pool.
    std::vector<std::optional<std::size_t>> likeliestSentences(const Corpus& corpus, std::span<const Example> examples,
                                                               const std::vector<std::string>& pool,
                                                               const Task& task) const;
    /// Each sentence's tokens, the closing one too, with their probabilities as the example's next sentence. A run
    /// whose model is not on this machine gives no tokens. Each comes with up to `rivals` others.
    virtual std::vector<std::vector<ScoredToken>> tokenScores(const Corpus& corpus, const Example& example,
                                                              const std::vector<std::string>& sentences,
                                                              std::size_t rivals, const Task& task) const;

    /// Tells the task where text is about to be sent, if anywhere.
    virtual void foretell(const Workload& workload, const Task& task) const;
    /// Of these examples, once they have been asked about. `layer` is the one that states are held against.
    virtual Shortfalls shortfalls(const Corpus& corpus, std::span<const Example> examples, const std::string& layer,
                                  const Task& task) const = 0;
    /// It is empty unless the run is prompted.
    virtual std::vector<ShownPrompt> prompts(const Corpus& corpus, const Example& example, const Task& task) const;
    /// Throws an Error that gives obstacleToOpening(), if there is one.
    OpenedModel opened() const;
    /// The folder of the frozen weights under its adapter, which other runs may share; otherwise empty.
    virtual std::filesystem::path sharedBase() const { return {}; }

protected:
    explicit Predictor(const RunFolder& run);

    /// These are called once the corpus and the service have been checked.
    virtual StateAnswers answerStates(const Corpus& corpus, std::span<const Example> examples,
                                      const StateWishes& wishes, const Task& task) const = 0;
    virtual std::vector<std::vector<std::string>> writeSentences(const Corpus& corpus,
                                                                 std::span<const Example> examples,
                                                                 const SamplingOptions& options,
                                                                 const Task& task) const = 0;
    /// A run that cannot score need not have these two.
    virtual std::vector<std::vector<SentenceScore>>
    scoreSentences(const Corpus& corpus, std::span<const Example> examples,
                   const std::vector<std::vector<std::string>>& sentences, const Task& task) const;
    virtual std::vector<std::optional<std::size_t>> rankSentences(const Corpus& corpus,
                                                                  std::span<const Example> examples,
                                                                  const std::vector<std::string>& pool,
                                                                  const Task& task) const;
    /// A run whose model is not on this machine need not have this.
    virtual OpenedModel openModel() const;

    void require(Service service, const Corpus& corpus, double temperature = 1) const;

private:
    RunFolder run_;
    RunRecord record_;
    const World& world_;
    Matching matching_;
};

/// How a run's model is loaded, if it has one.
struct PredictorOptions {
    std::string device = "auto";
    std::string precision = "fp32";
    std::optional<Matching> matching; ///< by default the run's own
    /// If it is false, a model that is not on this machine is an Error.
    bool mayDownload = true;
    SharedWeights* shared = nullptr;
    /// Logs of other runs on the same server, whose answers are taken over instead of being asked for again.
    std::vector<std::filesystem::path> earlierReplies;
};

std::unique_ptr<Predictor> openPredictor(const RunFolder& run, const PredictorOptions& options, const Task& task);

} // namespace statelens
