#include "effects/shader/spirv/translator.h"

#include <algorithm>

#include "effects/shader/spirv/evaluator.h"
#include "scene/limits.h"

namespace hoarfrost::gdshader {
namespace {

// A loop that all lanes take alike is unrolled while it has added fewer nodes, and walked fewer numbers, than this.
constexpr size_t unrolled_nodes = 6000, unrolled_work = 60'000;

// Walks the blocks once, each with the truth value of the lanes that get there.
class Translator {
public:
    Translator(const Module& module, Graph& graph, const Sampling& sampling)
        : module_(module), graph_(graph), evaluator_(module, graph, sampling), arrivals_(module.blocks.size()) {}

    Variables run(const Variables& given) {
        for (const auto& [name, values] : given) {
            const auto found = module_.members.find(name);
            if (found != module_.members.end()) std::ranges::copy(values, contents(found->second).begin());
        }
        arrivals_[0][0] = graph_.of(all_bits);
        run_blocks(0, module_.blocks.size());
        Variables left;
        for (const auto& [name, member] : module_.members)
            left[name].assign(contents(member).begin(), contents(member).end());
        return left;
    }

private:
    // By the label of the block that they come from.
    using Arrivals = std::map<uint32_t, Value>;

    // All that one turn of a loop hands to the next.
    struct LoopState {
        Value going_on;
        std::map<uint32_t, Values> phis;
        std::map<uint32_t, Values> kept;  // each escaping result, as it was when its lane left
        Arrivals exits;
    };

    std::span<Value> contents(const Member& member) {
        return std::span(evaluator_.values[member.variable]).subspan(member.offset, module_.types[member.type].size);
    }

    Value any_of(const Arrivals& arrivals) {
        Value lanes = graph_.of(0U);
        for (const auto& [from, arrived] : arrivals) lanes = lanes | arrived;
        return lanes;
    }

    Value lanes_at(size_t block) {
        const auto rejoined = rejoining_.extract(block);
        return rejoined && !arrivals_[block].empty() ? rejoined.mapped() : any_of(arrivals_[block]);
    }

    std::map<uint32_t, Values> phis_of(size_t block) {
        std::map<uint32_t, Values> phis;
        for (const Instruction& phi : module_.blocks[block].code) {
            if (phi.op != spv::OpPhi) continue;
            Values& merged = phis[phi.result];
            for (size_t i = 0; i < phi.operands.size(); i += 2) {
                const auto arrival = arrivals_[block].find(phi.operands[i + 1]);
                const Values& brought = evaluator_.values[phi.operands[i]];
                if (arrival != arrivals_[block].end()) merge(merged, arrival->second, brought);
            }
            merged.resize(module_.types[phi.type].size, graph_.of(0U));
        }
        return phis;
    }

    static void merge(Values& merged, Value lanes, const Values& brought) {
        if (merged.empty()) merged = brought;
        for (size_t i = 0; i < brought.size(); ++i) merged[i] = select(lanes, brought[i], merged[i]);
    }

    void send(Value lanes, const Block& from, uint32_t label) {
        if (lanes.is_zero()) return;
        const auto [entry, is_new] = arrivals_[module_.positions[label]].try_emplace(from.label, lanes);
        entry->second = entry->second | lanes;
    }

    void branch(const Block& block, Value lanes) {
        const Instruction& last = block.code.back();
        const std::vector<uint32_t>& operands = last.operands;
        if (last.op == spv::OpBranch) send(lanes, block, operands[0]);
        if (last.op == spv::OpBranchConditional) {
            const Value holds = evaluator_.values[operands[0]][0];
            send(lanes & holds, block, operands[1]);
            send(lanes & ~holds, block, operands[2]);
        }
        if (last.op != spv::OpSwitch) return;
        Value others = lanes;
        for (size_t i = 2; i < operands.size(); i += 2) {
            const Value matches = make(Op::int_equal, evaluator_.values[operands[0]][0], operands[i]);
            send(lanes & matches, block, operands[i + 1]);
            others = make(Op::and_not, others, matches);
        }
        send(others, block, operands[1]);
    }

    void run_block(const Block& block, Value lanes, const std::map<uint32_t, Values>& phis) {
        for (const auto& [id, values] : phis) evaluator_.values[id] = values;
        for (const Instruction& instruction : std::span(block.code).first(block.code.size() - 1)) {
            if (instruction.op != spv::OpPhi) evaluator_.run(instruction, lanes);
            work_ +=
                1 +
                evaluator_.values[instruction.op == spv::OpStore ? instruction.operands[0] : instruction.result].size();
        }
        if (++work_ > 25 * max_shader_operations) graph_.refuse_size();
        branch(block, lanes);
    }

