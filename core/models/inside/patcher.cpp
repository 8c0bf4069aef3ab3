#include "models/inside/patcher.h"

#include "models/inside/contrast.h"
#include "models/inside/trace.h"
#include "models/network/network.h"

namespace statelens {
namespace {

Forest chainOf(std::int64_t length) {
    Forest chain;
    for (Forest::Node node = 0; node < length; ++node) {
        chain.add(node - 1);
    }
    return chain;
}

void addCopy(Forest& forest, const Forest& tree, Forest::Node parent) {
    const Forest::Node first = forest.size();
    for (const Forest::Node within : tree.parents) {
        forest.add(within == Forest::noParent ? parent : first + within);
    }
}

} // namespace

class Patcher::Implementation {
public:
    /// One context's way through the model. The reader is the encoder, or a decoder-only model on all tokens of the
    /// context but the last. The writer is the decoder, on the nodes of the contrast.
    struct ContextPass {
        Trace reader;
        Trace writer;
        std::vector<at::Tensor> source; ///< the encoder's output, as each layer of the decoder needs it
        double difference = 0;
    };

    Implementation(const Network& network, const TokenPair& pair, Site site, const Task& task)
        : network_(network), reader_(network.reader()), writer_(network.decoder(pair.decoder)), site_(site),
          isCausal_(network.architecture().isDecoderOnly()), contrast_(pair),
          readCount_(std::ssize(pair.clean) - (isCausal_ ? 1 : 0)), askedCount_(1 + std::ssize(pair.question)) {
        requireFit(pair);
        for (std::int64_t position = 0; position < std::ssize(pair.clean); ++position) {
            if (pair.clean[position] != pair.corrupted[position]) {
                changed_.push_back(position);
            }
        }
        const at::NoGradGuard noGradients;
        network.withinMemory(task, [&] {
            Pass pass = network.newPass(task.stop);
            clean = passOf(pair.clean, pass);
            corrupted = passOf(pair.corrupted, pass);
        });
    }

    std::int64_t length() const { return readCount_ + askedCount_; }

    std::vector<double> patched(std::span<const Patch> patches, const Task& task) const {
        const at::NoGradGuard noGradients;
        std::map<std::size_t, std::vector<std::size_t>> byLayer;
        for (std::size_t index = 0; index < patches.size(); ++index) {
            if (canMatter(patches[index])) {
                byLayer[patches[index].layer].push_back(index);
            }
        }
        std::vector<double> differences(patches.size(), corrupted.difference);
        for (const auto& [layer, indices] : byLayer) {
            std::span<const std::size_t> left = indices;
            while (!left.empty()) {
                task.advance({"Patching", static_cast<std::int64_t>(layer),
                              static_cast<std::int64_t>(byLayer.rbegin()->first) + 1});
                at::Tensor found;
                network_.withinMemory(task, [&] { found = measure(nextBatch(patches, left), task.stop); });
                for (std::int64_t row = 0; row < found.size(0); ++row) {
                    differences[left[row]] = found.const_data_ptr<float>()[row];
                }
                left = left.subspan(found.size(0));
            }
        }
        return differences;
    }

    ContextPass clean;
    ContextPass corrupted;

private:
    void requireFit(const TokenPair& pair) const {
        if (pair.clean.size() != pair.corrupted.size()) {
            throw std::logic_error("the contexts of a pair differ in length");
        }
        network_.requireValid(pair.clean);
        network_.requireValid(pair.corrupted);
        for (const TokenIds* ending : {&pair.answer, &pair.foil}) {
            TokenIds whole = isCausal_ ? pair.clean : TokenIds();
            whole.insert(whole.end(), pair.question.begin(), pair.question.end());
            whole.insert(whole.end(), ending->begin(), ending->end());
            network_.requireValid(whole);
        }
    }

    std::size_t encoderLayers() const { return network_.encoder().layers.size(); }

    StackInput encoderInput(std::size_t copies) const {
        StackInput input;
        for (std::size_t copy = 0; copy < copies; ++copy) {
            input.addSequence(readCount_);
        }
        return input;
    }

