#include "models/ops/padded_attention.h"

namespace statelens {
namespace {

/// Queries that attend together, and every key that any of them sees.
struct Block {
    std::vector<const Segment*> segments;
    std::vector<std::int64_t> keyRows;
    std::vector<std::int64_t> keyPositions;
    std::vector<std::int64_t> hiddenFrom; ///< these two are a forest's

    std::int64_t queryCount() const {
        std::int64_t count = 0;
        for (const Segment* segment : segments) {
            count += segment->queryCount;
        }
        return count;
    }
};

std::vector<Block> blocksOfSegments(const AttentionPlan& plan) {
    std::vector<Block> blocks;
    for (const Segment& segment : plan.segments) {
        Block& block = blocks.emplace_back(Block{{&segment}});
        for (std::int64_t key = 0; key < segment.keyCount; ++key) {
            const auto place = segment.keyBegin + key;
            block.keyRows.push_back(plan.forest ? plan.forest->rows[place] : place);
            if (plan.forest) {
                block.keyPositions.push_back(plan.forest->positions[place]);
                block.hiddenFrom.push_back(static_cast<std::int64_t>(plan.forest->hiddenFrom[place]));
            }
        }
    }
    return blocks;
}

/// A block for each slot, whether or not anything attends to it, so that the keys need not be moved.
std::vector<Block> blocksOfSlots(const AttentionPlan& plan, std::int64_t keyRows) {
    std::vector<Block> blocks(keyRows / plan.slotRows);
    for (const Segment& segment : plan.segments) {
        blocks[segment.keyBegin / plan.slotRows].segments.push_back(&segment);
    }
    return blocks;
}

/// The blocks' queries, padded to one number. Padding is the first query, looking at one key, so it stays finite.
struct PaddedQueries {
    PaddedQueries(const std::vector<Block>& blocks, const AttentionPlan& plan)
        : perBlock(std::ranges::max(blocks, {}, &Block::queryCount).queryCount()),
          places(plan.segments.back().queryBegin + plan.segments.back().queryCount) {
        for (const Block& block : blocks) {
            const std::size_t end = rows.size() + perBlock;
            for (const Segment* segment : block.segments) {
                for (std::int64_t query = 0; query < segment->queryCount; ++query) {
                    places[segment->queryBegin + query] = std::ssize(rows);
                    rows.push_back(segment->queryBegin + query);
                    positions.push_back(plan.forest ? plan.forest->queryPositions[rows.back()]
                                                    : query + segment->keyCount - segment->queryCount);
                    lastVisible.push_back(plan.causal ? positions.back() : segment->keyCount - 1);
                }
            }
            rows.resize(end, 0);
            positions.resize(end, 0);
            lastVisible.resize(end, 0);
        }
    }

