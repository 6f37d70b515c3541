#pragma once

#include "godot/engine.h"
#include "scene/writing.h"

namespace hoarfrost::inline godot {

// Frames in which something is there, and alike.
struct Span {
    int first = 0, last = 0;
    SceneData keys;
};

// A group, an object or a light, or the settings.
struct Actor {
    std::string id, kind, name, parent;
    std::string node;  // its path in Godot's tree
    std::vector<Span> spans;
};

// What a scene did in Godot, as a scene file's keys at each frame.
struct Recording {
    Path files;  // the folder of its models, textures and shaders
    int frames = 0;
    std::vector<Actor> actors;
    std::vector<std::string> left_out;  // what cannot come along, by node
    std::vector<std::string> notes;     // what comes along inexactly
};

struct Take {
    Path source;         // a scene or a material
    int last_frame = 0;  // or 0, for as long as something plays
    int fps = 25;
    std::string animation;
    double patience = 30;  // the seconds that a frame may take
};

// Runs the project's scripts, on a copy of it. Throws InputError for one that fails or hangs.
Recording record(const Engine& engine, const Take& take, const std::atomic<bool>& stop);

}  // namespace hoarfrost::inline godot
