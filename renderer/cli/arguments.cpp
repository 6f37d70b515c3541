#include "cli/arguments.h"

#include <span>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "cli/options.h"
#include "core/error.h"
#include "scene/names.h"
#include "scene/reading/values.h"

namespace hoarfrost::inline cli {
namespace {

std::string one_of(Text text, const std::vector<std::string>& names) { return names[choice(text, names)]; }

ivec2 picture_size(Text text) {
    const size_t split = text.find_first_of("xX,");
    const auto side = [](Text digits) { return number(digits, 1, 1 << 16); };
    return {side(text.substr(0, split)), side(split == text.npos ? text : text.substr(split + 1))};
}

AnimatedUniform animated_uniform(Text text) {
    const size_t equals = text.find('='), dots = text.find("..", equals);
    if (equals == text.npos) return {text};
    if (dots == text.npos) throw InputError(fmt::format("'{}' is not a range such as 0..1", text.substr(equals + 1)));
    const auto end = [](Text digits) { return number(digits, -1e9f, 1e9f); };
    return {text.substr(0, equals), vec2(end(text.substr(equals + 1, dots - equals - 1)), end(text.substr(dots + 2)))};
}

constexpr const char* redo_help =
    "Redo up-to-date frames too, and replace files that are not hoarfrost's own, untouched";
constexpr const char* replace_help = "Replace a file that is not hoarfrost's own, untouched";

void add_render(CLI::App& program, Arguments& a) {
    Options options(program, a, "render", "Render a scene's frames and movies, skipping those that are up to date");
    options.job().value("--shard", "K/N", "Render only part K, counted from 0, of N",
                        [&a](Text text) { a.render.shard = parse_shard(text); });
    options.flag("--frames-only", "Leave the movies to a later run", a.render.frames_only);
    options.value(
        "--force-before", "TIME", "As --force, for files last changed before this Unix time", [&a](Text text) {
            const std::chrono::duration<double> seconds(number(text, 0.0, 9e9));
            a.render.force.before = std::chrono::file_clock::from_sys(std::chrono::sys_time<std::chrono::nanoseconds>(
                std::chrono::duration_cast<std::chrono::nanoseconds>(seconds)));
        });
    options.writing(redo_help).machine();
}

void add_models(Options& options, Arguments& a) {
    options
        .words("MODEL", "Model files, or folders of them", [&a](Text text) { a.turntable.models.emplace_back(text); })
        ->required();
}

// The options that `turntable` and `catalog` share.
void add_look(Options& options, Arguments& a) {
    TurntableRequest& turn = a.turntable.request;
    options.optional_value("--frost", "Frost, which grows and melts in a loop; --frost=PRESET names a preset or file",
                           turn.frost);
    options.optional_value(
        "--dissolve", "A dissolve, which returns in a loop; --dissolve=PRESET names a preset or file", turn.dissolve);
    options.value("--material", "FILE", "A Godot shader or material, or a preset, in place of the model's materials",
                  [&turn](Text text) { turn.material = text; });
    options.repeated("--layer", "FILE", "A Godot shader or material, or a preset, over the model",
                     [&turn](Text text) { turn.layers.push_back(text); });
    options.repeated("--animate", "UNIFORM[=FROM..TO]",
                     "Run a uniform of those to and fro (default: over its hint_range)",
                     [&turn](Text text) { turn.animated.push_back(animated_uniform(text)); });
    options.value("--look", "LOOK", "clay or wireframe",
                  [&turn](Text text) { turn.look = one_of(text, {"clay", "wireframe"}); });
    options.repeated("--hide", "PATTERN", "Leave out the nodes whose names match, with * and ?",
                     [&turn](Text text) { turn.hide.push_back(text); });
    options.value("--title", "TEXT", "Text above the picture; it may hold {name} and {triangles}",
                  [&turn](Text text) { turn.title = text; });
    options.value("--logo", "IMAGE", "An image in a corner", [&turn](Text text) { turn.logo = text; });
    options.store().max_size();
    options.value("--background", "COLOR", "A colour, TOP:BOTTOM colours, an image, environment or transparent",
                  [&turn](Text text) { turn.background = text; });
    options.value("--light", "RIG", "rim, arctic, forge, soft, dramatic, cold or an HDRI file (default: to suit)",
                  [&turn](Text text) { turn.light = text; });
    options.value("--quality", "LEVEL", "draft, standard (default) or final",
                  [&turn](Text text) { turn.quality = one_of(text, {"draft", "standard", "final"}); });
    options.value("--size", "WxH", "Pixels, where no store sets them", [&a](Text text) {
        a.turntable.request.size = picture_size(text);
        a.size_given = true;
    });
    options.value("--angle", "DEGREES", "How far the model is turned in frame 1 (default: to suit it)",
                  [&turn](Text text) { turn.angle = number(text, -360.0f, 360.0f); });
    options.value("--elevation", "DEGREES", "The camera's height (default: to suit the model)",
                  [&turn](Text text) { turn.elevation = number(text, -89.0f, 89.0f); });
    options.optional_value("--clip", "Play the model's first animation; --clip=NAME picks one", turn.clip);
    options.value("--units", "METRES", "The length of one unit in the file",
                  [&turn](Text text) { turn.units = number(text, 1e-9f, 1e9f); });
    options.value("--up-axis", "AXIS", "The file's up axis: x, y or z",
                  [&turn](Text text) { turn.up_axis = one_of(text, choices(UpAxis{})); });
    options.app.add_flag_callback(
        "--no-shadow", [&turn] { turn.shadow = false; }, "Leave out the shadow on the ground");
    options.value("--write-scene", "FILE", "Also save the scene, for render",
                  [&a](Text text) { a.turntable.scene_file = text; });
    options.settings().writing(redo_help).machine();
}

void add_turntable(CLI::App& program, Arguments& a) {
    Options options(program, a, "turntable", "Make a framed, lit loop of each model");
    TurntableBatch& batch = a.turntable;
    add_models(options, a);
    options.outputs("Where to write; {name} is the model's (default: out/{name}.gif)");
    options.value(
        "--motion", "KIND", "turn, sway or still (default: sway with an effect, else to suit the model)",
        [&batch](Text text) { batch.request.motion = static_cast<Motion>(choice(text, {"turn", "sway", "still"})); });
    options.value("--frames", "N", "Frames in one loop (default: 75, or to suit the clip; 50 in a reel, 16 in a sheet)",
                  [&batch](Text text) {
                      batch.request.frames = number(text, 1, max_frame_count);
                      batch.frames_given = true;
                  });
    options.value("--fps", "N", "Frames a second (default: 25)",
                  [&batch](Text text) { batch.request.fps = number(text, 0.01f, 1000.0f); });
    options.value("--at", "FRAME", "The frame that a still shows (default: 1)",
                  [&batch](Text text) { batch.poster_frame = number(text, 1, max_frame_count); });
    CLI::Option* const reel = options.app.add_flag_callback(
        "--reel", [&batch] { batch.kind = TurntableBatch::Kind::reel; }, "Show the models in turn, in one movie");
    options.flag("--same-scale", "Give all the models one scale, view and baseline", batch.same_scale)->excludes(reel);
    options.flag("--sheet", "Write a transparent sprite sheet and its JSON atlas", batch.sheet);
    add_look(options, a);
}

void add_catalog(CLI::App& program, Arguments& a) {
    Options options(program, a, "catalog", "Lay out a pack of models in one picture");
    CatalogLayout& layout = a.turntable.layout;
    add_models(options, a);
    options.outputs("Where to write; {name} is the folder's (default: out/{name}.png)");
    options.flag("--fill", "Make each model as large as its cell, and not of one scale with the others",
                 layout.fills_cells);
    options.flag("--labels", "Write each model's name below it", layout.labels);
    add_look(options, a);
}

void add_inspect(CLI::App& program, Arguments& a) {
    Options options(program, a, "inspect", "List a model's nodes, materials, textures and clips, or a pack's counts");
    add_models(options, a);
    options.flag("--json", "Print all of it as JSON", a.json);
    options.machine();
}

void add_import(CLI::App& program, Arguments& a) {
    Options options(program, a, "import", "Bring a Godot 4 scene or material over; this runs the project's scripts");
    ImportRequest& request = a.import;
    options.app.footer(
        "Godot plays the scene without a window, on a copy of the project, with all its scripts and editor plugins.\n"
        "Import only projects that you trust. No other command runs them.");
    options.file("SCENE", "A .tscn or .scn scene, or a .tres material")
        .frames("Frames, from 1 (default: until its animations and tweens end, or else 3 seconds)");
    options
        .value("-o,--output", "FOLDER", "Where scene.yaml and all that it needs go",
               [&request](Text text) { request.folder = text; })
        ->required();
    options.value("--fps", "N", "Frames a second (default: 25)",
                  [&request](Text text) { request.take.fps = number(text, 1, 1000); });
    options.value("--animation", "NAME", "Play this animation of its AnimationPlayers",
                  [&request](Text text) { request.take.animation = text; });
    options.value("--godot", "PROGRAM", "Godot 4.4 or later (default: HOARFROST_GODOT, or godot4 or godot on PATH)",
                  [&request](Text text) { request.godot = text; });
    options.flag("--skip-unsupported", "Go on without what cannot come along, such as particles and 2D",
                 request.skips_unsupported);
    options.value("--timeout", "SECONDS", "Give up on a frame that takes longer (default: 30)",
                  [&request](Text text) { request.take.patience = number(text, 0.1, 1e6); });
    options.writing("Replace files that no import wrote, or that were edited since").machine();
}

void add_encode(CLI::App& program, Arguments& a) {
    Options options(program, a, "encode", "Make movies from a sequence of PNG, JPEG or EXR frames");
    options.file("PATTERN", "The frames, such as shot.####.png")
        .frames("The frames to use (default: all that are there)");
    options.outputs("A .gif, .webp, .apng, .mp4, .webm, .mov or .json; a .png or .jpg takes the first frame")
        ->required();
    options.value("--fps", "N", "Frames a second (default: 25)",
                  [&a](Text text) { a.fps = number(text, 0.01, 1000.0); });
    options.value("--view", "VIEW",
                  "For EXR frames, a scene's render.view: neutral (default), srgb, agx, aces, filmic or reinhard",
                  [&a](Text text) { a.view = text; });
    options.store().max_size().writing(replace_help).machine();
}

void add_preview(CLI::App& program, Arguments& a) {
    Options options(program, a, "preview", "Make a quick contact sheet of frames, or of a parameter's values");
    options.file("SCENE", "A scene file")
        .frames("The frames to pick up to 12 from (default: the scene's; for a sweep, its middle)");
    options.value("--sweep", "KEY=A,B,C", "One picture for each value", [&a](Text text) { a.sweep = text; });
    options.repeated("--caption", "TEXT", "The label of each value in turn",
                     [&a](Text text) { a.captions.push_back(text); });
    options.outputs("The sheet, or a sweep's movie (default: out/SCENE.preview.png)")
        ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
    options.settings().writing(replace_help).machine();
}

void add_submit(CLI::App& program, Arguments& a) {
    Options options(program, a, "submit", "Run a scene on Slurm as a job array, then verify and encode it");
    options.job().value("--shards", "N", "Tasks in the array (default: one for each block of frames, up to 100)",
                        [&a](Text text) { a.shards = number(text, 1, max_frame_count); });
    CLI::Option* const wait =
        options.flag("--wait", "Show progress until the job ends, and fail if it leaves anything undone", a.wait);
    CLI::Option* const print = options.flag("--print", "Print the batch script instead", a.print)->excludes(wait);
    CLI::Option* const site = options.words("SBATCH_OPTIONS", "After --, options for sbatch",
                                            [&a](Text text) { a.site_options.push_back(text); });
    options.flag("--openjd", "Print an Open Job Description template instead", a.openjd)->excludes(wait, print, site);
    options.writing(redo_help).machine("CPUs for each task (default: the site's)");
}

void add_commands(CLI::App& program, Arguments& a) {
    add_render(program, a);
    add_turntable(program, a);
    add_catalog(program, a);
    add_inspect(program, a);
    add_import(program, a);
    add_encode(program, a);
    add_preview(program, a);
    Options(program, a, "check", "Validate a scene; list its bounds and files; estimate time and memory")
        .job()
        .machine();
    Options(program, a, "verify", "Print the missing, damaged and stale frames as a frame list").job().machine();
    add_submit(program, a);
    Options(program, a, "schema", "Print the JSON Schema of scene files")
        .flag("--reference", "Print the scene reference in Markdown instead", a.reference);
    // Unlisted: a batch of turntables runs it on each model.
    Options(program, a, "try-model", "Read a model and exit").file("MODEL", "A model file").machine().app.group("");
}

// CLI11 would only say that a command is required.
void check_command_name(CLI::App& program, Text word) {
    std::vector<std::string> names;
    for (const CLI::App* command : program.get_subcommands({})) {
        if (command->get_name() == word) return;
        if (!command->get_group().empty()) names.push_back(command->get_name());
    }
    throw InputError(fmt::format("there is no command '{}'; {}", word, suggestion(word, names)));
}

// The word after such an option is a model, so say what to do when it cannot be one.
void check_optional_values(std::span<const char* const> words, const Arguments& arguments) {
    for (size_t i = 1; (arguments.command == "turntable" || arguments.command == "catalog") && i + 1 < words.size();
         ++i) {
        const std::string option = words[i], next = words[i + 1];
        if ((option != "--frost" && option != "--dissolve" && option != "--clip") || next.starts_with('-')) continue;
        std::error_code missing;
        if (!reading::is_preset_file(next) &&
            (next.starts_with(resource_scheme) || exists(status_of(arguments.directory.value_or(".") / next, missing))))
            continue;
        throw InputError(fmt::format("there is no model '{1}'; to give {0} a value, write {0}={1}", option, next));
    }
}

}  // namespace

std::optional<Arguments> parse_arguments(int count, const char* const* words) {
    Arguments arguments;
    CLI::App program("A batch path tracer for frost and dissolve effects.", "hoarfrost");
    program.footer("Exit codes: 0 done; 1 failed, a retry may help; 2 bad command, scene or asset; 128+n signal n.");
    program.require_subcommand(0, 1);
    const CLI::Option* const version =
        program.add_flag("--version")->description("Print the version, libraries and instruction set");
    add_commands(program, arguments);
    if (count > 1 && words[1][0] != '-') check_command_name(program, words[1]);
    // CLI11 leaves a command at "--" unless one of its positionals is still empty, as this one always is.
    if (std::find(words, words + count, std::string_view("--")) != words + count) {
        for (const char* name : {"turntable", "catalog", "inspect", "submit"})
            program.get_subcommand(name)->add_option("NOTHING")->group("");
    }
    try {
        program.parse(count, words);
    } catch (const CLI::Success& help) {
        program.exit(help);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        const auto chosen = program.get_subcommands();
        throw InputError(fmt::format("{}\nSee 'hoarfrost {}--help'.", error.what(),
                                     chosen.empty() ? "" : chosen.front()->get_name() + " "));
    }
    if (!*version && program.get_subcommands().empty()) throw InputError("a command is needed\n\n" + program.help());
    arguments.command = *version ? "version" : program.get_subcommands().front()->get_name();
    check_optional_values({words, words + count}, arguments);
    return arguments;
}

}  // namespace hoarfrost::inline cli
