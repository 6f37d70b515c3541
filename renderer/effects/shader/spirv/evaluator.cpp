#include "effects/shader/spirv/evaluator.h"

#include <algorithm>

#include <fmt/format.h>
#include <spirv/unified1/GLSL.std.450.h>

namespace hoarfrost::gdshader {

Evaluator::Evaluator(const Module& module, Graph& graph, const Sampling& sampling)
    : values(module.types.size()), module_(module), graph_(graph), sampling_(sampling) {
    for (const Instruction& global : module.globals) run(global, graph.of(all_bits));
}

// An index that is out of range takes the last element.
Evaluator::Pointer Evaluator::narrowed(Pointer pointer, uint32_t type, std::span<const uint32_t> indices) const {
    for (const uint32_t id : indices) {
        const Value index = values[id][0];
        const auto [offset, part] = module_.part(type, index.constant().value_or(0));
        const uint32_t count = index.constant() ? 1 : module_.types[type].count;
        std::vector<uint32_t> offsets;
        for (const uint32_t start : pointer.offsets) {
            for (uint32_t i = 0; i < count; ++i) offsets.push_back(start + offset + i * module_.types[part].size);
        }
        const Value within =
            index.constant() ? graph_.of(0U) : select(make(Op::uint_less, index, count), index, count - 1);
        pointer = {pointer.variable, std::move(offsets),
                   make(Op::int_add, make(Op::int_multiply, pointer.choice, count), within)};
        type = part;
    }
    return pointer;
}

Values Evaluator::load(const Pointer& pointer, uint32_t size) const {
    Values loaded, options(pointer.offsets.size());
    for (uint32_t i = 0; i < size; ++i) {
        std::ranges::transform(pointer.offsets, options.begin(),
                               [&](uint32_t offset) { return values[pointer.variable][offset + i]; });
        loaded.push_back(graph_.pick(pointer.choice, options));
    }
    return loaded;
}

void Evaluator::store(const Pointer& pointer, const Values& stored, Value active) {
    for (uint32_t option = 0; option < pointer.offsets.size(); ++option) {
        const Value chosen = active & make(Op::int_equal, pointer.choice, option);
        for (size_t i = 0; i < stored.size(); ++i) {
            Value& target = values[pointer.variable][pointer.offsets[option] + i];
            target = select(chosen, stored[i], target);
        }
    }
}

std::optional<Values> Evaluator::composite(const Instruction& instruction) const {
    const std::vector<uint32_t>& operands = instruction.operands;
    const uint32_t size = module_.types[instruction.type].size;
    const auto offset_in = [&](uint32_t whole, size_t first_index) {
        uint32_t offset = 0, type = module_.value_types[whole];
        for (const uint32_t index : std::span(operands).subspan(first_index)) {
            const auto part = module_.part(type, index);
            offset += part.first;
            type = part.second;
        }
        return offset;
    };
    Values all;
    if (instruction.op != spv::OpCompositeExtract) {
        for (const uint32_t id : instruction.ids) all.append_range(values[id]);
    }
    switch (instruction.op) {
        case spv::OpConstant:
            return Values{graph_.of(operands[0])};
        case spv::OpConstantTrue:
            return Values{graph_.of(all_bits)};
        case spv::OpConstantFalse:
        case spv::OpConstantNull:
        case spv::OpUndef:
            return Values(size, graph_.of(0U));
        case spv::OpConstantComposite:
        case spv::OpCompositeConstruct:
        case spv::OpCopyObject:
        case spv::OpBitcast:
        case spv::OpImage:
            return all;
        case spv::OpCompositeExtract: {
            const auto first = values[operands[0]].begin() + offset_in(operands[0], 1);
            return Values(first, first + size);
        }
        case spv::OpCompositeInsert:
            all = values[operands[1]];
            std::ranges::copy(values[operands[0]], all.begin() + offset_in(operands[1], 2));
            return all;
        case spv::OpVectorShuffle: {
            Values picked;
            for (const uint32_t index : std::span(operands).subspan(2))
                picked.push_back(all[std::min<size_t>(index, all.size() - 1)]);
            return picked;
        }
        case spv::OpVectorExtractDynamic:
            return Values{graph_.pick(all.back(), values[operands[0]])};
        case spv::OpVectorInsertDynamic:
            for (uint32_t i = 0; i < size; ++i) all[i] = select(make(Op::int_equal, all.back(), i), all[size], all[i]);
            all.resize(size);
            return all;
        default:
            return {};
    }
}

std::optional<Values> Evaluator::image(const Instruction& instruction) const {
    const spv::Op op = instruction.op;
    const auto argument = [&](size_t i) { return values[instruction.ids.at(i)]; };
    const uint32_t size = module_.types[instruction.type].size;
    if (op >= spv::OpDPdx && op <= spv::OpFwidthCoarse) {
        return each_component({argument(0)}, size, [&](auto x) {
            const int kind = (op - spv::OpDPdx) % 3;
            return kind < 2 ? sampling_.derivative(x[0], kind)
                            : abs(sampling_.derivative(x[0], 0)) + abs(sampling_.derivative(x[0], 1));
        });
    }
    if (op < spv::OpImageSampleImplicitLod || op > spv::OpImageQueryLevels) return {};
    LookUp look;
    const size_t flags_at = op == spv::OpImageGather ? 3 : 2;
    const uint32_t flags = instruction.operands.size() > flags_at ? instruction.operands[flags_at] : 0;
    if (instruction.ids.size() > 1) look.at = argument(1);
    if ((flags & spv::ImageOperandsBiasMask) != 0) look.bias = argument(2)[0];
    if ((flags & spv::ImageOperandsLodMask) != 0) look.level = argument(2)[0];
    if ((flags & spv::ImageOperandsGradMask) != 0) look.gradients = {argument(2), argument(3)};
    if (flags > spv::ImageOperandsGradMask) return {};
    if (op == spv::OpImageSampleProjImplicitLod || op == spv::OpImageSampleProjExplicitLod) {
        for (Value& coordinate : look.at) coordinate = coordinate / look.at.back();
    }
    if (op == spv::OpImageFetch) look.kind = LookUp::Kind::texel;
    if (op == spv::OpImageQuerySizeLod) look.kind = LookUp::Kind::size;
    if (op == spv::OpImageQueryLod) look.kind = LookUp::Kind::level;
    if (op == spv::OpImageQueryLevels) look.kind = LookUp::Kind::levels;
    if (op == spv::OpImageGather) {
        look.kind = LookUp::Kind::gather;
        look.channel = argument(2)[0].constant().value_or(0) & 3;
    }
    Values found = sampling_.look_up(argument(0)[0], look);
    found.resize(size, graph_.of(0U));
    return found;
}

void Evaluator::run(const Instruction& instruction, Value active) {
    const std::vector<uint32_t>& operands = instruction.operands;
    const Type& type = module_.types[instruction.type];
    Values& result = values[instruction.result];
    switch (instruction.op) {
        case spv::OpVariable:
            pointers_[instruction.result] = {instruction.result, {0}, graph_.of(0U)};
            result =
                operands.size() > 1 ? values[operands[1]] : Values(module_.types[type.element].size, graph_.of(0U));
            return;
        case spv::OpAccessChain:
            pointers_[instruction.result] = narrowed(pointers_.at(operands[0]), module_.type_of(operands[0]).element,
                                                     std::span(operands).subspan(1));
            return;
        case spv::OpLoad:
            result = load(pointers_.at(operands[0]), type.size);
            return;
        case spv::OpStore:
            return store(pointers_.at(operands[0]), values[operands[1]], active);
        default:
            break;
    }
    std::optional<Values> found = composite(instruction);
    if (!found) found = image(instruction);
    if (!found) {
        const bool is_function = instruction.op == spv::OpExtInst;
        Arguments arguments;
        for (const uint32_t id : std::span(instruction.ids).subspan(is_function ? 1 : 0))
            arguments.push_back(values[id]);
        // These two leave the second half of their result in a variable.
        const bool has_out = is_function && (operands[1] == GLSLstd450Modf || operands[1] == GLSLstd450Frexp);
        found = is_function ? glsl_function(operands[1], arguments, type.size)
                            : arithmetic(instruction.op, arguments, type.size);
        if (found && has_out) store(pointers_.at(operands[3]), {found->begin() + type.size, found->end()}, active);
    }
    if (!found) {
        throw Diagnostic{module_.start,
                         fmt::format("the shader calls a function that Godot's language lacks (SPIR-V operation {})",
                                     static_cast<int>(instruction.op))};
    }
    result = std::move(*found);
    result.resize(type.size, graph_.of(0U));
}

}  // namespace hoarfrost::gdshader
