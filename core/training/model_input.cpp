#include "training/model_input.h"

#include "training/adapter_base.h"
#include "training/sources.h"
#include "training/starting_model.h"
#include "training/training_batches.h"

namespace statelens {
namespace {

InputPart partOf(std::string name, const TokenIds& ids, bool isCut, const TokenCodec& codec) {
    InputPart part{.name = std::move(name), .isCut = isCut};
    for (const TokenId id : ids) {
        part.tokens.push_back({id, codec.spell(id)});
    }
    return part;
}

} // namespace

TokenCodec codecFor(const TrainingSettings& settings, const Corpus& corpus, const ModelLocator& locateTokenizer,
                    const Task& task) {
    const auto load = [&] {
        const RunFolder run(settings.model);
        const auto folder = run.exists() ? run.savedModel() : locateTokenizer(settings.model, task);
        const ModelDescription model = describeModelOrBase(folder, task);
        return TokenCodec(loadTokenizer(tokenizerFolderOf(folder, task)), model.maxLength, model.isDecoderOnly());
    };
    const auto learn = [&] {
        const TrainingData data = prepareTrainingData(corpus, nullptr, {"the corpus", "the corpus", {}, settings});
        return tinyCodec(settings, data);
    };
    TokenCodec codec = isTiny(settings.model) ? learn() : load();
    if (methodNamed(settings.method).usesMarkers()) {
        codec.addMarkers();
    }
    return codec;
}

std::vector<InputPart> modelInput(const Transcript& transcript, std::size_t step, const TrainingSettings& settings,
                                  const TokenCodec& codec) {
    const TrainingItem item{{0, step}, transcript.steps.at(step).state(settings.layer) != nullptr};
    const TrainingData data{
        .world = &worldOf(transcript), .layer = settings.layer, .dev = {{.transcripts = {transcript}}, {item}}};
    const TrainingBatches batches(settings, data, codec);
    const TrainingExample example = batches.devExamples(0, 1).front();
    const State* state = transcript.steps[step].state(settings.layer);
    const bool isCut = example.source.size() >= codec.sourceLength() ||
                       codec.isOverlong(sourceText(sourceOf(settings), *data.world, transcript, step,
                                                   state != nullptr ? *state : State(), codec));
    std::vector<InputPart> parts{partOf("source", example.source, isCut, codec)};
    for (const Target& target : example.targets) {
        if (target.term < methodNamed(settings.method).terms.size()) {
            parts.push_back(partOf(batches.termNames()[target.term] + " target", target.labels,
                                   target.labels.size() >= codec.targetLength(), codec));
        }
    }
    return parts;
}

} // namespace statelens
