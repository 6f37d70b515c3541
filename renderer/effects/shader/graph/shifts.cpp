#include <algorithm>

#include "effects/shader/graph/graph.h"

namespace hoarfrost::gdshader {

Value Graph::point_coordinate(uint32_t number, int axis) {
    const Value coordinate = input(number);
    nodes_[coordinate.id].follows_point = true;
    point_.at(axis) = coordinate.id;
    return coordinate;
}

size_t Graph::add_shift(const Shift& shift) {
    shifts_.push_back(shift);
    return shifts_.size() - 1;
}

// Within a loop the shifted point takes the same turns as the point itself.
bool Graph::is_moved_by(uint32_t id, const Shift& shift) const {
    constexpr std::array comparisons{Op::less, Op::less_equal, Op::equal, Op::int_equal, Op::uint_less};
    const Node& node = nodes_[id];
    return node.follows_point && (node.op != Op::sample || shift.reaches_textures) &&
           (node.loop == 0 || !std::ranges::contains(comparisons, node.op));
}

// Its operands have been shifted.
Value Graph::shift_node(uint32_t id, size_t shift) {
    const Node node = nodes_[id];
    const auto operand = [&](size_t i) {
        const auto found = shifted_.find({node.operands.at(i), shift});
        return Value{this, found != shifted_.end() ? found->second : node.operands.at(i)};
    };
    if (node.op == Op::input) return Value{this, id} + (id == point_[0] ? shifts_[shift].u : shifts_[shift].v);
    if (node.op == Op::loop_result) return add({node.op, 0, {operand(0).id}});
    if (node.op == Op::sample) return make(node.op, operand(0), operand(1), Value{this, node.operands[2]}, node.detail);
    if (node.op != Op::carried) return make(node.op, operand(0), operand(1), operand(2), node.detail);
    unfinished_.emplace_back(id, shift);
    return append({Op::carried, node.detail, {operand(0).id}, node.loop, true});
}

Value Graph::shifted(Value value, size_t shift) {
    const auto is_pending = [&](uint32_t id) {
        return is_moved_by(id, shifts_[shift]) && !shifted_.contains({id, shift});
    };
    for (std::vector<uint32_t> stack{value.id}; !stack.empty();) {
        const uint32_t id = stack.back();
        const Node node = nodes_[id];
        const std::span operands = std::span(node.operands)
                                       .first(node.op == Op::carried  ? 1
                                              : node.op == Op::sample ? 2
                                                                      : 3);
        if (const auto pending = std::ranges::find_if(operands, is_pending);
            is_pending(id) && pending != operands.end()) {
            stack.push_back(*pending);
            continue;
        }
        if (is_pending(id)) shifted_.emplace(std::pair(id, shift), shift_node(id, shift).id);
        stack.pop_back();
    }
    const auto found = shifted_.find({value.id, shift});
    return found != shifted_.end() ? Value{this, found->second} : value;
}

void Graph::finish_shifts() {
    for (size_t done = 0; done < unfinished_.size();) {
        const auto [id, shift] = unfinished_[done++];
        const Value next = shifted({this, nodes_[id].operands[1]}, shift);
        nodes_[shifted_.at({id, shift})].operands[1] = next.id;
    }
    unfinished_.clear();
}

}  // namespace hoarfrost::gdshader
