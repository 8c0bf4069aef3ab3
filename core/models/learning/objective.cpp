#include "models/learning/objective.h"

#include "models/network/token_forest.h"

namespace statelens {
namespace {

/// One decoder's targets in a forest.
struct Branches {
    Labels labels;
    std::vector<std::int64_t> rows; ///< that predict the labels, counted from the decoder's first node
};

Branches addBranches(const Network& network, std::span<const TrainingExample> examples, std::span<const LossTerm> terms,
                     DecoderRole role, std::vector<Forest::Node>& trunks, TokenForest& forest) {
    Branches branches;
    const Forest::Node first = forest.shape().size();
    for (std::size_t index = 0; index < examples.size(); ++index) {
        const TokenIds& source = examples[index].source;
        if (role == DecoderRole::Main) {
            network.requireValid(source);
            trunks.push_back(forest.add(Forest::noParent, withoutLast(source)));
        }
        for (const Target& target : examples[index].targets) {
            if (terms[target.term].decoder != role) {
                continue;
            }
            network.requireValid(target.labels);
            if (std::ssize(source) + std::ssize(target.labels) > network.architecture().maxLength) {
                throw Error(concat("a source and its target have more than the ", network.architecture().maxLength,
                                   " tokens that this model takes"));
            }
            branches.labels.add(target);
            Forest::Node node = trunks[index];
            TokenId previous = source.back();
            for (const TokenId label : target.labels) {
                node = forest.add(node, {&previous, 1});
                branches.rows.push_back(node - first);
                previous = label;
            }
        }
    }
    return branches;
}

} // namespace

void decodeTargets(const Network& network, std::span<const TrainingExample> examples, const Contexts::Data& contexts,
                   OutputLoss& loss, Pass& pass) {
    for (const DecoderRole role : {DecoderRole::Main, DecoderRole::State}) {
        // The targets lie end to end, an example's together so that they share its source's keys and values.
        StackInput input{.selfPlan = {.causal = true}};
        std::vector<std::int64_t> tokens;
        Labels labels;
        for (std::size_t index = 0; index < examples.size(); ++index) {
            for (const Target& target : examples[index].targets) {
                if (loss.terms()[target.term].decoder != role) {
                    continue;
                }
                network.requireValid(target.labels);
                tokens.push_back(network.architecture().decoderStart.value());
                tokens.insert(tokens.end(), target.labels.begin(), target.labels.end() - 1);
                labels.add(target);
                input.addSequence(std::ssize(target.labels));
                contexts.addQueries(input.crossPlan, index, std::ssize(target.labels));
            }
        }
        if (tokens.empty()) {
            continue;
        }
        const Stack& decoder = network.decoder(role);
        const std::vector<at::Tensor> source = decoder.project(contexts.hidden, pass);
        input.tokens = pass.tensor(tokens);
        input.source = source;
        loss.add(decoder, decoder.run(std::move(input), pass), labels);
    }
}

void decodeAsForest(const Network& network, std::span<const TrainingExample> examples, bool freezesText,
                    OutputLoss& loss, Pass& pass) {
    TokenForest forest;
    std::vector<Forest::Node> trunks;
    const Branches ofMain = addBranches(network, examples, loss.terms(), DecoderRole::Main, trunks, forest);
    const Forest::Node mainEnd = forest.shape().size();
    forest.stopSharing();
    const Branches ofStates = addBranches(network, examples, loss.terms(), DecoderRole::State, trunks, forest);
    const Forest::Node end = forest.shape().size();

    std::vector<at::Tensor> textKeys; // by layer, for the state decoder
    if (mainEnd > 0) {
        const Stack& stack = network.decoder(DecoderRole::Main);
        StackInput input = stack.inputFor(forest.shape(), 0, mainEnd);
        input.tokens = pass.tensor(forest.tokens(0, mainEnd));
        input.hasResult = !ofMain.rows.empty();
        if (!ofStates.rows.empty()) {
            input.remember = [&](std::size_t /*layer*/, const at::Tensor& added) {
                textKeys.push_back(added);
                return at::Tensor();
            };
        }
        const at::AutoGradMode gradients(at::GradMode::is_enabled() && !freezesText);
        Pass frozenPass = network.newPass(pass.stop);
        if (const at::Tensor hidden = stack.run(std::move(input), freezesText ? frozenPass : pass); hidden.defined()) {
            loss.add(stack, hidden.index_select(0, pass.tensor(ofMain.rows)), ofMain.labels);
        }
    }
    if (!ofStates.rows.empty()) {
        const Stack& stack = network.decoder(DecoderRole::State);
        StackInput input = stack.inputFor(forest.shape(), mainEnd, end);
        input.tokens = pass.tensor(forest.tokens(mainEnd, end));
        input.remember = [&](std::size_t layer, const at::Tensor& added) {
            return textKeys.empty() ? at::Tensor() : at::cat({textKeys[layer], added});
        };
        loss.add(stack, stack.run(std::move(input), pass).index_select(0, pass.tensor(ofStates.rows)), ofStates.labels);
    }
}

std::size_t examplesWithin(std::span<const TrainingExample> examples, std::int64_t nodes) {
    TokenForest forest;
    for (std::size_t index = 0; index < examples.size(); ++index) {
        const Forest::Node last = forest.add(Forest::noParent, examples[index].source);
        for (const Target& target : examples[index].targets) {
            forest.add(last, target.labels);
        }
        if (index > 0 && forest.shape().size() > nodes) {
            return index;
        }
    }
    return examples.size();
}

} // namespace statelens
