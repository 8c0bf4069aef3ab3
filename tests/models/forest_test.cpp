#include "small_models.h"

#include <cmath>

using namespace statelens;
using namespace statelens::testing;

namespace {

constexpr TokenId lineBreak = 9;

TokenIds followedBy(TokenIds first, const TokenIds& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// The contexts of one transcript, each with its next line and a state. They are longer than a block of attention.
std::vector<TrainingExample> transcriptWithStates(std::uint64_t stateSeed) {
    const auto lines = drawSequences(7, 40, 1);
    const auto states = drawSequences(6, 90, stateSeed);
    std::vector<TrainingExample> batch;
    TokenIds source;
    for (std::size_t step = 0; step < states.size(); ++step) {
        source = followedBy(source, followedBy(lines[step], {lineBreak}));
        batch.push_back({source, {{0, followedBy(lines[step + 1], {lineBreak})}, {1, states[step]}}});
    }
    return batch;
}

Model decoderOnly(bool isPortable = false) {
    Model model = smallModel(ModelFamily::Llama, {"cpu", Precision::Fp32, isPortable});
    model.addStateDecoder();
    return model;
}

/// Each term's loss after some steps.
std::vector<TermLoss> lossesAfter(Model& model, const LearnerOptions& options,
                                  const std::vector<TrainingExample>& batch) {
    Learner learner(model, options);
    for (int step = 0; step < 4; ++step) {
        learner.step(batch, 3e-3, Random(step), {});
    }
    return learner.measure(batch);
}

double scoreOf(const Model& model, const Contexts& contexts, std::size_t context,
               DecoderRole role = DecoderRole::Main) {
    const std::vector<TokenIds> candidates{{4, 5, 3, 6}};
    const CandidateSet set{context, {}, candidates};
    return model.score(contexts, {&set, 1}, {role}).at(0).at(0);
}

} // namespace

class ForestTest : public QObject {
    Q_OBJECT

private slots:
    void aTreeLearnsAsOneSequenceForEachTarget() {
        std::vector<TrainingExample> apart;
        for (const TrainingExample& example : transcriptWithStates(2)) {
            for (const Target& target : example.targets) {
                apart.push_back({example.source, {target}});
            }
        }
        for (const DecoderRole ofStates : {DecoderRole::Main, DecoderRole::State}) {
            LearnerOptions options{.terms = {{DecoderRole::Main, 0.4}, {ofStates, 0.6}}};
            Model packed = decoderOnly();
            const auto ours = lossesAfter(packed, options, transcriptWithStates(2));
            // Each piece then has one sequence, and LibTorch's own attention and gradients.
            options.pieces = apart.size();
            Model plain = decoderOnly(true);
            const auto expected = lossesAfter(plain, options, apart);
            QVERIFY(std::abs(ours[0].mean() - expected[0].mean()) < 1e-4);
            QVERIFY(std::abs(ours[1].mean() - expected[1].mean()) < 1e-4);
        }
    }

    void noStateLeaksIntoTheText() {
        Model model = decoderOnly();
        Learner learner(model, {.terms = {{}, {}}});
        const auto one = learner.measure(transcriptWithStates(2));
        const auto other = learner.measure(transcriptWithStates(3));
        QVERIFY(std::abs(one[0].mean() - other[0].mean()) < 1e-6);
        QVERIFY(std::abs(one[1].mean() - other[1].mean()) > 1e-3);
    }

    void aProbeLearnsFromItsFirstTokenOnAndLeavesTheText() {
        std::vector<TrainingExample> batch = transcriptWithStates(2);
        for (TrainingExample& example : batch) {
            example.targets = {{0, {4}}};
        }
        Model model = decoderOnly();
        const std::vector<TokenIds> sources{batch.back().source};
        const double before = scoreOf(model, model.read(sources), 0);
        const LearnerOptions options{.terms = {{DecoderRole::State}}, .freezeEncoder = true};
        const double untrained = Learner(model, options).measure(batch).front().mean();
        QVERIFY(lossesAfter(model, options, batch).front().mean() < untrained - 0.5);
        QCOMPARE(scoreOf(model, model.read(sources), 0), before);
    }

    void aSplicedKeyTakesItsNewPosition() {
        // With one layer a token's key and value depend on nothing but the token and its position.
        const Model model = Model::create(ModelFamily::Llama, {smallVocabulary, 32, 2, 48, 0, 1}, Random(1), {"cpu"});
        const std::vector<TokenIds> sources{{3, 4, 5, 6, 7}, {8, 8, 8, 8, 8, 8, 10, 11, 8}, {3, 10, 11, 6, 7}};
        const Contexts contexts = model.read(sources);
        const std::vector<std::vector<TokenChoice>> choices{{{0, {0, 3, 4}}, {1, {6, 7}, {1, 2}}},
                                                            {{0, {0, 3, 4}}, {1, {6, 7}}}};
        const Contexts spliced = model.assemble(contexts, choices);
        QVERIFY(std::abs(scoreOf(model, spliced, 0) - scoreOf(model, contexts, 2)) < 1e-5);
        QVERIFY(std::abs(scoreOf(model, spliced, 1) - scoreOf(model, contexts, 2)) > 1e-3);
    }

    void adaptersShareTheirFrozenWeightsAndKeepTheirOwnAnswers() {
        const ScratchFolder folder;
        smallModel(ModelFamily::Llama, {"cpu"}).save(folder / "base");
        const std::vector<TokenIds> sources{{3, smallVocabulary, 5}};
        std::vector<double> expected;
        for (const std::uint64_t seed : {2, 3}) {
            Model model =
                Model::load(folder / "base", {"cpu"}, {.newAdapter = NewAdapter{2, 4, {"base"}, Random(seed)}});
            model.addTokens({smallVocabulary}, Random(seed));
            model.addStateDecoder();
            lossesAfter(model, {.terms = {{}, {DecoderRole::State}}}, transcriptWithStates(seed));
            model.save(folder / concat(seed));
            expected.push_back(scoreOf(model, model.read(sources), 0, DecoderRole::State));
        }
        QVERIFY(expected[0] != expected[1]);
        SharedWeights shared;
        const LoadOptions options{.baseFolder = folder / "base", .shared = &shared};
        {
            const Model first = Model::load(folder / "2", {"cpu"}, options);
            const auto& weight = shared.byKey.begin()->second;
            const long holders = weight.use_count();
            const Model second = Model::load(folder / "3", {"cpu"}, options);
            QCOMPARE(weight.use_count(), 2 * holders);
            QCOMPARE(scoreOf(first, first.read(sources), 0, DecoderRole::State), expected[0]);
            QCOMPARE(scoreOf(second, second.read(sources), 0, DecoderRole::State), expected[1]);
            const Model rounded = Model::load(folder / "2", {"cpu", Precision::Bf16}, options);
            QVERIFY(std::abs(scoreOf(rounded, rounded.read(sources), 0, DecoderRole::State) - expected[0]) < 0.1);
        }
        QVERIFY(std::ranges::all_of(shared.byKey, [](const auto& entry) { return entry.second.expired(); }));
    }
};

QTEST_GUILESS_MAIN(ForestTest)
#include "forest_test.moc"
