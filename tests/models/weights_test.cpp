#include "small_models.h"

// Qt makes a macro of a name that LibTorch uses.
#pragma push_macro("slots")
#undef slots
#include "models/weights/safetensors.h"
#pragma pop_macro("slots")

using namespace statelens;
using namespace statelens::testing;

namespace {

/// The message for a model folder after `damage` has changed the content of one of its files.
std::string messageAfter(const std::string& file, const std::function<void(std::string&)>& damage) {
    const ScratchFolder folder;
    writeSmallT5(folder.path());
    std::string content = readFile(folder / file);
    damage(content);
    folder.write(file, content);
    return errorOf([&] { Model::load(folder.path(), {"cpu"}); });
}

std::string messageAfterReplacing(const std::string& file, const std::string& old, const std::string& replacement) {
    return messageAfter(file,
                        [&](std::string& content) { content.replace(content.find(old), old.size(), replacement); });
}

} // namespace

class WeightsTest : public QObject {
    Q_OBJECT

private slots:
    void tensorsComeFromOneSavingThoughTheFileIsReplaced() {
        const ScratchFolder folder;
        const auto save = [&](float value) {
            writeSafetensors(folder / "file", {{"a", at::full({2}, value)}, {"b", at::full({2}, value)}});
        };
        save(1);
        const SafetensorsFile file(folder / "file");
        QCOMPARE(file.read("a", {2}).sum().item<float>(), 2.0F);
        save(5);
        QCOMPARE(file.read("b", {2}).sum().item<float>(), 2.0F);
    }

    void aSavedModelKeepsBothDecodersAndNewTokens() {
        for (const ModelFamily family : allFamilies) {
            Model model = smallModel(family, {"cpu"});
            model.addStateDecoder();
            model.addTokens({smallVocabulary, smallVocabulary + 1}, Random(1));
            const ScratchFolder folder;
            model.save(folder.path());
            const Model loaded = Model::load(folder.path(), {"cpu"});
            const std::vector<TokenIds> sequences{{3, smallVocabulary + 1, 4}};
            const std::vector<CandidateSet> sets{{0, {}, sequences}};
            for (const DecoderRole role : {DecoderRole::Main, DecoderRole::State}) {
                QCOMPARE(loaded.score(loaded.read(sequences), sets, {role}),
                         model.score(model.read(sequences), sets, {role}));
            }
        }
    }

    void damagedWeightsGetAPlainMessage() {
        const std::string file = "model.safetensors";
        VERIFY_CONTAINS(messageAfter(file, [](std::string& bytes) { bytes.resize(3); }), "cut off");
        VERIFY_CONTAINS(messageAfter(file, [](std::string& bytes) { bytes.pop_back(); }), "cut off");
        VERIFY_CONTAINS(messageAfter(file, [](std::string& bytes) { bytes[6] = 1; }), "claims a header");
        VERIFY_CONTAINS(messageAfterReplacing(file, "[23,16]", "[99,16]"), "does not fit its bytes");
        VERIFY_CONTAINS(messageAfterReplacing(file, "\"F32\"", "\"I32\""), "I32");
        VERIFY_CONTAINS(messageAfterReplacing(file, "Attention.k", "Attention.x"), "SelfAttention.k.weight is missing");
    }

    void aWrongConfigurationGetsAPlainMessage() {
        VERIFY_CONTAINS(messageAfterReplacing("config.json", "\"t5\"", "\"mamba\""), "\"mamba\" is not supported");
        VERIFY_CONTAINS(messageAfterReplacing("config.json", "20", "9000000"), "the configuration needs");
        VERIFY_CONTAINS(messageAfterReplacing("config.json", "20", "-1"), "d_ff");
    }
};

QTEST_GUILESS_MAIN(WeightsTest)
#include "weights_test.moc"
