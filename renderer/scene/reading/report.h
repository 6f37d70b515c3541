#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "platform/files.h"

namespace hoarfrost::inline scene::reading {

// A file, or one --set.
struct Source {
    std::string name;  // as messages show it
    std::string text;
    Path folder;  // that its relative paths start from
    bool is_setting = false;
    size_t order = 0;
};

// Counted from 0, in bytes.
struct SourceLocation {
    const Source* source = nullptr;
    int offset = 0;
    int line = 0;
    int column = 0;

    std::string where() const;  // "file:line:column"
    std::string_view rest_of_line() const;
};

// Thrown to give up on one value; Report::attempt notes it and goes on with the next.
struct Diagnostic {
    SourceLocation place;
    std::string message;
    std::string hint;
};

// Collects the mistakes in a scene, so that one run lists them all.
class Report {
public:
    void add(const Diagnostic& mistake);
    [[noreturn]] void stop(const Diagnostic& mistake);
    void warn(const SourceLocation& place, const std::string& message);

    // Throws InputError if there are mistakes, and otherwise prints the warnings.
    void finish() const;

    // Grows with every mistake, repeated ones too.
    size_t count() const { return count_; }

    template <class Step>
    void attempt(const Step& step) {
        try {
            step();
        } catch (const Diagnostic& mistake) {
            add(mistake);
        }
    }

private:
    struct Entry {
        size_t source;
        int offset;
        std::string text;
        auto operator<=>(const Entry&) const = default;
    };

    std::string listing() const;

    std::set<Entry> entries_;
    std::set<std::string> warnings_;
    size_t count_ = 0;
};

}  // namespace hoarfrost::inline scene::reading
