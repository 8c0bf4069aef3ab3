#include "training/language_model.h"
#include "training/adapter_base.h"
#include <algorithm>
#include <utility>

namespace statelens {
namespace fs = std::filesystem;
namespace {

std::uintmax_t weightBytes(const fs::path& folder) {
    std::uintmax_t bytes = 0;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder, ignored)) {
        if (entry.path().extension() == ".safetensors" && entry.is_regular_file()) {
            bytes += entry.file_size();
        }
    }
    return bytes;
}

/// A new tiny model has no folder.
bool needsFp32(const fs::path& folder) {
    std::error_code ignored;
    return !folder.empty() && fs::exists(configurationIn(folder), ignored) && !adapterBaseOf(folder) &&
           describeModel(folder).needsFp32();
}

} // namespace

LanguageModel LanguageModel::load(const fs::path& folder, const Compute& compute, const Task& task,
                                  LoadOptions options) {
    if (options.baseFolder.empty()) {
        options.baseFolder = baseFolderOf(folder, ModelFiles::All, task);
    }
    options.stop = task.stop;
    Model model = Model::load(folder, compute, options);
    TokenCodec codec(loadTokenizer(tokenizerFolderOf(folder, task)), model.maxLength(), model.isDecoderOnly());
    const bool isSpoiled = compute.precision != Precision::Fp32 && needsFp32(options.baseFolder);
    return {std::move(model),
            std::move(codec),
            {"rounded_model", isSpoiled ? 1U : 0U,
             concat("This model computes in ", nameOf(compute.precision),
                    ", and its family has such large activations that rounding can ruin its predictions."),
             "Choose the precision fp32 or auto."}};
}

void LanguageModel::save(const fs::path& folder) const {
    // The model's configuration is written last, and marks the folder as whole.
    codec.tokenizer().save(folder);
    model.save(folder);
}

void LanguageModel::addMarkers(Random random) {
    if (!codec.markers().empty() && std::cmp_less(std::ranges::max(codec.markers()), model.vocabularySize())) {
        model.trainTokens(codec.markers());
        return;
    }
    codec.addMarkers();
    model.addTokens(codec.markers(), random);
}

Compute chooseCompute(const std::string& device, const std::string& precision, const fs::path& modelFolder,
                      const Task& task) {
    const DeviceInfo found = findDevice(device);
    if (const std::string notice = fallbackNotice(device); !notice.empty()) {
        task.notice(notice);
    }
    return {found.name, choosePrecision(found, precision, weightBytes(modelFolder), needsFp32(modelFolder))};
}

Precision choosePrecision(const DeviceInfo& found, const std::string& precision, std::uintmax_t bytesOfWeights,
                          bool needsFp32) {
    // Below this, converting numbers costs more than the faster products save.
    constexpr std::uintmax_t leastBytesForBf16 = 40'000'000;
    const auto refuse = [&] {
        throw Error(concat(found.name, " (", found.description, ") cannot compute in ", precision,
                           ", which needs a GPU of compute capability 8.0 or later; choose fp32"));
    };
    if (precision == nameOf(Precision::Tf32)) {
        if (!found.hasTf32Instructions) {
            refuse();
        }
        return Precision::Tf32;
    }
    const bool bf16 = precision == "auto"
                          ? found.hasBf16Instructions && bytesOfWeights >= leastBytesForBf16 && !needsFp32
                          : precision == nameOf(Precision::Bf16);
    if (bf16 && found.isGpu() && !found.hasBf16Instructions) {
        refuse();
    }
    return bf16 ? Precision::Bf16 : Precision::Fp32;
}

std::string nameOf(Precision precision) {
    constexpr std::array names{"fp32", "bf16", "tf32"};
    return names.at(static_cast<std::size_t>(precision));
}

} // namespace statelens
