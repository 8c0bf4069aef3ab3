#include "models/network/reading.h"

#include "models/network/token_forest.h"
#include "models/ops/rotation.h"

namespace statelens {
namespace {

Contexts::Data encode(const Network& network, std::span<const TokenIds> sources, StackInput input, Pass& pass) {
    Contexts::Data contexts{.starts = {0}};
    std::vector<std::int64_t> tokens;
    for (const TokenIds& source : sources) {
        network.requireValid(source);
        tokens.insert(tokens.end(), source.begin(), source.end());
        input.addSequence(std::ssize(source));
        contexts.starts.push_back(std::ssize(tokens));
        contexts.ends.push_back({network.architecture().decoderStart.value()});
    }
    if (!tokens.empty()) {
        input.tokens = pass.tensor(tokens);
        contexts.hidden = network.encoder().run(std::move(input), pass);
    }
    return contexts;
}

/// Adds to the forest what `earlier` holds of the sources' beginnings, and gives each new node's row there.
std::vector<std::int64_t> takeOver(TokenForest& forest, std::span<const TokenIds> sources,
                                   const Contexts::Data& earlier) {
    std::vector<std::int64_t> rows;
    for (const TokenIds& source : sources) {
        const std::vector<Forest::Node> path = earlier.text.follow(withoutLast(source));
        forest.add(Forest::noParent, std::span(source).first(path.size()));
        rows.insert(rows.end(), path.end() - (forest.shape().size() - std::ssize(rows)), path.end());
    }
    return rows;
}

Contexts::Data fillCache(const Network& network, std::span<const TokenIds> sources, const Contexts::Data* earlier,
                         Pass& pass, const Tap& tap) {
    Contexts::Data contexts;
    TokenForest& forest = contexts.text;
    for (const TokenIds& source : sources) {
        network.requireValid(source);
    }
    const auto knownRows = earlier != nullptr ? takeOver(forest, sources, *earlier) : std::vector<std::int64_t>();
    for (const TokenIds& source : sources) {
        contexts.ends.push_back(
            {source.back(), std::ssize(source) - 1, forest.add(Forest::noParent, withoutLast(source))});
    }
    contexts.forest = forest.shape();
    if (earlier != nullptr && !knownRows.empty()) {
        const at::Tensor rows = pass.tensor(knownRows);
        for (const at::Tensor& ofLayer : earlier->keysAndValues) {
            contexts.keysAndValues.push_back(ofLayer.index_select(0, rows));
        }
    }
    if (const auto first = std::ssize(knownRows); first < contexts.forest.size()) {
        const Stack& stack = network.decoder(DecoderRole::Main);
        StackInput input = stack.inputFor(contexts.forest, first, contexts.forest.size());
        input.tokens = pass.tensor(forest.tokens(first, contexts.forest.size()));
        input.tap = tap;
        input.hasResult = static_cast<bool>(tap); // A tap may want to see the last layer whole.
        input.remember = [&](std::size_t layer, const at::Tensor& added) {
            if (first == 0) {
                contexts.keysAndValues.push_back(added.contiguous());
                return at::Tensor();
            }
            return contexts.keysAndValues[layer] = at::cat({contexts.keysAndValues[layer], added});
        };
        stack.run(std::move(input), pass);
    }
    return contexts;
}

Contexts::Data assembleEncoded(const Contexts::Data& parts, std::span<const std::vector<TokenChoice>> choices) {
    Contexts::Data assembled{.starts = {0}};
    std::vector<std::int64_t> rows;
    for (const std::vector<TokenChoice>& ofContext : choices) {
        for (const TokenChoice& choice : ofContext) {
            std::ranges::transform(choice.places, std::back_inserter(rows),
                                   [&](std::int64_t place) { return parts.starts.at(choice.context) + place; });
        }
        assembled.starts.push_back(std::ssize(rows));
        assembled.ends.push_back(parts.ends.at(ofContext.at(0).context));
    }
    assembled.hidden = parts.hidden.index_select(0, at::tensor(rows).to(parts.hidden.device()));
    return assembled;
}

Contexts::Data assembleCached(const Network& network, const Contexts::Data& parts,
                              std::span<const std::vector<TokenChoice>> choices) {
    Contexts::Data assembled;
    std::vector<std::int64_t> rows;
    std::vector<std::int64_t> moves;
    for (const std::vector<TokenChoice>& ofContext : choices) {
        Forest::Node last = Forest::noParent;
        for (const TokenChoice& choice : ofContext) {
            const std::vector<Forest::Node> path = parts.forest.pathTo(parts.ends.at(choice.context).parent);
            for (std::size_t index = 0; index < choice.places.size(); ++index) {
                const auto place = choice.places[index];
                if (place == std::ssize(path)) {
                    continue; // The last token has no keys yet.
                }
                last = assembled.forest.add(last);
                assembled.forest.positions[last] = choice.movedTo.empty() ? place : choice.movedTo.at(index);
                rows.push_back(path.at(place));
                moves.push_back(assembled.forest.positions[last] - place);
            }
        }
        assembled.ends.emplace_back(parts.ends.at(ofContext.at(0).context)).parent = last;
    }
    const Stack& stack = network.decoder(DecoderRole::Main);
    const Pass pass = network.newPass({});
    for (std::size_t layer = 0; layer < parts.keysAndValues.size(); ++layer) {
        at::Tensor chosen = parts.keysAndValues[layer].index_select(0, pass.tensor(rows));
        // Turns add up, so a key is moved by turning it as far as the distance.
        if (const auto& frequencies = stack.layers[layer].isLocal ? stack.localFrequencies : stack.frequencies;
            !frequencies.empty()) {
            chosen = Rotation(frequencies, moves, pass)(chosen, stack.keyHeads, stack.headSize);
        }
        assembled.keysAndValues.push_back(std::move(chosen));
    }
    return assembled;
}

} // namespace

void Contexts::Data::addQueries(AttentionPlan& crossPlan, std::size_t context, std::int64_t count) const {
    auto& segments = crossPlan.segments;
    if (segments.empty() || segments.back().keyBegin != starts.at(context)) {
        const auto begin = segments.empty() ? 0 : segments.back().queryBegin + segments.back().queryCount;
        segments.push_back({begin, 0, starts.at(context), starts.at(context + 1) - starts.at(context)});
    }
    segments.back().queryCount += count;
}

std::vector<std::int64_t> Contexts::Data::rowsOf(std::size_t context) const {
    if (starts.empty()) {
        return forest.pathTo(ends.at(context).parent);
    }
    std::vector<std::int64_t> rows(starts.at(context + 1) - starts.at(context));
    std::iota(rows.begin(), rows.end(), starts[context]);
    return rows;
}

Contexts::Data readContexts(const Network& network, std::span<const TokenIds> sources, const Contexts::Data* earlier,
                            Pass& pass, const Tap& tap) {
    return network.architecture().isDecoderOnly() ? fillCache(network, sources, earlier, pass, tap)
                                                  : encode(network, sources, {.tap = tap}, pass);
}

Contexts::Data assembleContexts(const Network& network, const Contexts::Data& parts,
                                std::span<const std::vector<TokenChoice>> choices) {
    return network.architecture().isDecoderOnly() ? assembleCached(network, parts, choices)
                                                  : assembleEncoded(parts, choices);
}

TokenVectors readVectors(const Network& network, std::span<const TokenIds> sources, std::int64_t layers, Pass& pass) {
    const bool isDecoderOnly = network.architecture().isDecoderOnly();
    const Stack& stack = network.reader();
    if (layers > std::ssize(stack.layers)) {
        throw UsageError(concat("probe-layer is ", layers, ", but the ", isDecoderOnly ? "model" : "encoder", " has ",
                                stack.layers.size(), " layers"));
    }
    const std::size_t endLayer = layers < 0 ? stack.layers.size() : static_cast<std::size_t>(layers);
    TokenVectors vectors;
    if (isDecoderOnly) {
        TokenForest forest;
        for (const TokenIds& source : sources) {
            network.requireValid(source);
            const Forest::Node last = forest.add(Forest::noParent, source);
            vectors.rows.push_back(forest.shape().pathTo(last));
        }
        StackInput input = stack.inputFor(forest.shape(), 0, forest.shape().size());
        input.tokens = pass.tensor(forest.tokens(0, forest.shape().size()));
        input.endLayer = endLayer;
        vectors.hidden = stack.run(std::move(input), pass);
        return vectors;
    }
    const Contexts::Data encoded = encode(network, sources, {.endLayer = endLayer}, pass);
    for (std::size_t index = 0; index < sources.size(); ++index) {
        vectors.rows.push_back(encoded.rowsOf(index));
    }
    vectors.hidden = encoded.hidden;
    return vectors;
}

} // namespace statelens
