// The part of Network that holds an adapter over frozen weights.

#include "models/network/network.h"

namespace statelens {

std::string Network::embeddingModule() const {
    return moduleOf(std::ranges::find(mainDecoder_.weights, WeightKind::TokenTable, [](const auto& entry) {
                        return entry.second.kind;
                    })->first);
}

void Network::setAdapter(Adapter adapter, const TensorSource& source) {
    const auto scaleFor = [&](std::int64_t /*in*/) { return adapter.alpha / static_cast<double>(adapter.rank); };
    for (Part* part : {&encoder_, &mainDecoder_}) {
        adapter.weights.merge(attachLowRanks(part->stack, part->weights, adapter.rank, scaleFor, source));
    }
    adapter_ = std::move(adapter);
    attachTokenRows(source);
}

bool Network::sharesTokenRows() const {
    return !hasOwnOutputTable() || (architecture_.tiesAddedRows && adapter_->outputTokens.empty());
}

void Network::attachTokenRows(const TensorSource& source) {
    const auto rowsFor = [&](const std::string& module, const TokenIds& tokens) -> TokenRows {
        if (tokens.empty()) {
            return {};
        }
        const WeightSpec spec{module + tokenRowsSuffix, {std::ssize(tokens), description_.width}, WeightKind::Matrix};
        const at::Tensor value = source(spec);
        if (!value.defined()) {
            throw Error(concat("the adapter lacks the tensor ", spec.name));
        }
        const auto rows = std::make_shared<Weight>(Weight{value.to(inference_.device)});
        adapter_->weights.insert_or_assign(spec.name, NamedWeight{rows, spec.kind, spec.shape});
        return {rows, inference_.tensor(std::vector<std::int64_t>(tokens.begin(), tokens.end()))};
    };
    Stack& decoder = mainDecoder_.stack;
    encoder_.stack.inputRows = decoder.inputRows = rowsFor(embeddingModule(), adapter_->inputTokens);
    decoder.outputRows = sharesTokenRows() ? decoder.inputRows : rowsFor(outputModule, adapter_->outputTokens);
    decoder.vocabularySize = std::max(decoder.vocabularySize, adapter_->vocabularySize());
}

void Network::addTokensToAdapter(const TokenIds& tokens, std::optional<Random> random) {
    const Stack& decoder = mainDecoder_.stack;
    const std::int64_t storedRows = config_.at("vocab_size");
    if (std::ranges::max(tokens) >= decoder.tokenTable->value.size(0)) {
        throw Error("the tokenizer has more tokens than the model has rows, so it does not belong to it");
    }
    // PEFT gives a resized table random rows, so every row past the stored ones has to be the adapter's.
    TokenIds wanted = tokens;
    for (auto token = static_cast<TokenId>(storedRows); token < std::ranges::max(tokens); ++token) {
        wanted.push_back(token);
    }
    std::map<std::string, at::Tensor> values;
    const auto extend = [&](const std::string& module, const Weight& table, const TokenRows& own, TokenIds& owned) {
        std::vector<at::Tensor> rows;
        if (own.rows) {
            rows.push_back(own.rows->value.detach());
        }
        for (const TokenId token : wanted) {
            if (std::ranges::count(owned, token) > 0) {
                continue;
            }
            owned.push_back(token);
            const at::Tensor known =
                table.value.narrow(0, 0, std::min<std::int64_t>(storedRows, std::ranges::min(tokens)));
            rows.push_back(random ? drawTokenRows(known, 1, narrowSpread, random->fork(module).fork(token))
                                  : table.value.narrow(0, token, 1).to(at::kFloat));
        }
        values[module + tokenRowsSuffix] = at::cat(rows);
    };
    // A row for both tables has to give sound logits, so it starts among the output layer's.
    extend(embeddingModule(), sharesTokenRows() ? *decoder.vocabulary.weight : *decoder.tokenTable, decoder.inputRows,
           adapter_->inputTokens);
    if (!sharesTokenRows()) {
        extend(outputModule, *decoder.vocabulary.weight, decoder.outputRows, adapter_->outputTokens);
    }
    attachTokenRows([&](const WeightSpec& spec) { return values.at(spec.name); });
}

} // namespace statelens
