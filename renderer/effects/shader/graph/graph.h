#pragma once

#include <bit>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>

#include "effects/shader/program.h"
#include "scene/reading/report.h"

namespace hoarfrost::gdshader {

class Graph;

// One number that a shader works out. The operators are those of floats and of truth values.
struct Value {
    Graph* graph = nullptr;
    uint32_t id = 0;

    bool is(Value other) const { return id == other.id; }
    std::optional<uint32_t> constant() const;
    bool is_zero() const { return constant() == 0U; }  // or false
};
using Values = std::vector<Value>;

// A value, or a constant's bits.
struct Operand {
    Value value;
    uint32_t bits = 0;

    Operand(Value known) : value(known) {}
    Operand(uint32_t number) : bits(number) {}
    Operand(float number) : bits(std::bit_cast<uint32_t>(number)) {}
};

inline constexpr uint32_t all_bits = ~0U, sign_bit = 1U << 31;

// What a shader computes, as pure operations on single numbers: both sides of a branch are there, and `select` picks.
// Equal operations are one node, and those on constants are folded, so all that is left is what can vary.
class Graph {
public:
    struct Node {
        Op op;
        uint32_t detail;  // a constant's bits, the number of an input or a loop, or as a Step has it
        // Unused ones are the constant 0, which is node 0. `carried` has its first value and its next.
        std::array<uint32_t, 3> operands;
        uint32_t loop = 0;  // the innermost one that it changes in
        bool follows_point = false;
    };

    // The first stands for all that is outside loops.
    struct LoopInfo {
        uint32_t parent = 0, depth = 0;
        uint32_t going_on = 0;  // the carried truth value that keeps it running
        reading::SourceLocation place;
    };

    // A step over the surface, in barycentric coordinates.
    struct Shift {
        Value u, v;
        bool reaches_textures;
    };

    // Mistakes that have no place of their own are reported at `start`.
    explicit Graph(const reading::SourceLocation& start);
    Graph(const Graph&) = delete;
    Graph& operator=(const Graph&) = delete;

    Value of(Operand operand);
    Value input(uint32_t number) { return add({Op::input, number}); }
    Value make(Op op, Operand a, Operand b = 0U, Operand c = 0U, uint32_t detail = 0);
    // The option at an index, or the last.
    Value pick(Value index, const Values& options);
    uint32_t add_table(std::vector<uint32_t> entries);
    // A value that is a mistake only if something needs it.
    Value refused(reading::Diagnostic mistake);

    uint32_t open_loop(const reading::SourceLocation& place);
    Value carry(Value first);
    // `carried` and `next` correspond, and start with the lanes that go on. Returns what they end as.
    Values close_loop(const Values& carried, const Values& next);

    // Derivatives are differences: `shifted` is the same computation, a step away from the point (u, v).
    Value point_coordinate(uint32_t number, int axis);
    size_t add_shift(const Shift& shift);
    Value shifted(Value value, size_t shift);
    // Once all loops are closed.
    void finish_shifts();

    // The nodes that the values need, in order of number. Throws the Diagnostic of a `refused` among them.
    std::vector<uint32_t> needed_by(std::span<const Value> values) const;

    const Node& node(uint32_t id) const { return nodes_[id]; }
    size_t size() const { return nodes_.size(); }
    const LoopInfo& loop(uint32_t number) const { return loops_[number]; }
    const Tables& tables() const { return tables_; }
    [[noreturn]] void refuse_size() const;

private:
    struct KeyHash {
        size_t operator()(const std::array<uint32_t, 5>& key) const;
    };

    Value add(Node node);
    Value append(const Node& node);
    std::optional<Value> simplified(Op op, Value a, Value b, Value c);
    bool is_moved_by(uint32_t id, const Shift& shift) const;
    Value shift_node(uint32_t id, size_t shift);

    reading::SourceLocation start_;
    std::vector<Node> nodes_;
    std::unordered_map<std::array<uint32_t, 5>, uint32_t, KeyHash> known_;
    std::vector<LoopInfo> loops_{1};
    uint32_t open_loop_ = 0;
    Tables tables_;
    std::map<std::vector<uint32_t>, uint32_t> table_numbers_;
    std::vector<reading::Diagnostic> refusals_;
    std::array<uint32_t, 2> point_{};
    std::vector<Shift> shifts_;
    std::map<std::pair<uint32_t, size_t>, uint32_t> shifted_;
    std::vector<std::pair<uint32_t, size_t>> unfinished_;  // carried nodes whose shifted twins lack their next value
};

inline Value make(Op op, Operand a, Operand b = 0U, Operand c = 0U) {
    Graph* graph = a.value.graph != nullptr ? a.value.graph : b.value.graph != nullptr ? b.value.graph : c.value.graph;
    return graph->make(op, a, b, c);
}

inline Value operator+(Operand a, Operand b) { return make(Op::add, a, b); }
inline Value operator-(Operand a, Operand b) { return make(Op::subtract, a, b); }
inline Value operator*(Operand a, Operand b) { return make(Op::multiply, a, b); }
inline Value operator/(Operand a, Operand b) { return make(Op::divide, a, b); }
inline Value operator<(Operand a, Operand b) { return make(Op::less, a, b); }
inline Value operator<=(Operand a, Operand b) { return make(Op::less_equal, a, b); }
inline Value operator&(Operand a, Operand b) { return make(Op::bit_and, a, b); }
inline Value operator|(Operand a, Operand b) { return make(Op::bit_or, a, b); }
inline Value operator^(Operand a, Operand b) { return make(Op::bit_xor, a, b); }
inline Value operator<<(Operand a, Operand b) { return make(Op::shift_left, a, b); }
inline Value operator>>(Operand a, Operand b) { return make(Op::shift_right, a, b); }
inline Value operator~(Value a) { return a ^ all_bits; }
inline Value operator-(Value a) { return a ^ sign_bit; }
inline Value abs(Value a) { return a & ~sign_bit; }
inline Value floor(Value a) { return make(Op::floor, a); }
inline Value select(Operand truth, Operand yes, Operand no) { return make(Op::select, truth, yes, no); }

}  // namespace hoarfrost::gdshader