    /// For a copy of the contrast under each of the parents, which are nodes of `read`. An encoder's decoder has no
    /// such nodes, and its copy number i looks at the source's rows from i * `sourceStride` on.
    StackInput writerInput(Forest read, std::span<const Forest::Node> parents, std::int64_t sourceStride,
                           const Pass& pass) const {
        const Forest::Node first = read.size();
        AttentionPlan crossPlan;
        const std::int64_t nodes = contrast_.shape().size();
        for (std::int64_t copy = 0; copy < std::ssize(parents); ++copy) {
            addCopy(read, contrast_.shape(), parents[copy]);
            crossPlan.segments.push_back({copy * nodes, nodes, copy * sourceStride, readCount_});
        }
        // The processor's kernel takes T5's bias for one query at a time.
        StackInput input =
            writer_.inputFor(read, first, read.size(), pass.cpuKernels && !isCausal_ ? 1 : cpu::queryBlock);
        input.crossPlan = std::move(crossPlan);
        return input;
    }

    ContextPass passOf(const TokenIds& context, Pass& pass) const {
        ContextPass passed;
        const Forest read = chainOf(isCausal_ ? readCount_ : 0);
        if (readCount_ > 0) {
            StackInput input = isCausal_ ? reader_.inputFor(read, 0, readCount_) : encoderInput(1);
            input.tokens = pass.tensor(std::vector<std::int64_t>(context.begin(), context.begin() + readCount_));
            passed.reader = traceOf(reader_, std::move(input), site_, {}, pass);
        }
        if (!isCausal_) {
            passed.source = writer_.project(passed.reader.result, pass);
            passed.reader.keysAndValues.clear();
        }
        StackInput input = writerInput(read, std::array{read.size() - 1}, 0, pass);
        input.source = passed.source;
        input.tokens =
            pass.tensor(contrast_.tokensAfter(network_.architecture().decoderStart.value_or(context.back())));
        passed.writer = traceOf(writer_, std::move(input), site_, passed.reader.keysAndValues, pass);
        passed.difference = contrast_.differences(writer_, passed.writer.result, pass).item<double>();
        return passed;
    }

    /// False where the two passes are known to agree at all of the patch's positions.
    bool canMatter(const Patch& patch) const {
        const bool isInEncoder = patch.layer < encoderLayers();
        const std::int64_t begin = std::max(patch.begin, isCausal_ || isInEncoder ? 0 : readCount_);
        const std::int64_t end = std::min(patch.end, isInEncoder ? readCount_ : length());
        if (begin >= end || changed_.empty()) {
            return false;
        }
        if (site_ == Site::Residual && (patch.layer == 0 || patch.layer == encoderLayers())) {
            // These are the embeddings, each of which knows only its own token.
            return std::ranges::any_of(changed_, [&](std::int64_t place) { return begin <= place && place < end; });
        }
        return !isCausal_ || end > changed_.front();
    }

    /// The reader's first token that has to be computed again, or `readCount_` if none has.
    std::int64_t firstReread(const Patch& patch) const {
        if (isCausal_) {
            return std::min(readCount_, std::max(patch.begin, changed_.front()));
        }
        return patch.layer < encoderLayers() ? 0 : readCount_;
    }

    std::vector<Patch> nextBatch(std::span<const Patch> patches, std::span<const std::size_t> left) const {
        // The first bound keeps the activations in the processor's cache, and the second keeps the logits small.
        const auto mostTokens = static_cast<std::int64_t>(network_.atOnce(512));
        const std::size_t mostPatches = std::min(left.size(), network_.atOnce(64));
        std::vector<Patch> batch;
        std::int64_t tokens = 0;
        while (batch.size() < mostPatches && tokens < mostTokens) {
            const Patch& patch = batch.emplace_back(patches[left[batch.size()]]);
            tokens += readCount_ - firstReread(patch) + contrast_.shape().size();
        }
        return batch;
    }

