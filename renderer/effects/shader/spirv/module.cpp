#include "effects/shader/spirv/module.h"

#include <algorithm>

#include <fmt/format.h>
#include <spirv-tools/libspirv.hpp>

#include "scene/limits.h"

namespace hoarfrost::gdshader {
namespace {

std::vector<Instruction> parse(const std::vector<uint32_t>& words) {
    std::vector<Instruction> instructions;
    const auto add = [](void* list, const spv_parsed_instruction_t* parsed) {
        Instruction instruction{static_cast<spv::Op>(parsed->opcode), parsed->type_id, parsed->result_id};
        const size_t skipped = 1 + (parsed->type_id != 0 ? 1 : 0) + (parsed->result_id != 0 ? 1 : 0);
        instruction.operands.assign(parsed->words + skipped, parsed->words + parsed->num_words);
        for (const spv_parsed_operand_t& operand : std::span(parsed->operands, parsed->num_operands)) {
            if (operand.type == SPV_OPERAND_TYPE_ID) instruction.ids.push_back(parsed->words[operand.offset]);
        }
        static_cast<std::vector<Instruction>*>(list)->push_back(std::move(instruction));
        return SPV_SUCCESS;
    };
    spvBinaryParse(spvtools::Context(SPV_ENV_VULKAN_1_1).CContext(), &instructions, words.data(), words.size(), nullptr,
                   add, nullptr);
    return instructions;
}

class ModuleReader {
public:
    ModuleReader(Module& module, const Glsl& glsl) : module_(module), glsl_(glsl) {}

    void read(std::vector<Instruction> instructions) {
        for (Instruction& instruction : instructions) read(instruction);
        order_blocks();
        hoist_constant_arrays();
        for (size_t header = 0; header < module_.blocks.size(); ++header) study_construct(header);
        find_escaping();
    }

private:
    struct LabelledBlock {
        Block block;
        std::vector<uint32_t> structure;  // the labels of its merge block and its continue target
    };

    void read(Instruction& instruction) {
        const std::vector<uint32_t>& operands = instruction.operands;
        const auto text = [&](size_t first) { return std::string(reinterpret_cast<const char*>(&operands[first])); };
        module_.value_types[instruction.result] = instruction.type;
        if (instruction.op >= spv::OpTypeVoid && instruction.op <= spv::OpTypePointer) return read_type(instruction);
        switch (instruction.op) {
            case spv::OpName:
                names_[operands[0]] = text(1);
                return;
            case spv::OpMemberName:
                member_names_[operands[0]][operands[1]] = text(2);
                return;
            case spv::OpLabel:
                current_ = &(unordered_[instruction.result] = {{instruction.result}});
                if (entry_ == 0) entry_ = instruction.result;
                return;
            case spv::OpLoopMerge:
                current_->structure = {operands[0], operands[1]};
                current_->block.is_loop = true;
                current_->block.place = glsl_.place_of(operands.size() > 3 ? static_cast<int>(operands[3]) : 0);
                return;
            case spv::OpSelectionMerge:
                current_->structure = {operands[0]};
                return;
            case spv::OpFunction:
            case spv::OpFunctionEnd:
                return;
            case spv::OpConstant:
                literals_[instruction.result] = operands[0];
                break;
            case spv::OpVariable:
                name_variable(instruction);
                break;
            default:
                break;
        }
        const bool is_global = current_ == nullptr || instruction.op == spv::OpVariable;
        if (!is_global || instruction.type != 0)
            (is_global ? module_.globals : current_->block.code).push_back(std::move(instruction));
    }

    void read_type(const Instruction& instruction) {
        const std::vector<uint32_t>& operands = instruction.operands;
        Type type{.size = 1};
        uint64_t size = 1;
        if (instruction.op == spv::OpTypeBool) type.scalar = Type::Scalar::truth;
        if (instruction.op == spv::OpTypeInt)
            type.scalar = operands[1] != 0 ? Type::Scalar::whole : Type::Scalar::natural;
        if (instruction.op == spv::OpTypePointer) type.element = operands[1];
        if (instruction.op == spv::OpTypeVector || instruction.op == spv::OpTypeMatrix ||
            instruction.op == spv::OpTypeArray) {
            const bool is_array = instruction.op == spv::OpTypeArray;
            type = {module_.types[operands[0]].scalar, 0, is_array ? literals_[operands[1]] : operands[1], operands[0]};
            size = uint64_t{type.count} * module_.types[type.element].size;
        }
        if (instruction.op == spv::OpTypeStruct) {
            type.members = operands;
            size = 0;
            for (const uint32_t member : operands) size += module_.types[member].size;
        }
        if (instruction.op == spv::OpTypeRuntimeArray)
            throw Diagnostic{module_.start, "an array of this shader has no size"};
        if (size > max_shader_numbers) {
            throw Diagnostic{
                module_.start,
                fmt::format("an array, a struct or the uniforms of this shader pass the limit of {} numbers",
                            max_shader_numbers)};
        }
        type.size = size;
        module_.types[instruction.result] = std::move(type);
    }

    void name_variable(const Instruction& variable) {
        const uint32_t type = module_.types[variable.type].element;
        if (variable.operands[0] == spv::StorageClassUniformConstant)
            module_.members[names_[variable.result]] = {variable.result, 0, type};
        if (variable.operands[0] != spv::StorageClassUniform) return;
        for (const auto& [index, name] : member_names_[type]) {
            const auto [offset, own_type] = module_.part(type, index);
            module_.members[name] = {variable.result, offset, own_type};
        }
    }

