#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace hoarfrost::inline core {

// 128 bits in hexadecimal, the same on every machine.
std::string hash_text(std::string_view text);

// A hash of values in order. Numbers count by their bits, so a type with padding must be added member by member.
class Hash {
public:
    template <class... Values>
    explicit Hash(const Values&... values) {
        add(values...);
    }

    template <class... Values>
    Hash& add(const Values&... values) {
        (add_one(values), ...);
        return *this;
    }

    uint64_t value() const { return value_; }
    std::string hex() const;  // 16 digits

private:
    void add_bytes(std::string_view bytes);

    template <class Value>
    void add_one(const Value& value) {
        if constexpr (std::is_convertible_v<Value, std::string_view>) {
            add_bytes(value);
        } else {
            static_assert(std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value>);
            add_bytes({reinterpret_cast<const char*>(&value), sizeof value});
        }
    }

    uint64_t value_ = 0;
};

}  // namespace hoarfrost::inline core
