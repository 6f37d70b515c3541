#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <spirv/unified1/spirv.hpp>

#include "effects/shader/language/glsl.h"

namespace hoarfrost::gdshader {

struct Instruction {
    spv::Op op = spv::OpNop;
    uint32_t type = 0, result = 0;
    std::vector<uint32_t> operands;  // the words after those two
    std::vector<uint32_t> ids;       // among them
};

// Every value is a flat list of numbers: a matrix by columns, a struct by members. A sampler is one number.
struct Type {
    enum class Scalar { real, whole, natural, truth };

    Scalar scalar = Scalar::real;
    uint32_t size = 0;
    uint32_t count = 0, element = 0;  // of a vector, matrix or array; a pointer's element is what it points to
    std::vector<uint32_t> members;
};

struct Block {
    uint32_t label = 0;
    std::vector<Instruction> code;  // without its merge instruction
    // For a header: the block where its paths meet, and whether all of them do.
    size_t merge = 0;
    bool is_closed = false;
    // For a loop's header: the results that are read after the loop, and the variables that are written in it.
    bool is_loop = false;
    std::set<uint32_t> escaping, written;
    SourceLocation place;
};

// Where a named variable, or a member of a buffer, lies.
struct Member {
    uint32_t variable, offset, type;
};

// SPIR-V with one function, ready to be walked. Each construct's blocks follow its header without a gap.
struct Module {
    // Throws a Diagnostic.
    Module(const std::vector<uint32_t>& words, const Glsl& glsl);

    SourceLocation start;
    std::vector<Type> types;  // these three by id
    std::vector<uint32_t> value_types;
    std::vector<size_t> positions;     // of labels, among the blocks
    std::vector<Instruction> globals;  // constants and variables
    std::vector<Block> blocks;
    std::map<std::string, Member> members;

    const Type& type_of(uint32_t value) const { return types[value_types[value]]; }
    // The offset and the type of a part.
    std::pair<uint32_t, uint32_t> part(uint32_t type, uint32_t index) const;
};

// Of the blocks that a block's last instruction may go to.
std::vector<uint32_t> target_labels(const Instruction& branch);

}  // namespace hoarfrost::gdshader
