#include "training/model_outlook.h"

#include "training/adapter_base.h"
#include "training/language_model.h"
#include "training/setting_checks.h"

namespace statelens {
namespace {

/// A trained number has its value, its gradient and two moments.
constexpr std::int64_t bytesOfTrained = 16;

/// The program itself, and the output layer's chunks of logits, which only a large model's vocabulary fills.
std::uint64_t bytesBesides(const ModelDescription& model) {
    return model.parameters < 10'000'000 ? 500'000'000 : 1'100'000'000;
}

std::uint64_t weightBytesOf(const TrainingSettings& settings, const ModelDescription& model, Precision precision) {
    const Method& method = methodNamed(settings.method);
    const bool isRounded = precision == Precision::Bf16;
    if (!method.trains()) {
        return model.parameters * sizeof(float);
    }
    const bool hasAdapter = settings.loraRank > 0 && !method.freezesEncoder;
    std::int64_t frozen = 0;
    std::int64_t trained = model.parameters;
    if (hasAdapter) {
        frozen = model.parameters * (isRounded ? 2 : 4);
        trained = settings.loraRank * model.linearWidths;
    } else if (method.freezesEncoder) {
        frozen = model.parameters * (isRounded ? 6 : 4);
        trained = 0;
    }
    if (method.stateTerm() != nullptr && method.stateTerm()->decoder == DecoderRole::State) {
        // A second decoder is about seven tenths of its model.
        trained +=
            hasAdapter || model.isDecoderOnly() ? stateAdapterRank * model.linearWidths : model.parameters * 7 / 10;
    }
    return frozen + trained * (bytesOfTrained + (isRounded ? 2 : 0));
}

std::uint64_t activationBytesOf(const TrainingSettings& settings, const ModelDescription& model,
                                std::int64_t examples) {
    // In a decoder-only model the examples share their context, and add little more than their targets.
    const std::int64_t tokens = model.isDecoderOnly() ? 300 + 100 * examples : 100 * examples;
    const Method& method = methodNamed(settings.method);
    return method.isLinear() || !method.trains() ? 0 : tokens * model.activationBytesPerToken();
}

std::string remedyFor(TrainingSettings settings, const ModelDescription& model, Precision precision,
                      std::uint64_t available) {
    const auto fits = [&](Precision with) {
        return weightBytesOf(settings, model, with) + activationBytesOf(settings, model, 1) + bytesBesides(model) <=
               available;
    };
    if (fits(precision)) {
        return "Lower batch-size, and raise accumulation by as much.";
    }
    const bool hadAdapter = settings.loraRank > 0;
    settings.loraRank = hadAdapter ? settings.loraRank : 8;
    if (fits(precision)) {
        return "Train an adapter instead, with lora-rank 8.";
    }
    if (fits(Precision::Bf16) && !model.needsFp32()) {
        return hadAdapter ? "Keep the frozen weights in half the size, with precision bf16."
                          : "Train an adapter instead, with lora-rank 8 and precision bf16.";
    }
    return "Choose a smaller model, or a machine with more memory.";
}

} // namespace

ModelOutlook outlookOf(const TrainingSettings& settings, const Task& task) {
    requireModelName(settings.model);
    if (isServerAddress(settings.model) || methodNamed(settings.method).kind == MethodKind::Imported) {
        throw UsageError("served and imported answers load no model, so there is none to describe");
    }
    ModelOutlook outlook{.device = findDevice(settings.device)};
    if (isTiny(settings.model)) {
        outlook.model = startingSize(settings).value();
    } else {
        const RunFolder run(settings.model);
        const std::string asked = run.exists() ? run.savedModel().string() : settings.model;
        const std::optional<std::filesystem::path> local = findLocalModel(asked, ModelFiles::All);
        const std::filesystem::path folder = local ? *local : locateModel(asked, ModelFiles::Configuration, task);
        outlook.model = describeModelOrBase(folder, task);
        outlook.downloadBytes = bytesToDownload(asked, task) + baseBytesToDownload(folder, task);
    }
    requireSuitable(settings, outlook.model);
    const Precision precision = choosePrecision(outlook.device, settings.precision,
                                                outlook.model.parameters * sizeof(float), outlook.model.needsFp32());
    // A GPU that runs out of memory goes on with fewer examples at once.
    std::uint64_t activations = activationBytesOf(settings, outlook.model, settings.batchSize);
    if (outlook.model.isDecoderOnly() && !outlook.device.isGpu()) {
        activations = std::min<std::uint64_t>(activations, mostActivationBytes);
    }
    const std::uint64_t fixed = weightBytesOf(settings, outlook.model, precision) + bytesBesides(outlook.model);
    outlook.neededBytes = fixed + activations;
    const std::uint64_t least =
        outlook.device.isGpu() ? fixed + activationBytesOf(settings, outlook.model, 1) : outlook.neededBytes;
    addWarning(outlook.warnings, {"too_little_memory", least > outlook.device.totalMemory ? 1U : 0U,
                                  concat("This run will not fit: it needs about ", formatBytes(least), ", and ",
                                         outlook.device.name, " has ", formatBytes(outlook.device.totalMemory), "."),
                                  remedyFor(settings, outlook.model, precision, outlook.device.totalMemory)});
    return outlook;
}

std::string describe(const ModelOutlook& outlook, bool runsHere) {
    const ModelDescription& model = outlook.model;
    const double millions = static_cast<double>(model.parameters) / 1e6;
    const std::string download = outlook.downloadBytes > 0 ? formatBytes(outlook.downloadBytes) : "nothing";
    return concat(
        model.isDecoderOnly() ? "A decoder-only " : "An encoder-decoder ", model.family, " with ",
        formatFixed(millions, millions < 10 ? 1 : 0), " million parameters",
        runsHere ? "; " + download + " to download" : "", ". The run needs about ", formatBytes(outlook.neededBytes),
        runsHere ? concat(" of the ", formatBytes(outlook.device.totalMemory), " on ", outlook.device.name) : "", ".");
}

Json toJson(const ModelOutlook& outlook) {
    return {{"family", outlook.model.family},          {"decoder_only", outlook.model.isDecoderOnly()},
            {"parameters", outlook.model.parameters},  {"max_length", outlook.model.maxLength},
            {"download_bytes", outlook.downloadBytes}, {"memory_bytes", outlook.neededBytes},
            {"device", outlook.device.name},           {"device_bytes", outlook.device.totalMemory},
            {"warnings", toJson(outlook.warnings)}};
}

void requireRoomFor(const TrainingSettings& settings, const ModelDescription& model, const Compute& compute) {
    const DeviceInfo device = findDevice(compute.device);
    if (const std::uint64_t needed = weightBytesOf(settings, model, compute.precision);
        !device.isGpu() && needed > device.totalMemory) {
        throw Error(concat("the weights and their optimiser need ", formatBytes(needed), ", and this machine has ",
                           formatBytes(device.totalMemory), ". ",
                           remedyFor(settings, model, compute.precision, device.totalMemory)));
    }
}

} // namespace statelens
