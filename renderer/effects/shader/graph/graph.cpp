#include "effects/shader/graph/graph.h"

#include <algorithm>

#include <fmt/format.h>

#include "scene/limits.h"

namespace hoarfrost::gdshader {
namespace {

constexpr uint32_t bits_of_one = std::bit_cast<uint32_t>(1.0f);

bool commutes(Op op) {
    constexpr std::array ops{Op::add,     Op::multiply, Op::equal,        Op::bit_and,  Op::bit_or,
                             Op::bit_xor, Op::int_add,  Op::int_multiply, Op::int_equal};
    return std::ranges::contains(ops, op);
}

}  // namespace

std::optional<uint32_t> Value::constant() const {
    const Graph::Node& node = graph->node(id);
    return node.op == Op::constant ? std::optional(node.detail) : std::nullopt;
}

size_t Graph::KeyHash::operator()(const std::array<uint32_t, 5>& key) const {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(key.data()), sizeof key});
}

Graph::Graph(const reading::SourceLocation& start) : start_(start) { of(0U); }

void Graph::refuse_size() const {
    throw reading::Diagnostic{start_,
                              fmt::format("the shader passes the limit of {} operations", max_shader_operations)};
}

Value Graph::append(const Node& node) {
    if (nodes_.size() >= max_shader_operations) refuse_size();
    nodes_.push_back(node);
    return {this, static_cast<uint32_t>(nodes_.size() - 1)};
}

Value Graph::add(Node node) {
    const auto [a, b, c] = node.operands;
    const auto [entry, is_new] =
        known_.try_emplace({static_cast<uint32_t>(node.op), node.detail, a, b, c}, nodes_.size());
    if (!is_new) return {this, entry->second};
    for (const uint32_t operand : node.operands) {
        if (operand == 0) continue;
        if (loops_[nodes_[operand].loop].depth > loops_[node.loop].depth) node.loop = nodes_[operand].loop;
        node.follows_point |= nodes_[operand].follows_point;
    }
    if (node.op == Op::loop_result) node.loop = loops_[node.loop].parent;
    return append(node);
}

Value Graph::of(Operand operand) {
    return operand.value.graph != nullptr ? operand.value : add({Op::constant, operand.bits});
}

// Like a graphics driver, this takes no care of infinities and NaNs. Nothing here changes how a finite result rounds.
std::optional<Value> Graph::simplified(Op op, Value a, Value b, Value c) {
    const std::optional<uint32_t> right = b.constant();
    const Node left = nodes_[a.id];
    const auto when = [](bool holds, Value result) { return holds ? std::optional(result) : std::nullopt; };
    switch (op) {
        case Op::select:
            if (left.op == Op::bit_xor && nodes_[left.operands[1]].op == Op::constant)
                return make(op, Value{this, left.operands[0]}, c, b);
            if (right == all_bits && c.is_zero()) return a;
            return a.is_zero() ? c : when(a.constant() || b.is(c), b);
        case Op::mix:
            return c.constant() == bits_of_one ? b : when(c.is_zero() || a.is(b), a);
        case Op::multiply:
            return right == 0U || right == sign_bit ? of(0U) : when(right == bits_of_one, a);
        case Op::int_multiply:
            return right == 0U ? b : when(right == 1U, a);
        case Op::divide:
            return when(right == bits_of_one || a.is_zero(), a);
        case Op::bit_and:
            return right == 0U ? b : when(right == all_bits || a.is(b), a);
        case Op::bit_or:
            return right == all_bits ? b : when(right == 0U || a.is(b), a);
        case Op::and_not:
            return right == all_bits ? of(0U) : when(right == 0U || a.is_zero(), a);
        case Op::bit_xor:
            if (left.op == Op::bit_xor && left.operands[1] == b.id) return Value{this, left.operands[0]};
            return when(right == 0U, a);
        case Op::add:
        case Op::subtract:
            return when(right == 0U || right == sign_bit, a);
        case Op::int_add:
        case Op::int_subtract:
        case Op::shift_left:
        case Op::shift_right:
            return when(right == 0U, a);
        case Op::equal:
        case Op::int_equal:
            return a.is(b) ? std::optional(of(all_bits)) : std::nullopt;
        default:
            return {};
    }
}

