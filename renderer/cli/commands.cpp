#include "cli/commands.h"

#include <map>

#include <fmt/format.h>

#include "batch/commands/check.h"
#include "batch/commands/encode.h"
#include "batch/commands/inspect.h"
#include "batch/commands/preview.h"
#include "batch/commands/submit.h"
#include "batch/commands/turntables.h"
#include "batch/commands/verify.h"
#include "batch/format.h"
#include "core/error.h"
#include "output/image/still.h"
#include "platform/files.h"
#include "platform/installation.h"
#include "platform/terminal.h"
#include "platform/threads.h"
#include "scene/schema.h"

namespace hoarfrost::inline cli {
namespace {

void print_path(const Path& file) { write_stdout(display_path(file) + "\n"); }

class Commands {
public:
    Commands(const Arguments& arguments, Progress& progress, const std::atomic<bool>& stop)
        : arguments_(arguments), overrides_(arguments.job.overrides), progress_(progress), stop_(stop) {}

    int render() {
        Job job(arguments_.job, assets_);
        RenderPlan plan = plan_render(job, arguments_.render, stop_);
        if (!plan.with_movies && !job.movies().empty()) {
            progress_.note(
                job.makes_movies() || arguments_.render.frames_only
                    ? "movies are left to a last run without --shard or --frames-only"
                    : "movies are left to a run of all the scene's frames; for a movie of only these, name it with -o");
        }
        for (const Path& result : render_job(job, std::move(plan), progress_, stop_)) print_path(result);
        return 0;
    }

    int turntable() {
        TurntableBatch batch = arguments_.turntable;
        TurntableRequest& request = batch.request;
        if (arguments_.command == "catalog") batch.kind = TurntableBatch::Kind::catalog;
        if (!arguments_.size_given && batch.kind == TurntableBatch::Kind::catalog) request.size = {1920, 1080};
        if (!batch.frames_given && batch.kind == TurntableBatch::Kind::reel) request.frames = 50;
        if (batch.sheet) {
            if (!arguments_.size_given) request.size = {256, 256};
            if (!batch.frames_given) request.frames = 16;
            request.background = request.background.value_or("transparent");
        }
        batch.outputs = overrides_.outputs;
        batch.store = store();
        batch.max_size = arguments_.job.max_size;
        batch.settings = overrides_.settings;
        batch.force = arguments_.render.force;
        batch.other_inputs = store_files();
        batch.trial_import = {own_program().string(), "try-model", fmt::format("--threads={}", threads())};
        make_turntables(batch, print_path, progress_, stop_);
        return 0;
    }

    int inspect() {
        inspect_models(arguments_.turntable.models, arguments_.json, progress_, stop_);
        return 0;
    }

    int import() {
        ImportRequest request = arguments_.import;
        request.take.source =
            display_path(resolve_resource(arguments_.job.scene.string(), std::filesystem::current_path()));
        request.frames = overrides_.frames;
        request.force = arguments_.render.force;
        print_path(import_from_godot(request, progress_, stop_));
        return 0;
    }

    int try_model() {
        // The files are listed before a fault can end the run, since those of a bad model are inputs too.
        std::exception_ptr failure;
        try {
            assets_.model(arguments_.job.scene);
        } catch (const InputError&) {
            failure = std::current_exception();
        }
        for (const Path& file : assets_.files_read()) write_stdout(file.string() + '\0');
        if (failure) std::rethrow_exception(failure);
        assets_.decode();
        return 0;
    }

    int encode() {
        const EncodeRequest request{
            .pattern = arguments_.job.scene,
            .frames = overrides_.frames,
            .deliveries = plan_deliveries(overrides_.outputs, store(), arguments_.job.max_size),
            .fps = arguments_.fps,
            .view = ViewTransform(parse_scene("{}", "encode", {{"render.view=" + arguments_.view}}).render.view),
            .force = arguments_.render.force,
            .other_inputs = store_files()};
        hoarfrost::encode(request, progress_, stop_);
        for (const Delivery& delivery : request.deliveries) print_path(delivery.output.path);
        return 0;
    }

