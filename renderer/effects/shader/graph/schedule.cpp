#include "effects/shader/graph/schedule.h"

#include <algorithm>
#include <set>

namespace hoarfrost::gdshader {
namespace {

// What a node varies with, which tells the part of the program that it belongs to.
enum Rate : uint8_t { by_frame = 1, by_point = 2 };

// Two operations that one step can do, when nothing else reads the inner one.
struct Fusion {
    Op outer, inner, both;
};
constexpr std::array<Fusion, 5> fusions{{{Op::add, Op::multiply, Op::multiply_add},
                                         {Op::multiply, Op::add, Op::add_multiply},
                                         {Op::add, Op::add, Op::add_add},
                                         {Op::fract, Op::multiply, Op::multiply_fract},
                                         {Op::fract, Op::add_multiply, Op::add_multiply_fract}}};

// Orders the nodes into long runs of one operation, so that the interpreter seldom has to choose what to do next.
class Scheduler {
public:
    Scheduler(const Graph& graph, const Values& outputs)
        : graph_(graph), outputs_(outputs), needed_(graph.needed_by(outputs)), items_(graph.size()) {
        for (const uint32_t id : needed_) items_[id].node = graph.node(id);
    }

    Program run(const std::function<bool(uint32_t)>& differs) {
        find_rates(differs);
        count_uses();
        fuse();
        place_leaves();
        emit_part(program_.per_uniform, [](uint8_t rate) { return (rate & by_point) == 0; });
        emit_part(program_.per_point, [](uint8_t rate) { return rate == by_point; });
        emit_part(program_.per_point_and_frame, [](uint8_t rate) { return rate == (by_point | by_frame); });
        list_scalars();
        for (const Value output : outputs_) program_.outputs.push_back(register_of(output.id));
        return std::move(program_);
    }

private:
    struct Item {
        Graph::Node node{};
        uint8_t rate = 0;
        uint32_t uses = 0;
        bool lasts = false;  // is read outside the stretch of code that makes it, so it keeps its register
        bool is_scalar = false;
        uint16_t home = 0;
    };

    static bool is_leaf(const Graph::Node& node) { return node.op == Op::constant || node.op == Op::input; }

    uint32_t outermost(uint32_t loop, uint32_t within = 0) const {
        while (loop != 0 && graph_.loop(loop).parent != within) loop = graph_.loop(loop).parent;
        return loop;
    }

    // The operands that it truly reads.
    static std::span<const uint32_t> operands_of(const Graph::Node& node) {
        constexpr std::array unary{Op::floor, Op::fract, Op::round,  Op::sqrt,     Op::sin,     Op::cos,
                                   Op::exp2,  Op::log2,  Op::to_int, Op::from_int, Op::look_up, Op::loop_result};
        constexpr std::array ternary{
            Op::select, Op::clamp, Op::mix, Op::multiply_add, Op::add_multiply, Op::add_add, Op::add_multiply_fract,
            Op::sample};
        const size_t count = is_leaf(node) || node.op == Op::texture_size ? 0
                             : std::ranges::contains(unary, node.op)      ? 1
                             : std::ranges::contains(ternary, node.op)    ? 3
                                                                          : 2;
        return std::span(node.operands).first(count);
    }

    // A nest of loops runs as one, at the rate of its quickest node.
    void find_rates(const std::function<bool(uint32_t)>& differs) {
        std::map<uint32_t, uint8_t> loop_rates;
        for (bool changed = true; std::exchange(changed, false);) {
            for (const uint32_t id : needed_) {
                Item& item = items_[id];
                const Graph::Node& node = item.node;
                uint8_t rate = node.op == Op::sample || node.op == Op::texture_size ? by_point : 0;
                if (node.op == Op::input)
                    rate = node.detail < first_uniform_input ? by_point : differs(node.detail) ? by_frame : 0;
                for (const uint32_t operand : operands_of(node)) rate |= items_[operand].rate;
                if (const uint32_t loop = node.op == Op::loop_result ? items_[node.operands[0]].node.loop : node.loop)
                    rate = loop_rates[outermost(loop)] |= rate;
                changed |= std::exchange(item.rate, rate) != rate;
            }
        }
    }

    bool lie_together(const Item& a, const Item& b) const { return a.node.loop == b.node.loop && a.rate == b.rate; }