Value Graph::make(Op op, Operand first, Operand second, Operand third, uint32_t detail) {
    Value a = of(first), b = of(second);
    const Value c = of(third);
    if (op < Op::look_up && a.constant() && b.constant() && c.constant())
        return of(baseline::run_shader_op(op, *a.constant(), *b.constant(), *c.constant()));
    if (op == Op::look_up && a.constant())
        return of(tables_[detail][std::min<size_t>(*a.constant(), tables_[detail].size() - 1)]);
    if (commutes(op) && !b.constant() && (a.constant() || a.id > b.id)) std::swap(a, b);
    if (op == Op::subtract && a.is(b)) return of(0U);
    if (const std::optional<Value> simpler = simplified(op, a, b, c)) return *simpler;
    return add({op, detail, {a.id, b.id, c.id}});
}

uint32_t Graph::add_table(std::vector<uint32_t> entries) {
    const auto [entry, is_new] = table_numbers_.try_emplace(entries, tables_.size());
    if (is_new) tables_.push_back(std::move(entries));
    if (tables_.size() > UINT16_MAX) refuse_size();
    return entry->second;
}

Value Graph::pick(Value index, const Values& options) {
    if (options.size() > 4 &&
        std::ranges::all_of(options, [](Value option) { return option.constant().has_value(); })) {
        std::vector<uint32_t> entries(options.size());
        std::ranges::transform(options, entries.begin(), [&](Value option) { return nodes_[option.id].detail; });
        return make(Op::look_up, index, 0U, 0U, add_table(std::move(entries)));
    }
    Value picked = options.back();
    for (uint32_t i = 0; i + 1 < options.size(); ++i)
        picked = select(make(Op::int_equal, index, i), options[i], picked);
    return picked;
}

Value Graph::refused(reading::Diagnostic mistake) {
    refusals_.push_back(std::move(mistake));
    return add({Op::refused, static_cast<uint32_t>(refusals_.size() - 1)});
}

uint32_t Graph::open_loop(const reading::SourceLocation& place) {
    if (loops_.size() > UINT16_MAX) refuse_size();
    loops_.push_back({.parent = open_loop_, .depth = loops_[open_loop_].depth + 1, .place = place});
    return open_loop_ = loops_.size() - 1;
}

Value Graph::carry(Value first) { return append({Op::carried, open_loop_, {first.id}, open_loop_, true}); }

Values Graph::close_loop(const Values& carried, const Values& next) {
    loops_[open_loop_].going_on = carried[0].id;
    open_loop_ = loops_[open_loop_].parent;
    Values results;
    for (size_t i = 0; i < carried.size(); ++i) {
        Node& node = nodes_[carried[i].id];
        node.operands[1] = next[i].id;
        results.push_back(next[i].is(carried[i]) ? Value{this, node.operands[0]}
                                                 : add({Op::loop_result, 0, {carried[i].id}}));
    }
    return results;
}

std::vector<uint32_t> Graph::needed_by(std::span<const Value> values) const {
    std::vector<bool> is_needed(nodes_.size());
    std::vector<uint32_t> needed;
    const auto need = [&](uint32_t id) {
        if (!is_needed[id]) needed.push_back(id);
        is_needed[id] = true;
    };
    for (const Value value : values) need(value.id);
    for (size_t done = 0; done < needed.size();) {
        const Node& node = nodes_[needed[done++]];
        if (node.op == Op::refused) throw reading::Diagnostic(refusals_[node.detail]);
        std::ranges::for_each(node.operands, need);
        for (uint32_t loop = node.loop; loop != 0; loop = loops_[loop].parent) need(loops_[loop].going_on);
    }
    std::ranges::sort(needed);
    return needed;
}

}  // namespace hoarfrost::gdshader