    void run_blocks(size_t first, size_t end) {
        for (size_t i = first; i < end;) {
            const Block& block = module_.blocks[i];
            const Value lanes = lanes_at(i);
            if (!lanes.is_zero()) {
                if (block.is_loop) run_loop(i, lanes);
                if (!block.is_loop) run_block(block, lanes, phis_of(i));
                if (block.merge != 0 && block.is_closed) rejoining_[block.merge] = lanes;
            }
            i = block.is_loop ? block.merge : i + 1;
        }
    }

    // Returns the lanes that leave in it.
    Value run_turn(size_t header, LoopState& state) {
        const Block& loop = module_.blocks[header];
        for (size_t i = header; i <= loop.merge; ++i) arrivals_[i].clear();
        for (const uint32_t id : loop.escaping) evaluator_.values[id].clear();
        run_block(loop, state.going_on, state.phis);
        run_blocks(header + 1, loop.merge);
        const Value leaving = any_of(arrivals_[loop.merge]);
        for (const auto& [from, lanes] : arrivals_[loop.merge]) {
            Value& left = state.exits.try_emplace(from, lanes).first->second;
            left = left | lanes;
        }
        for (const uint32_t id : loop.escaping) {
            if (!leaving.is_zero()) merge(state.kept[id], leaving, evaluator_.values[id]);
        }
        state.going_on = any_of(arrivals_[header]);
        state.phis = phis_of(header);
        return leaving;
    }

    std::vector<Value*> carried_by(const Block& loop, LoopState& state) {
        std::vector<Value*> all{&state.going_on};
        const auto add = [&](Values& values) {
            for (Value& value : values) all.push_back(&value);
        };
        for (auto& [id, values] : state.phis) add(values);
        for (auto& [id, values] : state.kept) add(values);
        for (auto& [from, lanes] : state.exits) all.push_back(&lanes);
        for (const uint32_t variable : loop.written) add(evaluator_.values[variable]);
        return all;
    }

    // The turns that are left, as a loop in the graph.
    void run_rest(size_t header, LoopState& state) {
        const Block& loop = module_.blocks[header];
        const Value zero = graph_.of(0U);
        for (const uint32_t id : loop.escaping) state.kept[id].resize(module_.type_of(id).size, zero);
        for (const Block& block : std::span(module_.blocks).subspan(header, loop.merge - header)) {
            if (std::ranges::contains(target_labels(block.code.back()), module_.blocks[loop.merge].label))
                state.exits.try_emplace(block.label, zero);
        }
        graph_.open_loop(loop.place);
        Values carried, next;
        for (Value* value : carried_by(loop, state)) carried.push_back(*value = graph_.carry(*value));
        run_turn(header, state);
        const std::vector<Value*> places = carried_by(loop, state);
        for (const Value* value : places) next.push_back(*value);
        const Values results = graph_.close_loop(carried, next);
        for (size_t i = 0; i < places.size(); ++i) *places[i] = results[i];
    }

    void run_loop(size_t header, Value lanes) {
        const Block& loop = module_.blocks[header];
        LoopState state{lanes, phis_of(header)};
        const size_t nodes = graph_.size(), work = work_;
        while (run_turn(header, state).is_zero() && !state.going_on.is_zero() &&
               graph_.size() - nodes < unrolled_nodes && work_ - work < unrolled_work)
            continue;
        if (!state.going_on.is_zero()) run_rest(header, state);
        for (const uint32_t id : loop.escaping) {
            evaluator_.values[id] = state.kept[id];
            evaluator_.values[id].resize(module_.type_of(id).size, graph_.of(0U));
        }
        std::erase_if(state.exits, [](const auto& exit) { return exit.second.is_zero(); });
        if (state.exits.empty()) throw Diagnostic{loop.place, "this loop does not end"};
        arrivals_[loop.merge] = std::move(state.exits);
    }

    const Module& module_;
    Graph& graph_;
    Evaluator evaluator_;
    std::vector<Arrivals> arrivals_;  // by block
    // The lanes of the merge blocks to which all that entered come back. The union of their arrivals would hide that.
    std::map<size_t, Value> rejoining_;
    size_t work_ = 0;
};

}  // namespace

Variables translate(const Module& module, Stage stage, const Variables& given, Graph& graph, const Sampling& sampling) {
    Variables all = given;
    all["stage"] = {graph.of(static_cast<uint32_t>(stage))};
    return Translator(module, graph, sampling).run(all);
}

}  // namespace hoarfrost::gdshader
