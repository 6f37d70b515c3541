#include "cli/commands.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>

#include <fmt/format.h>

#include "batch/encode.h"
#include "batch/films.h"
#include "batch/preview.h"
#include "batch/slurm.h"
#include "batch/survey.h"
#include "batch/threads.h"
#include "batch/turntables.h"
#include "batch/wording.h"
#include "core/error.h"
#include "core/installation.h"
#include "output/film_mark.h"
#include "output/still.h"
#include "scene/schema.h"

namespace hoarfrost {
namespace {

// A reader that has had enough, as `head` has, is no failure.
void print(const std::string& text) {
    if ((std::fputs(text.c_str(), stdout) >= 0 && std::fflush(stdout) == 0) || errno == EPIPE) return;
    throw IoError(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
}

void print_path(const Path& file) { print(shown(file) + "\n"); }

class Commands {
public:
    Commands(const Arguments& arguments, Progress& progress, const std::atomic<bool>& stop)
        : arguments_(arguments), overrides_(arguments.job.overrides), progress_(progress), stop_(stop) {}

    int render() {
        Job job(arguments_.job, assets_);
        for (const Path& result : render_job(job, arguments_.render, progress_, stop_)) print_path(result);
        return 0;
    }

    int turntable() {
        const TurntableBatch batch{.models = arguments_.models,
                                   .request = arguments_.turntable,
                                   .frames_given = arguments_.turn_frames_given,
                                   .outputs = overrides_.outputs,
                                   .scene_file = arguments_.write_scene,
                                   .store = store(),
                                   .max_size = arguments_.job.max_size,
                                   .settings = overrides_.settings,
                                   .force = arguments_.render.force,
                                   .trial_import = {own_program(), "import", fmt::format("--threads={}", threads())}};
        make_turntables(batch, print_path, progress_, stop_);
        return 0;
    }

    int import() {
        assets_.model(arguments_.job.scene);
        return 0;
    }

    int encode() {
        const EncodeRequest request{.pattern = arguments_.job.scene,
                                    .frames = overrides_.frames,
                                    .deliveries = plan_deliveries(overrides_.outputs, store(), arguments_.job.max_size),
                                    .fps = arguments_.fps,
                                    .view = arguments_.view,
                                    .force = arguments_.render.force};
        hoarfrost::encode(request, progress_, stop_);
        for (const Delivery& delivery : request.deliveries) print_path(delivery.output.path);
        return 0;
    }

    int preview() {
        const Path& scene = arguments_.job.scene;
        const Path sheet =
            overrides_.outputs.empty() ? "out" / scene.stem().concat(".preview.png") : overrides_.outputs.front();
        PreviewRequest request{scene, overrides_.settings,    overrides_.frames, std::nullopt,
                               sheet, arguments_.render.force};
        if (arguments_.sweep) request.sweep = parse_sweep(*arguments_.sweep);
        hoarfrost::preview(request, progress_, stop_);
        print_path(sheet);
        return 0;
    }

    int check() {
        Job job(arguments_.job, assets_);
        for (const OutputSpec& film : job.films()) require_encoder(format_of(film.path));
        const FrameRenderer::Summary summary = job.renderer().summary();
        const auto point = [](vec3 p) { return fmt::format("[{:.4g}, {:.4g}, {:.4g}]", p.x, p.y, p.z); };
        const ivec2 size = job.scene().render.size;
        print(fmt::format(
            "frames: {} ({} at {} fps)\nsize: {}x{}\ntriangles: {}\nbounds: {}\n", format_frames(job.frames()),
            counted(job.frames().size(), "frame"), job.scene().fps, size.x, size.y, summary.triangles,
            summary.bounds.empty() ? "none" : point(summary.bounds.low) + " to " + point(summary.bounds.high)));
        for (const Path& file : job.inputs()) print(fmt::format("reads: {}\n", shown(file)));
        for (const OutputSpec& sequence : job.sequences()) {
            const std::string last =
                job.frames().size() > 1 ? " to " + shown(frame_path(sequence.path, job.frames().back())) : "";
            print(fmt::format("writes: {}{}\n", shown(frame_path(sequence.path, job.frames().front())), last));
        }
        for (const OutputSpec& film : job.films()) {
            if (job.makes_films()) print(fmt::format("writes: {}\n", shown(film.path)));
        }
        print(fmt::format("memory: about {:.0f} MB\n", summary.memory_bytes / 1e6));
        print(fmt::format("time: about {} on {}\n", shown_time(job.renderer().estimate_seconds(job.frames())),
                          counted(threads(), "thread")));
        return 0;
    }

    int verify() {
        const Job job(arguments_.job, assets_);
        if (!report_gaps(job)) return 1;
        say(fmt::format("{} up to date\n", counted(job.frames().size(), "frame")));
        report_films(job);
        return 0;
    }

    int submit() {
        const Job job(arguments_.job, assets_);
        const bool force = arguments_.render.force;
        const Submission submission =
            plan_submission(arguments_.job, job, {own_program(), arguments_.shards, arguments_.threads, force});
        if (arguments_.print || arguments_.openjd) {
            print(arguments_.print ? slurm_script(submission, arguments_.site_options) : openjd_template(submission));
            return 0;
        }
        for (const OutputSpec& film : job.films()) require_encoder(format_of(film.path));
        plan_work(job, job.frames(), force, stop_);
        // The last job is never forced, because it would render every frame again.
        for (const OutputSpec& film : job.films()) {
            if (!job.makes_films() || !is_foreign_film(film.path)) continue;
            throw InputError(fmt::format("{} was not written by hoarfrost; move it away, or choose another output",
                                         shown(film.path)));
        }
        const SlurmJobs jobs = submit_to_slurm(submission, arguments_.site_options, stop_);
        print(fmt::format("{}\n{}\n", jobs.array, jobs.finish));
        progress_.note(fmt::format("job {0} renders {1} and job {2} finishes; to stop them: scancel {0} {2}",
                                   jobs.array, counted(submission.shards, "shard"), jobs.finish));
        if (!arguments_.wait) return 0;
        wait_for_slurm(jobs, job, progress_, stop_);
        if (!report_gaps(job) || !report_films(job)) {
            throw IoError(fmt::format("the job ended unfinished; see its logs ({}-*.log)", submission.name));
        }
        progress_.finish();
        return 0;
    }

    int schema() {
        print(arguments_.reference ? reference_page() : json_schema());
        return 0;
    }

    int version() {
        print(fmt::format("hoarfrost {}\ninstruction set: {}\nthreads: {}\n", hoarfrost::version(),
                          FrameRenderer::instruction_set(), default_threads()));
        for (const std::string& library : FrameRenderer::libraries()) print(library + "\n");
        print(image_library() + "\n");
        return 0;
    }

private:
    int threads() const { return arguments_.threads.value_or(default_threads()); }

    std::optional<Store> store() const {
        return arguments_.store ? std::optional(load_store(*arguments_.store)) : std::nullopt;
    }

    // Both return whether all is well.
    bool report_gaps(const Job& job) const {
        const std::vector<Gap> gaps = find_gaps(job, job.frames(), stop_);
        for (const Gap& gap : gaps) say(fmt::format("frame {}: {} {}\n", gap.frame, shown(gap.file()), gap.reason));
        if (!gaps.empty()) print(format_frames(frames_of(gaps)) + "\n");
        return gaps.empty();
    }

    static bool report_films(const Job& job) {
        if (!job.makes_films()) return true;
        bool current = true;
        for (const OutputSpec& film : job.films()) {
            if (film_is_current(job, film)) continue;
            say(fmt::format("{} is not yet made from these frames; render encodes it\n", shown(film.path)));
            current = false;
        }
        return current;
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
        {"render", &Commands::render},  {"turntable", &Commands::turntable}, {"import", &Commands::import},
        {"encode", &Commands::encode},  {"preview", &Commands::preview},     {"check", &Commands::check},
        {"verify", &Commands::verify},  {"submit", &Commands::submit},       {"schema", &Commands::schema},
        {"version", &Commands::version}};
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

}  // namespace hoarfrost
