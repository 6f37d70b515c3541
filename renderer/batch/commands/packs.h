#pragma once

#include <functional>
#include <string>
#include <vector>

#include "batch/progress.h"

namespace hoarfrost::inline batch {

// The file or folder that a res:// path means here. Any other path stays as it is.
Path resolve_argument(const Path& argument);

// With each folder replaced by the models in and below it. Of one model in several formats, the best is taken.
// Throws InputError for a folder that has none.
std::vector<Path> expand_models(const std::vector<Path>& arguments);

// What "{name}" stands for: each file's stem, with its folder, extension or a number where two are alike.
std::vector<std::string> model_names(const std::vector<Path>& models);

// Goes on past the bad models of a pack, and remembers them.
class Failures {
public:
    explicit Failures(Progress& progress) : progress_(progress) {}

    // Reports an InputError of the work's, and returns whether there was none.
    bool attempt(const Path& model, const std::function<void()>& work);
    // Throws an InputError that names them, if there are any.
    void finish(size_t models) const;

private:
    Progress& progress_;
    std::vector<std::string> failed_;
};

}  // namespace hoarfrost::inline batch