    std::int64_t perBlock;
    std::vector<std::int64_t> places; ///< of the real queries among the padded ones
    std::vector<std::int64_t> rows;
    std::vector<std::int64_t> positions;
    std::vector<std::int64_t> lastVisible;
};

/// [blocks, 1, queries, keys], true for a node's ancestors. A query of padding sees all of its block's real keys.
at::Tensor ancestry(const std::vector<Block>& blocks, std::int64_t queries, std::int64_t keys, const Pass& pass) {
    constexpr std::int64_t hiddenFromAll = -1;
    std::vector<std::int64_t> hiddenFrom;
    for (const Block& block : blocks) {
        hiddenFrom.insert(hiddenFrom.end(), block.hiddenFrom.begin(), block.hiddenFrom.end());
        hiddenFrom.resize(hiddenFrom.size() + keys - block.hiddenFrom.size(), hiddenFromAll);
    }
    std::vector<std::int64_t> bitOfQuery(queries);
    for (std::int64_t query = 0; query < queries; ++query) {
        bitOfQuery[query] = static_cast<std::int64_t>(1ULL << query);
    }
    return pass.tensor(hiddenFrom).view({-1, 1, 1, keys}).bitwise_and(pass.tensor(bitOfQuery).view({-1, 1})) == 0;
}

AttentionPlan::Padded pad(const AttentionPlan& plan, std::int64_t storedKeys, const Pass& pass) {
    const bool isTree = plan.forest != nullptr;
    const bool isInSlots = plan.slotRows > 0;
    std::vector<Block> blocks = isInSlots ? blocksOfSlots(plan, storedKeys) : blocksOfSegments(plan);
    const PaddedQueries queries(blocks, plan);
    const auto keys = plan.longestKeys();
    std::vector<std::int64_t> keyRows;
    std::vector<std::int64_t> positionsInTrees;
    for (Block& block : blocks) {
        if (!isInSlots) {
            block.keyRows.resize(keys, block.keyRows.back());
            keyRows.insert(keyRows.end(), block.keyRows.begin(), block.keyRows.end());
        }
        if (isTree) {
            block.keyPositions.resize(keys, 0);
            positionsInTrees.insert(positionsInTrees.end(), block.keyPositions.begin(), block.keyPositions.end());
        }
    }

    const auto byQuery = [&](const std::vector<std::int64_t>& numbers) {
        return pass.tensor(numbers).view({-1, 1, queries.perBlock, 1});
    };
    const at::Tensor keyPositions = isTree ? pass.tensor(positionsInTrees).view({-1, 1, 1, keys})
                                           : at::arange(keys, at::device(pass.device).dtype(at::kLong));
    const at::Tensor visible =
        isTree ? ancestry(blocks, queries.perBlock, keys, pass) : keyPositions <= byQuery(queries.lastVisible);
    at::Tensor bias = at::zeros({}, at::device(pass.device));
    if (plan.positionBias.defined()) {
        const at::Tensor offsets = keyPositions - byQuery(queries.positions) + (keys - 1);
        bias = plan.positionBias.index_select(1, offsets.view(-1))
                   .view({plan.positionBias.size(0), -1, queries.perBlock, keys})
                   .transpose(0, 1);
    }
    // A GPU's kernel wants the mask's rows to start at multiples of this, and would copy it in every layer otherwise.
    constexpr std::int64_t maskAlignment = 16;
    const at::Tensor mask = at::where(visible, bias, -std::numeric_limits<double>::infinity()).to(pass.productType);
    const at::Tensor aligned = at::constant_pad_nd(mask, {0, roundedUp(keys, maskAlignment) - keys}).contiguous();
    return {pass.tensor(queries.rows), isInSlots ? at::Tensor() : pass.tensor(keyRows), pass.tensor(queries.places),
            aligned.slice(3, 0, keys)};
}

} // namespace

std::array<at::Tensor, 3> splitByHead(const AttentionInputs& inputs) {
    const auto byHead = [&](const at::Tensor& joined) { return joined.view({joined.size(0), -1, inputs.headSize()}); };
    const at::Tensor projected = byHead(inputs.projected);
    if (inputs.attendsToItself()) {
        const auto parts = projected.split_with_sizes({inputs.heads, inputs.keyHeads, inputs.keyHeads}, 1);
        return {parts[0], parts[1], parts[2]};
    }
    // Splitting off the only part would cost the backward pass a copy.
    const at::Tensor queries = projected.size(1) == inputs.heads ? projected : projected.narrow(1, 0, inputs.heads);
    const std::vector<at::Tensor> seen = byHead(inputs.keysAndValues).split(inputs.keyHeads, 1);
    return {queries, seen[0], seen[1]};
}

at::Tensor attendPadded(const AttentionInputs& inputs, const AttentionPlan& plan, const Pass& pass) {
    const auto [queries, keys, values] = splitByHead(inputs);
    const AttentionPlan::Padded& padded =
        plan.padded ? *plan.padded : plan.padded.emplace(pad(plan, keys.size(0), pass));
    // Each is [blocks, heads, tokens, size].
    const auto inBlocks = [&](const at::Tensor& tokens, const at::Tensor& rows) {
        const at::Tensor chosen = rows.defined() ? tokens.index_select(0, rows) : tokens;
        return chosen.unflatten(0, {padded.mask.size(0), -1}).transpose(1, 2);
    };
    const auto keysInBlocks = [&](const at::Tensor& tokens) {
        const at::Tensor blocks = inBlocks(tokens, padded.keyRows).slice(2, 0, padded.mask.size(3));
        // The kernel that takes a mask wants keys for every head.
        const auto sharing = inputs.heads / inputs.keyHeads;
        return sharing == 1 ? blocks : blocks.repeat_interleave(sharing, 1);
    };
    const at::Tensor output =
        at::scaled_dot_product_attention(inBlocks(queries, padded.queryRows), keysInBlocks(keys), keysInBlocks(values),
                                         padded.mask, pass.dropout.attention, false, inputs.scale);
    return output.transpose(1, 2).reshape({-1, inputs.width()}).index_select(0, padded.realQueries);
}

} // namespace statelens
