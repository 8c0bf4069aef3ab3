#include "models/inside/contrast.h"

namespace statelens {

Contrast::Contrast(const TokenPair& pair) {
    const auto [answerPlace, foilPlace] = std::ranges::mismatch(pair.answer, pair.foil);
    const std::span<const TokenId> answer(answerPlace, pair.answer.end());
    const std::span<const TokenId> foil(foilPlace, pair.foil.end());
    // The first token depends on the context, so a stand-in holds its place.
    fork_ = nodes_.add(Forest::noParent, TokenIds{0});
    fork_ = nodes_.add(fork_, pair.question);
    fork_ = nodes_.add(fork_, std::span(pair.answer.begin(), answerPlace));
    if (!answer.empty() && !foil.empty()) {
        forkTokens_ = {answer.front(), foil.front()};
    }
    addBranch(fork_, answer, 1);
    addBranch(fork_, foil, -1);
}

void Contrast::addBranch(Forest::Node from, std::span<const TokenId> tokens, double sign) {
    Forest::Node node = from;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        if (index > 0) {
            node = nodes_.add(node, tokens.subspan(index - 1, 1));
        }
        if (index > 0 || forkTokens_.empty()) {
            terms_.push_back({node, tokens[index], sign});
        }
    }
}

std::vector<std::int64_t> Contrast::tokensAfter(TokenId first) const {
    std::vector<std::int64_t> tokens = nodes_.tokens(0, shape().size());
    tokens.front() = first;
    return tokens;
}

at::Tensor Contrast::differences(const Stack& decoder, const at::Tensor& hidden, const Pass& pass) const {
    const at::Tensor byCopy = hidden.view({-1, shape().size(), hidden.size(1)});
    at::Tensor sums = at::zeros({byCopy.size(0)}, hidden.options().dtype(at::kFloat));
    if (!forkTokens_.empty()) {
        const at::Tensor logits = decoder.logitsOf(byCopy.select(1, fork_), pass.tensor(forkTokens_));
        sums += logits.select(1, 0) - logits.select(1, 1);
    }
    for (const Term& term : terms_) {
        const at::Tensor logits = decoder.logits(byCopy.select(1, term.node).contiguous(), pass).to(at::kFloat);
        sums += logits.log_softmax(1).select(1, term.token) * term.sign;
    }
    return sums;
}

} // namespace statelens
