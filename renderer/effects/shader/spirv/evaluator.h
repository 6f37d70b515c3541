#pragma once

#include "effects/shader/spirv/translator.h"

namespace hoarfrost::gdshader {

// The results so far and the variables' contents, and what each instruction but a branch or a phi does to them.
class Evaluator {
public:
    Evaluator(const Module& module, Graph& graph, const Sampling& sampling);

    // A store changes only the `active` lanes.
    void run(const Instruction& instruction, Value active);

    // By id. A variable's are its contents.
    std::vector<Values> values;

private:
    // With more than one offset, `choice` picks among them.
    struct Pointer {
        uint32_t variable = 0;
        std::vector<uint32_t> offsets;
        Value choice;
    };

    Pointer narrowed(Pointer pointer, uint32_t type, std::span<const uint32_t> indices) const;
    Values load(const Pointer& pointer, uint32_t size) const;
    void store(const Pointer& pointer, const Values& stored, Value active);
    std::optional<Values> composite(const Instruction& instruction) const;
    std::optional<Values> image(const Instruction& instruction) const;

    const Module& module_;
    Graph& graph_;
    const Sampling& sampling_;
    std::map<uint32_t, Pointer> pointers_;
};

using Arguments = std::vector<Values>;

// Each returns nothing for an operation that it does not know. `size` is the result's.
std::optional<Values> arithmetic(spv::Op op, const Arguments& arguments, uint32_t size);
std::optional<Values> glsl_function(uint32_t number, const Arguments& arguments, uint32_t size);

// Applies a function of up to four numbers to each component; a scalar argument serves them all.
template <class Function>
Values each_component(const Arguments& arguments, uint32_t size, const Function& function) {
    Values results;
    for (size_t i = 0; i < size; ++i) {
        const auto at = [&](size_t argument) {
            const Values& all = arguments[std::min(argument, arguments.size() - 1)];
            return all[std::min(i, all.size() - 1)];
        };
        results.push_back(function(std::array{at(0), at(1), at(2), at(3)}));
    }
    return results;
}

Value dot(std::span<const Value> a, std::span<const Value> b);
Value int_less(Value a, Value b);
Value int_abs(Value a);
Value is_negative_int(Value a);
Value bit_count(Value a);

}  // namespace hoarfrost::gdshader
