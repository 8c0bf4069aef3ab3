#include "models/ops/padded_attention.h"

#include <unordered_map>

namespace statelens {
namespace {

/// Queries that attend together, and every key that any of them sees.
struct Block {
    std::vector<const Segment*> segments;
    std::vector<std::int64_t> keyRows;
    std::vector<std::int64_t> keyPositions;
    /// In a tree, the places among `keyRows` of each segment's keys. Otherwise positions tell what a query sees.
    std::vector<std::vector<std::int64_t>> seen;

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
            block.keyRows.push_back(segment.keyBegin + key);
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

/// Neighbouring nodes of a tree have most of their ancestors in common. In one block those are gathered once.
std::vector<Block> blocksOfTrees(const AttentionPlan& plan) {
    constexpr std::size_t mostQueries = 32;
    const std::size_t mostKeys = plan.longestKeys() + 2 * mostQueries;
    std::vector<Block> blocks;
    std::unordered_map<std::int64_t, std::int64_t> placeOfRow;
    for (const Segment& segment : plan.segments) {
        const auto rows = std::span(plan.keyRows).subspan(segment.keyBegin, segment.keyCount);
        const std::size_t added =
            std::ranges::count_if(rows, [&](std::int64_t row) { return !placeOfRow.contains(row); });
        if (added == rows.size() || blocks.back().segments.size() == mostQueries ||
            placeOfRow.size() + added > mostKeys) {
            blocks.emplace_back();
            placeOfRow.clear();
        }
        Block& block = blocks.back();
        block.segments.push_back(&segment);
        std::vector<std::int64_t>& seen = block.seen.emplace_back();
        for (const std::int64_t row : rows) {
            const auto [place, isNew] = placeOfRow.try_emplace(row, std::ssize(block.keyRows));
            if (isNew) {
                block.keyRows.push_back(row);
                block.keyPositions.push_back(std::ssize(seen));
            }
            seen.push_back(place->second);
        }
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
                    positions.push_back(query + segment->keyCount - segment->queryCount);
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

/// [blocks, 1, queries, keys], true for a node's ancestors. A block's first key is its root, which padding sees too.
at::Tensor ancestry(const std::vector<Block>& blocks, std::int64_t queries, std::int64_t keys, const Pass& pass) {
    std::vector<std::uint8_t> visible(blocks.size() * queries * keys);
    auto row = visible.begin();
    for (const Block& block : blocks) {
        for (std::int64_t query = 0; query < queries; ++query, row += keys) {
            row[0] = 1;
            for (std::size_t key = 0; query < std::ssize(block.seen) && key < block.seen[query].size(); ++key) {
                row[block.seen[query][key]] = 1;
            }
        }
    }
    return pass.tensor(visible).view({-1, 1, queries, keys}).to(at::kBool);
}

AttentionPlan::Padded pad(const AttentionPlan& plan, std::int64_t storedKeys, const Pass& pass) {
    const bool isTree = !plan.keyRows.empty();
    const bool isInSlots = plan.slotRows > 0;
    std::vector<Block> blocks = isTree      ? blocksOfTrees(plan)
                                : isInSlots ? blocksOfSlots(plan, storedKeys)
                                            : blocksOfSegments(plan);
    const PaddedQueries queries(blocks, plan);
    const auto longest = plan.longestKeys();
    std::int64_t keys = longest;
    for (const Block& block : blocks) {
        keys = std::max(keys, std::ssize(block.keyRows));
    }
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
        const at::Tensor offsets = keyPositions - byQuery(queries.positions) + (longest - 1);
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
    const auto partsOf = [&](const at::Tensor& joined) {
        return joined.view({joined.size(0), -1, inputs.width() / inputs.heads}).split(inputs.heads, 1);
    };
    if (inputs.attendsToItself()) {
        const std::vector<at::Tensor> parts = partsOf(inputs.projected);
        return {parts[0], parts[1], parts[2]};
    }
    // Splitting off the only part would cost the backward pass a copy.
    const at::Tensor queries = inputs.projected.size(1) == inputs.width()
                                   ? inputs.projected.view({inputs.projected.size(0), inputs.heads, -1})
                                   : partsOf(inputs.projected).front();
    const std::vector<at::Tensor> seen = partsOf(inputs.keysAndValues);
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
        return inBlocks(tokens, padded.keyRows).slice(2, 0, padded.mask.size(3));
    };
    const at::Tensor output =
        at::scaled_dot_product_attention(inBlocks(queries, padded.queryRows), keysInBlocks(keys), keysInBlocks(values),
                                         padded.mask, pass.dropout.attention, false, inputs.scale);
    return output.transpose(1, 2).reshape({-1, inputs.width()}).index_select(0, padded.realQueries);
}

} // namespace statelens
