#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "platform/files.h"
#include "support/temp_folder.h"

namespace hoarfrost::testing {

using Words = std::vector<std::string>;
using Files = std::map<std::string, std::string>;

struct Result {
    int code = 0;  // negative if a signal ended it
    std::string out;
    std::string err;
};

// A running program, with no terminal, display or home. `command` may begin with NAME=VALUE words.
class Process {
public:
    Process(const Path& folder, const Words& command);
    ~Process();

    void signal(int number) const;
    // Until stderr holds the text. False if the program ends without saying it.
    bool await(const std::string& text);
    Result wait();
    long peak_kilobytes() const { return peak_kilobytes_; }

private:
    bool has_ended(bool block);

    TempFolder streams_;
    pid_t id_ = 0;
    int code_ = 0;
    long peak_kilobytes_ = 0;
};

::testing::AssertionResult exits(const Result& result, int code, const std::string& message = "");

inline Words joined(Words first, const Words& second) {
    first.append_range(second);
    return first;
}

// A tiny one.
inline Words turntable(const Words& arguments) {
    return joined({"turntable", "--frames", "3", "--size", "32x24", "--quality", "draft"}, arguments);
}

// The program in a folder of its own, which starts with shot.yaml (6 tiny frames of frost), paint.ppm and wedge.obj.
class Workshop : public ::testing::Test {
protected:
    Workshop();

    // The program's command line, after `before`.
    static Words program(const Words& arguments, Words before = {});
    Result run(const Words& command) const { return Process(folder.path(), command).wait(); }
    Result hoarfrost(const Words& arguments) const { return run(program(arguments)); }
    // The frames that a run which must succeed has rendered, as a frame list.
    std::string rendered(Words arguments) const;

    // Hashes of the files under a folder, hidden ones too.
    Files files(const Path& subfolder) const;
    bool has(const Path& file) const { return exists(folder / file); }
    // "WIDTH,HEIGHT,FRAMES", as ffprobe reads it.
    std::string probe(const std::string& file) const;
    // A program in bin/, which `on_path` puts first.
    void mock(const std::string& name, const std::string& script) const;
    Words on_path() const;
    // Loads the library made from preload/NAME.cpp before the program's own.
    static Words preloading(const std::string& name);

    TempFolder folder;
};

}  // namespace hoarfrost::testing