    int preview() {
        const Path& scene = arguments_.job.scene;
        const Claim sheet = overrides_.outputs.empty() ? Claim{"out" / scene.stem().concat(".preview.png"), scene}
                                                       : Claim{overrides_.outputs.front()};
        PreviewRequest request{scene, overrides_.settings,     overrides_.frames,  std::nullopt,
                               sheet, arguments_.render.force, arguments_.captions};
        if (arguments_.sweep) request.sweep = parse_sweep(*arguments_.sweep);
        hoarfrost::preview(request, progress_, stop_);
        print_path(sheet.file);
        return 0;
    }

    int check() {
        Job job(arguments_.job, assets_);
        check_job(job, threads());
        return 0;
    }

    int verify() {
        const Job job(arguments_.job, assets_);
        if (!verify_frames(job, stop_)) return 1;
        write_stderr(fmt::format("{} up to date\n", counted(job.frames().size(), "frame")));
        verify_movies(job);
        return 0;
    }

    int submit() {
        using enum SubmitRequest::Action;
        const SubmitOptions farm{own_program(), arguments_.shards, arguments_.threads,
                                 arguments_.render.force.before.has_value()};
        const auto action = arguments_.print    ? print_script
                            : arguments_.openjd ? print_openjd
                            : arguments_.wait   ? queue_and_wait
                                                : queue;
        hoarfrost::submit({arguments_.job, arguments_.render, farm, arguments_.site_options, action}, progress_, stop_);
        return 0;
    }

    int schema() {
        write_stdout(arguments_.reference ? reference_page() : json_schema());
        return 0;
    }

    int version() {
        write_stdout(fmt::format("hoarfrost {}\ninstruction set: {}\nthreads: {}\n", FrameRenderer::version(),
                                 FrameRenderer::instruction_set(), default_threads()));
        for (const std::string& library : FrameRenderer::libraries()) write_stdout(library + "\n");
        write_stdout(image_library() + "\n");
        return 0;
    }

private:
    int threads() const { return arguments_.threads.value_or(default_threads()); }

    std::optional<Store> store() const {
        return arguments_.store ? std::optional(load_store(*arguments_.store)) : std::nullopt;
    }

    // A store's name that is no file protects nothing.
    std::vector<Path> store_files() const {
        return arguments_.store ? std::vector<Path>{*arguments_.store} : std::vector<Path>();
    }

    const Arguments& arguments_;
    const Overrides& overrides_;
    Progress& progress_;
    const std::atomic<bool>& stop_;
    AssetLibrary assets_;
};

}  // namespace

int run_command(const Arguments& arguments, Progress& progress, const std::atomic<bool>& stop) {
    const std::map<std::string, int (Commands::*)()> commands{
        {"render", &Commands::render},      {"turntable", &Commands::turntable}, {"import", &Commands::import},
        {"encode", &Commands::encode},      {"preview", &Commands::preview},     {"check", &Commands::check},
        {"verify", &Commands::verify},      {"submit", &Commands::submit},       {"schema", &Commands::schema},
        {"version", &Commands::version},    {"catalog", &Commands::turntable},   {"inspect", &Commands::inspect},
        {"try-model", &Commands::try_model}};
    if (arguments.directory) {
        std::error_code error;
        std::filesystem::current_path(*arguments.directory, error);
        if (error) throw IoError(fmt::format("cannot enter {}: {}", arguments.directory->string(), error.message()));
    }
    // For `submit`, --threads speaks of the farm's machines.
    const int threads = arguments.command != "submit" && arguments.threads ? *arguments.threads : default_threads();
    int code = 0;
    with_threads(threads, [&] { code = (Commands(arguments, progress, stop).*commands.at(arguments.command))(); });
    return code;
}

}  // namespace hoarfrost::inline cli