    void count_uses() {
        for (const uint32_t id : needed_) {
            const Item& user = items_[id];
            for (const uint32_t operand : operands_of(user.node)) {
                Item& used = items_[operand];
                ++used.uses;
                used.lasts |= !lie_together(user, used) || user.node.op == Op::carried || used.node.op >= Op::constant;
                used.is_scalar |= (user.rate & by_point) > (used.rate & by_point);
            }
        }
        for (const Value output : outputs_) {
            items_[output.id].lasts = true;
            items_[output.id].is_scalar = (items_[output.id].rate & by_point) == 0;
        }
    }

    void fuse() {
        std::vector<bool> is_absorbed(items_.size());
        for (const uint32_t id : needed_) {
            Graph::Node& node = items_[id].node;
            for (const Fusion& fusion : fusions) {
                for (size_t side = 0; node.op == fusion.outer && side < operands_of(node).size(); ++side) {
                    const Item& inner = items_[node.operands.at(side)];
                    if (inner.node.op != fusion.inner || inner.uses != 1 || inner.lasts) continue;
                    is_absorbed[node.operands.at(side)] = true;
                    const uint32_t third = node.op == Op::fract ? inner.node.operands[2] : node.operands.at(1 - side);
                    node.operands = {inner.node.operands[0], inner.node.operands[1], third};
                    node.op = fusion.both;
                }
            }
        }
        std::erase_if(needed_, [&](uint32_t id) { return is_absorbed[id]; });
    }

    uint16_t new_register() {
        if (program_.registers > UINT16_MAX) graph_.refuse_size();
        return program_.registers++;
    }

    uint16_t register_of(uint32_t id) const {
        return items_[items_[id].node.op == Op::loop_result ? items_[id].node.operands[0] : id].home;
    }

    void place_leaves() {
        for (const uint32_t id : needed_) {
            Item& item = items_[id];
            if (item.lasts || item.node.op == Op::carried) item.home = new_register();
            const uint32_t detail = item.node.detail;
            if (item.node.op == Op::constant) program_.constants.push_back({item.home, detail});
            if (item.node.op != Op::input) continue;
            if (detail >= first_uniform_input) {
                program_.uniform_inputs.push_back({item.home, detail});
            } else {
                program_.attributes |= 1U << (detail / attribute_size);
                program_.attribute_registers.at(detail) = item.home;
            }
        }
    }

    void list_scalars() {
        for (const uint8_t rate : {uint8_t{0}, uint8_t{by_frame}}) {
            program_.shared_scalars = program_.scalars.size();
            for (const uint32_t id : needed_) {
                if (items_[id].is_scalar && items_[id].rate == rate) program_.scalars.push_back(register_of(id));
            }
        }
    }

    void emit_part(Code& code, bool (*belongs)(uint8_t rate)) {
        std::vector<uint32_t> members;
        std::ranges::copy_if(needed_, std::back_inserter(members),
                             [&](uint32_t id) { return belongs(items_[id].rate) && !is_leaf(items_[id].node); });
        emit_body(code, 0, members);
    }

    // One operation of a body, or a whole loop within it.
    struct Task {
        std::vector<uint32_t> nodes;
        uint32_t loop = 0;
        std::vector<uint32_t> followers;
        uint32_t waiting = 0;
    };

    // `members` are all the nodes of the loop, those of its inner loops too.
    std::vector<Task> tasks_of(uint32_t loop, const std::vector<uint32_t>& members) const {
        std::vector<Task> tasks;
        std::unordered_map<uint32_t, uint32_t> by_node, by_loop;
        for (const uint32_t id : members) {
            const Graph::Node& node = items_[id].node;
            const uint32_t own = node.op == Op::loop_result ? items_[node.operands[0]].node.loop : node.loop;
            if (own == loop && node.op == Op::carried) continue;
            const uint32_t inner = own == loop ? 0 : outermost(own, loop);
            const uint32_t task = inner == 0 ? tasks.size() : by_loop.try_emplace(inner, tasks.size()).first->second;
            if (task == tasks.size()) tasks.push_back({.loop = inner});
            if (node.op != Op::loop_result || node.loop != loop) tasks[task].nodes.push_back(id);
            by_node[id] = task;
        }
        for (uint32_t task = 0; task < tasks.size(); ++task) {
            for (const uint32_t id : tasks[task].nodes) {
                for (const uint32_t operand : operands_of(items_[id].node)) {
                    const auto before = by_node.find(operand);
                    if (before == by_node.end() || before->second == task) continue;
                    tasks[before->second].followers.push_back(task);
                    ++tasks[task].waiting;
                }
            }
        }
        return tasks;
    }

