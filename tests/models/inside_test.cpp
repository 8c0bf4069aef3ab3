// Patching, capturing and nudging on small random models, and the ridge probe on a worked case.

#include "helpers/test_support.h"
#include "models/inside/layer_counts.h"
#include "models/inside/patcher.h"
#include "models/inside/residuals.h"
#include "models/inside/ridge_probe.h"

using namespace statelens;

namespace {

constexpr ModelShape shape{
    .vocabulary = 40, .width = 16, .heads = 4, .feedForward = 24, .encoderLayers = 2, .decoderLayers = 3};
const TokenPair pair{{0, 5, 6, 7, 8, 9, 2}, {0, 5, 16, 7, 18, 9, 2}, {11, 12}, {20, 21, 22}, {23, 24}};

Model modelOf(ModelFamily family, bool usesPortableKernels = false) {
    ModelShape own = shape;
    own.encoderLayers = family == ModelFamily::Llama ? 0 : shape.encoderLayers;
    return Model::create(family, own, Random(3), {.device = "cpu", .portableKernels = usesPortableKernels});
}

double differenceAfter(const Model& model, const Contexts& contexts) {
    const std::array candidates{pair.answer, pair.foil};
    const CandidateSet set{0, pair.question, candidates};
    const std::vector<double> scores = model.score(contexts, {&set, 1}, {}).front();
    return scores[0] - scores[1];
}

/// A random model's two texts differ little, so the tolerance is a share of that difference.
bool isNear(double value, double wanted, const Patcher& patcher) {
    return std::abs(value - wanted) < 0.02 * std::abs(patcher.clean() - patcher.corrupted());
}

} // namespace

class InsideTest : public QObject {
    Q_OBJECT

private slots:
    void patchingNothingChangesNothingAndEverythingGivesTheCleanResult() {
        for (const ModelFamily family : {ModelFamily::Bart, ModelFamily::T5, ModelFamily::Llama}) {
            for (const bool isPortable : {false, true}) {
                const Model model = modelOf(family, isPortable);
                const Patcher patcher(model, pair, Site::Residual, {});
                QVERIFY(isNear(patcher.clean(), differenceAfter(model, model.read({&pair.clean, 1})), patcher));
                QVERIFY(isNear(patcher.corrupted(), differenceAfter(model, model.read({&pair.corrupted, 1})), patcher));
                // With answers of several tokens, a decoder-only model's later ones have layers of their own below the
                // patch. So everything is replaced only at the embeddings there.
                const std::size_t layers = family == ModelFamily::Llama ? 1 : layerCountsOf(model).encoder;
                for (std::size_t layer = 0; layer < layers; ++layer) {
                    const std::array patches{Patch{layer, 3, 3}, Patch{layer, 0, patcher.length()}};
                    const std::vector<double> patched = patcher.patched(patches, {});
                    QCOMPARE(patched[0], patcher.corrupted());
                    QVERIFY(isNear(patched[1], patcher.clean(), patcher));
                }
            }
        }
    }

    void everyLayerOfADecoderOnlyModelCanBeReplacedWhole() {
        Model model = modelOf(ModelFamily::Llama);
        model.addStateDecoder();
        TokenPair single = pair;
        single.answer.resize(1);
        single.foil.resize(1);
        single.decoder = DecoderRole::State;
        const Patcher patcher(model, single, Site::Residual, {});
        for (std::size_t layer = 0; layer < layerCountsOf(model).decoder; ++layer) {
            QVERIFY(isNear(patcher.patched(std::array{Patch{layer, 0, patcher.length()}}, {}).front(), patcher.clean(),
                           patcher));
        }
    }

    void aNudgeByTheDifferenceOfTwoStreamsIsAPatch() {
        for (const ModelFamily family : {ModelFamily::T5, ModelFamily::Llama}) {
            const Model model = modelOf(family);
            const std::array sources{pair.clean, pair.corrupted};
            const Residuals residuals =
                captureResiduals(model, sources, std::array{Spot{0, {2}}, Spot{1, {2}}}, {}, {});
            const Vectors& streams = residuals.ofSpots.at(1);
            Nudge nudge{1, {2}};
            std::ranges::transform(streams.at(0), streams.at(1), std::back_inserter(nudge.vector), std::minus());
            const Patcher patcher(model, pair, Site::Residual, {});
            const double patched = patcher.patched(std::array{Patch{1, 2, 3}}, {}).front();
            QVERIFY(!isNear(patched, patcher.corrupted(), patcher));
            QVERIFY(isNear(differenceAfter(model, readNudged(model, pair.corrupted, nudge, {})), patched, patcher));
        }
    }

    void theLastDepthScoresAsTheModelDoes() {
        const Model model = modelOf(ModelFamily::Llama);
        const std::array candidates{pair.answer, pair.foil, TokenIds{20, 25}};
        const CandidateSet set{0, pair.question, candidates};
        const Contexts contexts = model.read({&pair.clean, 1});
        const auto byDepth = scoreByDepth(model, contexts, set, {});
        QCOMPARE(byDepth.size(), 4);
        const std::vector<double> scores = model.score(contexts, {&set, 1}, {}).front();
        for (std::size_t index = 0; index < scores.size(); ++index) {
            QVERIFY(std::abs(byDepth.back()[index] - scores[index]) < 1e-4);
        }
    }

    void aProbeFindsThePlantedDirectionWithFewCasesOrMany() {
        // The target is 0 or 1, and the first number is three times that. The others are noise.
        for (const std::size_t width : {4, 300}) {
            Random random(1);
            Vectors inputs{width};
            std::vector<std::size_t> classes;
            for (std::size_t index = 0; index < 200; ++index) {
                classes.push_back(index % 2);
                inputs.numbers.push_back(3 * static_cast<float>(classes.back()));
                for (std::size_t place = 1; place < width; ++place) {
                    inputs.numbers.push_back(static_cast<float>(random.normal()));
                }
            }
            RidgeProbe probe(inputs);
            probe.fit(classes, {1, {0, 1}});
            Vectors unseen{width, std::vector<float>(2 * width)};
            unseen.numbers.front() = 3;
            QCOMPARE(probe.classify(unseen), (std::vector<std::size_t>{1, 0}));
            const std::vector<float> step = probe.stepBetween(0, 1);
            QVERIFY(std::abs(step.front() - 3) < (width == 4 ? 0.05 : 0.5));
        }
    }
};

QTEST_APPLESS_MAIN(InsideTest)
#include "inside_test.moc"
