#include <QTest>
// Qt defines this word as a macro, and LibTorch has a function of that name.
#undef slots

#include "models/ops/forest.h"
#include "models/ops/in_place_attention.h"

#include <ATen/Parallel.h>

using namespace statelens;

namespace {

constexpr std::int64_t heads = 6;
constexpr std::int64_t headSize = 48;
constexpr double scale = 0.2;

/// Trunks of 70 tokens with 20, 5 and 1 samples. They grow in turns, so a sample's keys are scattered. The last 26
/// nodes are the newest tokens.
Forest samplesOnTrunks() {
    Forest forest;
    std::vector<Forest::Node> ends;
    for (const std::size_t samples : {20, 5, 1}) {
        Forest::Node last = Forest::noParent;
        for (int token = 0; token < 70; ++token) {
            last = forest.add(last);
        }
        ends.insert(ends.end(), samples, last);
    }
    for (int token = 0; token < 3; ++token) {
        for (Forest::Node& end : ends) {
            end = forest.add(end);
        }
    }
    return forest;
}

/// softmax(q K') V over the node's own path, in double precision.
at::Tensor byTheEquation(const AttentionInputs& inputs, std::int64_t query, const std::vector<Forest::Node>& path) {
    const at::Tensor seen = inputs.keysAndValues.index_select(0, at::tensor(path))
                                .to(at::kDouble)
                                .view({std::ssize(path), 2, inputs.keyHeads, headSize})
                                .repeat_interleave(heads / inputs.keyHeads, 2);
    const at::Tensor own = inputs.projected[query].slice(0, 0, heads * headSize).view({heads, headSize});
    const at::Tensor weights = ((seen.select(1, 0) * own).sum(2, true) * scale).softmax(0);
    return (weights * seen.select(1, 1)).sum(0).flatten();
}

} // namespace

class AttentionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aDecodingStepFollowsTheEquation_data() {
        QTest::addColumn<int>("keyHeads");
        QTest::addColumn<int>("threads");
        QTest::addColumn<bool>("isBf16");
        QTest::newRow("plain") << 6 << 1 << false;
        QTest::newRow("shared keys") << 2 << 1 << false;
        QTest::newRow("threads part heads that share keys") << 2 << 3 << false;
        QTest::newRow("bf16") << 3 << 5 << true;
    }

    void aDecodingStepFollowsTheEquation() {
        QFETCH(int, keyHeads);
        QFETCH(int, threads);
        QFETCH(bool, isBf16);
        at::set_num_threads(threads);
        at::manual_seed(1);
        const Forest forest = samplesOnTrunks();
        const Forest::Node first = forest.size() - 26;
        const auto type = isBf16 ? at::kBFloat16 : at::kFloat;
        const AttentionInputs inputs{at::randn({26, (heads + 2L * keyHeads) * headSize}).to(type),
                                     at::randn({forest.size(), 2L * keyHeads * headSize}).to(type), heads, scale,
                                     keyHeads};
        const AttentionPlan plan = planForest(forest, first, forest.size(), {});
        Pass pass{.productType = type};
        // Both ways of reading the keys must take part.
        QVERIFY(!attendsInPlace(inputs, plan, plan.segments.front(), pass));
        QVERIFY(attendsInPlace(inputs, plan, plan.segments.back(), pass));

        const at::Tensor output = attend(inputs, plan, pass);
        for (std::int64_t query = 0; query < output.size(0); ++query) {
            const at::Tensor expected = byTheEquation(inputs, query, forest.pathTo(first + query));
            QVERIFY((output[query] - expected).abs().max().item<double>() < (isBf16 ? 1e-2 : 1e-5));
        }
    }
};

QTEST_GUILESS_MAIN(AttentionTest)
#include "attention_test.moc"
