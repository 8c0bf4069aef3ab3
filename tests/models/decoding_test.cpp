#include "models/memory_limit.h"
#include "small_models.h"

#include <cmath>

using namespace statelens;
using namespace statelens::testing;

namespace {

Model modelOfRow() {
    QFETCH_GLOBAL(ModelFamily, family);
    QFETCH_GLOBAL(bool, isPortable);
    return smallModel(family, {"cpu", Precision::Fp32, isPortable});
}

/// By the training pass, which has no cache and no tree, with the pair alone in its batch.
double uncachedScore(Model& model, const TokenIds& source, const TokenIds& labels) {
    const TrainingExample example{source, {{0, labels}}};
    return -Learner(model, {.terms = {{}}}).measure(std::span(&example, 1)).front().sum;
}

std::vector<TokenIds> singleTokens() {
    std::vector<TokenIds> tokens;
    while (tokens.size() < smallVocabulary) {
        tokens.push_back({static_cast<TokenId>(tokens.size())});
    }
    return tokens;
}

} // namespace

class DecodingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addModelRows(); }

    void treeScoresEqualUncachedScoresWhateverTheBatch() {
        Model model = modelOfRow();
        const auto sources = drawSequences(3, 150, 1);
        const auto candidates = drawSequences(30, 6, 2);
        const TokenIds prefix{7, 8};
        const std::vector<CandidateSet> sets{{2, {}, candidates}, {0, prefix, candidates}};
        const auto scores = model.score(model.read(sources), sets, {});
        for (std::size_t index = 0; index < candidates.size(); ++index) {
            TokenIds whole = prefix;
            whole.insert(whole.end(), candidates[index].begin(), candidates[index].end());
            const double given = uncachedScore(model, sources[0], whole) - uncachedScore(model, sources[0], prefix);
            QVERIFY(std::abs(scores[0][index] - uncachedScore(model, sources[2], candidates[index])) < 1e-4);
            QVERIFY(std::abs(scores[1][index] - given) < 1e-4);
        }
    }

    void theSearchFindsExactlyTheBest() {
        const Model model = modelOfRow();
        const auto candidates = drawSequences(400, 9, 3);
        const Contexts contexts = model.read(drawSequences(1, 20, 1));
        const std::vector<CandidateSet> sets{{0, {}, candidates}};
        std::vector<double> all = model.score(contexts, sets, {}).front();
        std::ranges::sort(all, std::greater());
        for (const std::size_t count : {1, 5, 120, 500}) {
            const auto best = model.best(contexts, sets, count, {}).front();
            QCOMPARE(best.size(), std::min(count, all.size()));
            for (std::size_t rank = 0; rank < best.size(); ++rank) {
                QVERIFY(std::abs(best[rank].logProbability - all[rank]) < 1e-4);
            }
        }
    }

    void greedyDecodingTakesTheLikeliestUncachedToken() {
        Model model = modelOfRow();
        const auto sources = drawSequences(2, 30, 1);
        const std::vector<GenerationRequest> requests{{0}, {1}};
        const TokenIds written = model.generate(model.read(sources), requests, {.maxTokens = 11}, {}).back();
        TokenIds before;
        for (const TokenId token : written) {
            const auto scoreOf = [&](const TokenIds& next) {
                TokenIds labels = before;
                labels.push_back(next.front());
                return uncachedScore(model, sources[1], labels);
            };
            QCOMPARE(std::ranges::max(singleTokens(), {}, scoreOf).front(), token);
            before.push_back(token);
        }
        QVERIFY(!written.empty());
    }

    void samplesFollowTheRenormalisedDistribution() {
        const Model model = modelOfRow();
        const Contexts contexts = model.read(drawSequences(1, 20, 1));
        const DecodingOptions options{.banned = {4, 5}};
        const auto tokens = singleTokens();
        const auto scores = model.score(contexts, std::vector<CandidateSet>{{0, {}, tokens}}, options).front();
        std::vector<GenerationRequest> requests;
        while (requests.size() < 20'000) {
            requests.push_back({0, {}, Random(1).fork(requests.size())});
        }
        const auto samples = model.generate(contexts, requests, {.temperature = 1, .maxTokens = 1}, options);
        double total = 0;
        for (std::size_t token = 0; token < tokens.size(); ++token) {
            const double share = static_cast<double>(std::ranges::count(samples, tokens[token])) / 20'000;
            QVERIFY(std::abs(share - std::exp(scores[token])) < 0.012);
            total += std::exp(scores[token]);
        }
        QVERIFY(std::abs(total - 1) < 1e-5);
        QCOMPARE(std::ranges::count(samples, TokenIds{4}), 0);
    }

    void aFullMemoryChangesNoScoreAndNoSample() {
        const Model model = modelOfRow();
        const auto candidates = drawSequences(3000, 12, 3);
        const Contexts contexts = model.read(drawSequences(2, 20, 1));
        const std::vector<CandidateSet> sets{{0, {7}, candidates}, {1, {}, candidates}};
        std::vector<GenerationRequest> requests;
        while (requests.size() < 400) {
            requests.push_back({requests.size() / 200, {}, Random(1).fork(requests.size())});
        }
        const auto ask = [&] {
            return std::tuple(model.score(contexts, sets, {}).back(), model.best(contexts, sets, 4, {}).front(),
                              model.generate(contexts, requests, {.temperature = 1, .maxTokens = 20}, {}));
        };
        const auto [scores, best, samples] = ask();
        std::string notice;
        decltype(ask()) limited;
        {
            const MemoryLimit memory("cpu", 1'700'000);
            model.withinMemory({.onNotice = [&](const std::string& text) { notice = text; }}, [&] { limited = ask(); });
        }
        VERIFY_CONTAINS(notice, "Memory ran out");
        QVERIFY(std::ranges::equal(scores, std::get<0>(limited),
                                   [](double a, double b) { return std::abs(a - b) < 1e-4; }));
        QVERIFY(std::ranges::equal(best, std::get<1>(limited), {}, &ScoredCandidate::index, &ScoredCandidate::index));
        QCOMPARE(std::get<2>(limited), samples);
        const MemoryLimit memory("cpu", 100);
        VERIFY_CONTAINS(errorOf([&] { model.withinMemory({}, ask); }), "too little free memory");
    }

    void aSampleDoesNotDependOnItsBatch() {
        const Model model = modelOfRow();
        const Contexts contexts = model.read(drawSequences(2, 20, 1));
        const std::vector<GenerationRequest> requests{{0, {}, Random(1)}, {1, {}, Random(2)}, {1, {}, Random(3)}};
        const GenerationOptions sampling{.temperature = 1, .maxTokens = 20};
        QCOMPARE(model.generate(contexts, requests, sampling, {}).back(),
                 model.generate(contexts, std::span(requests).last(1), sampling, {}).front());
    }
};

QTEST_GUILESS_MAIN(DecodingTest)
#include "decoding_test.moc"