    /// The patches are all in one layer. The result is on the host.
    at::Tensor measure(const std::vector<Patch>& batch, const std::stop_token& stop) const {
        Pass pass = network_.newPass(stop);
        const bool isInEncoder = batch.front().layer < encoderLayers();
        const at::Tensor hidden = isInEncoder ? replayEncoder(batch, pass) : replayDecoder(batch, pass);
        return contrast_.differences(writer_, hidden, pass).cpu();
    }

    at::Tensor replayEncoder(const std::vector<Patch>& batch, Pass& pass) const {
        Replay reading(site_, batch.front().layer, reader_.heads);
        for (const Patch& patch : batch) {
            reading.add(0, readCount_, patch.begin, patch.end, patch.head);
        }
        StackInput input = encoderInput(batch.size());
        reading.prepare(input, clean.reader, corrupted.reader, pass);
        const std::vector<at::Tensor> source = writer_.project(reader_.run(std::move(input), pass), pass);

        StackInput writing = writerInput({}, std::vector(batch.size(), Forest::noParent), readCount_, pass);
        writing.source = source;
        writing.resumed = at::cat(std::vector(batch.size(), corrupted.writer.residual.front()));
        return writer_.run(std::move(writing), pass);
    }

    at::Tensor replayDecoder(const std::vector<Patch>& batch, Pass& pass) const {
        const std::size_t layer = batch.front().layer - encoderLayers();
        Replay reading(site_, layer, reader_.heads);
        Replay writing(site_, layer, writer_.heads);
        // The corrupted context is the trunk, and each patch branches off it where it first changes something.
        Forest read = chainOf(isCausal_ ? readCount_ : 0);
        const Forest::Node trunkEnd = read.size();
        std::vector<Forest::Node> ends;
        for (const Patch& patch : batch) {
            const std::int64_t first = firstReread(patch);
            Forest::Node last = isCausal_ ? first - 1 : Forest::noParent;
            for (std::int64_t position = first; position < readCount_; ++position) {
                last = read.add(last);
            }
            ends.push_back(last);
            reading.add(first, readCount_, patch.begin, patch.end, patch.head);
            writing.add(0, contrast_.shape().size(), patch.begin - readCount_,
                        std::min(patch.end, length()) - readCount_, patch.head);
        }

        std::vector<at::Tensor> keysAndValues = corrupted.reader.keysAndValues;
        if (!reading.isEmpty()) {
            StackInput input = reader_.inputFor(read, trunkEnd, read.size());
            reading.prepare(input, clean.reader, corrupted.reader, pass);
            input.hasResult = false;
            input.remember = [&](std::size_t reached, const at::Tensor& added) {
                return keysAndValues[reached] = at::cat({keysAndValues[reached], added});
            };
            reader_.run(std::move(input), pass);
        }
        StackInput input = writerInput(std::move(read), ends, 0, pass);
        writing.prepare(input, clean.writer, corrupted.writer, pass);
        input.source = corrupted.source;
        input.remember = [&](std::size_t reached, const at::Tensor& added) {
            return keysAndValues.empty() ? at::Tensor() : at::cat({keysAndValues[reached], added});
        };
        return writer_.run(std::move(input), pass);
    }

    const Network& network_;
    const Stack& reader_;
    const Stack& writer_;
    Site site_;
    bool isCausal_;
    Contrast contrast_;
    std::int64_t readCount_;
    std::int64_t askedCount_;           ///< the writer's first token and the question
    std::vector<std::int64_t> changed_; ///< the positions at which the contexts differ
};

Patcher::Patcher(const Model& model, const TokenPair& pair, Site site, const Task& task)
    : implementation_(std::make_unique<Implementation>(model.network(), pair, site, task)) {}

Patcher::~Patcher() = default;

double Patcher::clean() const {
    return implementation_->clean.difference;
}

double Patcher::corrupted() const {
    return implementation_->corrupted.difference;
}

std::int64_t Patcher::length() const {
    return implementation_->length();
}

std::vector<double> Patcher::patched(std::span<const Patch> patches, const Task& task) const {
    return implementation_->patched(patches, task);
}

} // namespace statelens
