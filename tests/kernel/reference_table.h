#pragma once

// The tables of tests/data/, a packet of rows at a time.

#include <fstream>
#include <map>
#include <sstream>
#include <vector>

#include "kernel/simd/vector.h"

namespace hoarfrost::HOARFROST_ISA {

struct Row {
    std::map<std::string, std::string> cells;

    float operator[](const std::string& column) const { return std::stof(cells.at(column)); }
    vec3 rgb(const std::string& name) const {
        return {(*this)[name + "_linear_r"], (*this)[name + "_linear_g"], (*this)[name + "_linear_b"]};
    }
};

inline std::vector<Row> read_table(const std::string& name) {
    std::ifstream file(HOARFROST_SOURCE_DIR "/tests/data/" + name);
    std::vector<std::string> columns;
    std::vector<Row> rows;
    for (std::string line; file >> line;) {
        std::vector<std::string> cells;
        std::istringstream stream(line);
        for (std::string cell; std::getline(stream, cell, ',');) cells.push_back(cell);
        if (columns.empty()) {
            columns = cells;
            continue;
        }
        Row& row = rows.emplace_back();
        for (size_t i = 0; i < cells.size(); ++i) row.cells[columns[i]] = cells[i];
    }
    return rows;
}

// A row's inputs in one lane and its neighbours' in the others, so that lanes that leak into each other show.
class Packet {
public:
    Packet(const std::vector<Row>& rows, const Row& row)
        : rows_(rows), lane_(static_cast<int>(&row - rows.data()) % lanes), first_(&row - rows.data() - lane_) {}

    Float operator[](const std::string& column) const {
        Float values = 0.0f;
        for (uint32_t i = 0; i < lanes; ++i) {
            values = select(UInt::lane_numbers() == i, Float(rows_[(first_ + i) % rows_.size()][column]), values);
        }
        return values;
    }
    Vec3 xyz(const std::string& prefix) const {
        return {(*this)[prefix + "x"], (*this)[prefix + "y"], (*this)[prefix + "z"]};
    }

    float own(Float values) const { return Floats(values)[lane_]; }
    uint32_t own(UInt values) const { return UInts(values)[lane_]; }
    float difference(const Vec3& found, vec3 expected) const { return own(max_component(abs(found - Vec3(expected)))); }

private:
    const std::vector<Row>& rows_;
    int lane_;
    size_t first_;
};

}  // namespace hoarfrost::HOARFROST_ISA