    // The operation whose oldest task has waited longest goes next, which leaves the others time to gather.
    void emit_body(Code& code, uint32_t loop, const std::vector<uint32_t>& members) {
        std::vector<Task> tasks = tasks_of(loop, members);
        std::map<Op, std::vector<uint32_t>> ready;
        std::vector<Op> order;
        const auto release = [&](uint32_t task) {
            const Op op = tasks[task].loop != 0 ? Op::enter_loop : items_[tasks[task].nodes[0]].node.op;
            if (ready[op].empty()) order.push_back(op);
            ready[op].push_back(task);
        };
        for (uint32_t task = 0; task < tasks.size(); ++task) {
            if (tasks[task].waiting == 0) release(task);
        }
        size_t done = 0;
        for (size_t turn = 0; turn < order.size();) {
            const Op op = order[turn++];
            std::vector<uint32_t> nodes;
            const std::vector<uint32_t> batch = std::exchange(ready[op], {});
            for (const uint32_t task : batch) {
                if (op == Op::enter_loop) emit_loop(code, tasks[task]);
                if (op != Op::enter_loop) nodes.push_back(tasks[task].nodes[0]);
                for (const uint32_t follower : tasks[task].followers) {
                    if (--tasks[follower].waiting == 0) release(follower);
                }
            }
            emit_run(code, op, nodes);
            done += batch.size();
        }
        if (done < tasks.size()) graph_.refuse_size();
    }

    void emit_run(Code& code, Op op, std::vector<uint32_t>& nodes) {
        if (nodes.empty()) return;
        // The channels of one look-up then follow each other, and share their texels.
        if (op == Op::sample)
            std::ranges::sort(nodes, {},
                              [&](uint32_t id) { return std::pair(items_[id].node.operands, items_[id].node.detail); });
        code.runs.push_back({op, static_cast<uint32_t>(nodes.size())});
        for (const uint32_t id : nodes) {
            Item& item = items_[id];
            std::array<uint16_t, 3> sources{};
            std::ranges::transform(operands_of(item.node), sources.begin(), [&](uint32_t operand) {
                if (!items_[operand].lasts && --items_[operand].uses == 0) free_.push_back(items_[operand].home);
                return register_of(operand);
            });
            if (!item.lasts) {
                item.home = free_.empty() ? new_register() : free_.back();
                if (!free_.empty()) free_.pop_back();
            }
            code.steps.push_back(
                {item.home, sources[0], sources[1], sources[2], static_cast<uint16_t>(item.node.detail)});
        }
    }

    static void emit_steps(Code& code, Op op, const std::vector<Step>& steps) {
        if (!steps.empty()) code.runs.push_back({op, static_cast<uint32_t>(steps.size())});
        code.steps.append_range(steps);
    }

    void emit_loop(Code& code, const Task& task) {
        std::vector<uint32_t> carried;
        std::ranges::copy_if(task.nodes, std::back_inserter(carried), [&](uint32_t id) {
            return items_[id].node.op == Op::carried && items_[id].node.loop == task.loop;
        });
        std::vector<Step> first, saved, next;
        for (const uint32_t id : carried) first.push_back({items_[id].home, register_of(items_[id].node.operands[0])});
        emit_steps(code, Op::copy, first);
        const Step end{.a = register_of(graph_.loop(task.loop).going_on),
                       .detail = static_cast<uint16_t>(code.loops.size())};
        code.loops.push_back({.where = graph_.loop(task.loop).place.where()});
        emit_steps(code, Op::enter_loop, {end});
        const size_t runs = code.runs.size(), steps = code.steps.size();

        emit_body(code, task.loop, task.nodes);
        for (const uint32_t id : carried) {
            const uint32_t source = items_[id].node.operands[1];
            if (source == id) continue;
            // One carried value may become another, which is overwritten in the same run.
            const bool is_carried = items_[source].node.op == Op::carried && items_[source].node.loop == task.loop;
            if (is_carried) saved.push_back({new_register(), register_of(source)});
            next.push_back({items_[id].home, is_carried ? saved.back().to : register_of(source)});
        }
        emit_steps(code, Op::copy, saved);
        emit_steps(code, Op::copy, next);
        code.loops[end.detail].runs = code.runs.size() - runs;
        code.loops[end.detail].steps = code.steps.size() - steps;
        emit_steps(code, Op::repeat_loop, {end});
    }

    const Graph& graph_;
    const Values& outputs_;
    std::vector<uint32_t> needed_;
    std::vector<Item> items_;
    std::vector<uint16_t> free_;
    Program program_;
};

}  // namespace

Program schedule(const Graph& graph, const Values& outputs, const std::function<bool(uint32_t)>& differs) {
    return Scheduler(graph, outputs).run(differs);
}

}  // namespace hoarfrost::gdshader
