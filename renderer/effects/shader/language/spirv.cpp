#include "effects/shader/language/spirv.h"

#include <charconv>
#include <cstring>
#include <mutex>

#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <spirv-tools/optimizer.hpp>

#include "core/hash.h"
#include "core/text.h"
#include "platform/trial_run.h"
#include "scene/names.h"

namespace hoarfrost::gdshader {
namespace {

// Many times what the largest shader within the other limits takes.
constexpr TrialLimits compiler_limits{20, 2e9};

// None of these passes touches arithmetic, which would change the pattern that a hash makes. Nor do they drop dead
// code, since they would take an endless loop for that.
bool inline_and_promote(std::vector<uint32_t>& words) {
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    optimizer.SetMessageConsumer([](auto&&...) {});
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    return optimizer.RegisterPassesFromFlags({"--eliminate-dead-branches", "--merge-return",
                                              "--inline-entry-points-exhaustive", "--eliminate-dead-functions",
                                              "--private-to-local", "--scalar-replacement=100",
                                              "--convert-local-access-chains", "--ssa-rewrite"}) &&
           optimizer.Run(words.data(), words.size(), &words, options);
}

// The SPIR-V's bytes, or else glslang's messages.
std::string compile(const std::string& text) {
    glslang::InitializeProcess();
    glslang::TShader shader(EShLangFragment);
    const char* start = text.c_str();
    shader.setStrings(&start, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, EShLangFragment, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_1);
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgSuppressWarnings);
    if (!shader.parse(GetDefaultResources(), 450, false, rules)) return shader.getInfoLog();
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules)) return program.getInfoLog();
    std::vector<uint32_t> words;
    glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), words);
    if (!inline_and_promote(words)) return "ERROR: its calls cannot be written out";
    return {reinterpret_cast<const char*>(words.data()), 4 * words.size()};
}

// From the first of lines such as "ERROR: 0:12: 'name' : undeclared identifier".
Diagnostic mistake_in(std::string log, const Glsl& glsl) {
    log = replaced(log, name_prefix, "");
    std::string_view rest = std::string_view(log).substr(std::min(log.find("ERROR: "), log.size()));
    std::string_view text = trimmed(take_line(rest));
    take_word(text);
    text = trimmed(text);
    int line = 0;
    if (text.starts_with("0:")) {
        std::from_chars(text.data() + 2, text.data() + text.size(), line);
        take_word(text);
    }
    Diagnostic mistake{glsl.place_of(line), std::string(trimmed(text))};
    if (text.contains("syntax error")) {
        mistake.message = "this was not expected here";
        mistake.hint =
            text.find("SEMICOLON", text.find("expecting")) != std::string::npos ? "is a ';' missing before it?" : "";
    } else if (text.contains("undeclared identifier")) {
        const std::string name(text.substr(text.find('\'') + 1, text.rfind('\'') - text.find('\'') - 1));
        // glslang has read a token further by then.
        if (const auto before = glsl.tokens.find(line - 1); before != glsl.tokens.end() && before->second == name)
            mistake.place = before->second.place;
        mistake.message = fmt::format("'{}' is not declared", name);
        if (!nearest_name(name, glsl.names).empty()) mistake.hint = suggestion(name, glsl.names);
    } else if (text.contains("Recursion")) {
        mistake.message = "a function calls itself, which a shader may not";
    }
    return mistake;
}

}  // namespace

// In a process of its own, since deep or swelling code can exhaust the compiler's stack or memory.
std::vector<uint32_t> to_spirv(const Glsl& glsl) {
    static std::mutex mutex;
    static std::map<std::string, std::string> results;
    const std::lock_guard lock(mutex);
    std::string& result = results[hash_text(glsl.text)];
    // A throw, such as for want of memory, counts as returning but leaves no result.
    if (result.empty() &&
        (trial_run([&] { return compile(glsl.text); }, compiler_limits, result) != TrialEnd::returned ||
         result.empty())) {
        result.clear();
        throw Diagnostic{glsl.start,
                         fmt::format("the shader is too large or too deeply nested to compile in {} s and {} GB",
                                     compiler_limits.seconds, compiler_limits.bytes / 1e9)};
    }
    if (!result.starts_with("\x03\x02\x23\x07")) throw mistake_in(result, glsl);
    std::vector<uint32_t> words(result.size() / 4);
    std::memcpy(words.data(), result.data(), result.size());
    return words;
}

}  // namespace hoarfrost::gdshader