    // A reversed post-order in which a header leads to its merge block first, so that that comes after all the rest.
    void order_blocks() {
        std::set<uint32_t> seen;
        std::vector<std::pair<uint32_t, std::vector<uint32_t>>> stack{{0, {entry_}}};
        std::vector<uint32_t> finished;
        while (!stack.empty()) {
            auto& [label, left] = stack.back();
            if (left.empty()) {
                if (label != 0) finished.push_back(label);
                stack.pop_back();
                continue;
            }
            const uint32_t next = left.back();
            left.pop_back();
            if (!seen.insert(next).second) continue;
            const LabelledBlock& found = unordered_[next];
            std::vector<uint32_t> successors = target_labels(found.block.code.back());
            successors.insert(successors.end(), found.structure.rbegin(), found.structure.rend());
            stack.emplace_back(next, std::move(successors));
        }
        std::ranges::reverse(finished);
        for (size_t i = 0; i < finished.size(); ++i) module_.positions[finished[i]] = i;
        for (const uint32_t label : finished) {
            auto& [block, structure] = unordered_[label];
            if (!structure.empty()) block.merge = module_.positions[structure[0]];
            module_.blocks.push_back(std::move(block));
        }
    }

    uint32_t variable_of(uint32_t pointer) const {
        const auto found = chains_.find(pointer);
        return found == chains_.end() ? pointer : found->second;
    }

    // glslang copies a constant array into a variable wherever it is indexed. That is a table, even within a loop.
    void hoist_constant_arrays() {
        std::map<uint32_t, int> stores;
        for (const Block& block : module_.blocks) {
            for (const Instruction& instruction : block.code) {
                if (instruction.op == spv::OpAccessChain)
                    chains_[instruction.result] = variable_of(instruction.operands[0]);
                if (instruction.op == spv::OpStore) ++stores[variable_of(instruction.operands[0])];
            }
        }
        std::set<uint32_t> constants;
        for (const Instruction& global : module_.globals) constants.insert(global.result);
        for (Block& block : module_.blocks) {
            std::erase_if(block.code, [&](const Instruction& store) {
                if (store.op != spv::OpStore || stores[store.operands[0]] != 1 ||
                    !constants.contains(store.operands[1]))
                    return false;
                module_.globals.push_back(store);
                return true;
            });
        }
    }

    void study_construct(size_t header) {
        Block& own = module_.blocks[header];
        own.is_closed = true;
        for (size_t i = header; i < own.merge; ++i) {
            const std::vector<Instruction>& code = module_.blocks[i].code;
            for (const uint32_t label : target_labels(code.back()))
                own.is_closed &= module_.positions[label] <= own.merge;
            for (size_t at = 0; own.is_loop && at < code.size(); ++at) {
                if (code[at].op == spv::OpStore) own.written.insert(variable_of(code[at].operands[0]));
            }
        }
    }

    void find_escaping() {
        std::map<uint32_t, std::vector<size_t>> loops_around;  // each result
        std::vector<size_t> open;
        for (size_t i = 0; i < module_.blocks.size(); ++i) {
            std::erase_if(open, [&](size_t header) { return module_.blocks[header].merge <= i; });
            if (module_.blocks[i].is_loop) open.push_back(i);
            if (open.size() > max_nesting)
                throw Diagnostic{module_.blocks[i].place,
                                 fmt::format("loops nest deeper than the limit of {}", max_nesting)};
            for (const Instruction& instruction : module_.blocks[i].code) {
                if (instruction.result != 0 && !open.empty()) loops_around[instruction.result] = open;
            }
        }
        for (size_t i = 0; i < module_.blocks.size(); ++i) {
            for (const Instruction& instruction : module_.blocks[i].code) {
                for (const uint32_t id : instruction.ids) {
                    for (const size_t header : loops_around[id]) {
                        if (i < header || i >= module_.blocks[header].merge) module_.blocks[header].escaping.insert(id);
                    }
                }
            }
        }
    }

    Module& module_;
    const Glsl& glsl_;
    std::map<uint32_t, std::string> names_;
    std::map<uint32_t, std::map<uint32_t, std::string>> member_names_;
    std::map<uint32_t, uint32_t> literals_, chains_;
    std::map<uint32_t, LabelledBlock> unordered_;
    LabelledBlock* current_ = nullptr;
    uint32_t entry_ = 0;
};

}  // namespace

std::vector<uint32_t> target_labels(const Instruction& branch) {
    if (branch.op == spv::OpBranch) return branch.ids;
    if (branch.op != spv::OpBranchConditional && branch.op != spv::OpSwitch) return {};
    return {branch.ids.begin() + 1, branch.ids.end()};
}

Module::Module(const std::vector<uint32_t>& words, const Glsl& glsl)
    : start(glsl.start), types(words[3]), value_types(words[3]), positions(words[3]) {
    ModuleReader(*this, glsl).read(parse(words));
}

std::pair<uint32_t, uint32_t> Module::part(uint32_t type, uint32_t index) const {
    const Type& whole = types[type];
    if (whole.members.empty()) return {std::min(index, whole.count - 1) * types[whole.element].size, whole.element};
    uint32_t offset = 0;
    for (uint32_t i = 0; i < index; ++i) offset += types[whole.members[i]].size;
    return {offset, whole.members[index]};
}

}  // namespace hoarfrost::gdshader
