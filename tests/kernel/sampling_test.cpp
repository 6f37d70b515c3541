#include <functional>
#include <random>
#include <set>

#include <gtest/gtest.h>

#include "kernel/bsdf/overlay_mix.h"
#include "kernel/bsdf/thin_film.h"
#include "kernel/lights/emitters.h"
#include "kernel/lights/environment.h"
#include "kernel/lights/lamps.h"
#include "world/lights/environment_map.h"
#include "world/lights/inverse_cdf.h"

namespace hoarfrost::HOARFROST_ISA {
namespace {

class Random {
public:
    Float next() {
        Floats values;
        for (float& value : values.values) value = static_cast<float>(engine_() >> 8) * 0x1p-24f;
        return Float::load(values.values);
    }
    Vec2 pair() { return {next(), next()}; }

private:
    std::mt19937 engine_{7};
};

double sum_of(Float value) {
    const Floats spilled(value);
    return std::accumulate(spilled.values, spilled.values + lanes, 0.0);
}

// Pearson's test of sampled directions against the integral of their density, over equal cells of the sphere.
// Samples that are not valid get a cell of their own, so the density's total is tested too.
void expect_agreement(const std::function<BsdfSample(Random&)>& sample, const std::function<Float(const Vec3&)>& pdf,
                      int steps = 48) {
    constexpr int rows = 12, columns = 24, samples = 48'000, cells = rows * columns;
    std::vector<double> expected(cells + 1), observed(cells + 1);
    Random random;
    for (int cell = 0; cell < cells; ++cell) {
        const int row = cell / columns, column = cell % columns;
        for (int i = 0; i < steps * steps; i += lanes) {
            const Float index = to_float(UInt::lane_numbers() + i);
            const Float down = floor((index + 0.5f) / static_cast<float>(steps));
            const Float u = (down + random.next()) / static_cast<float>(steps) + static_cast<float>(row);
            const Float v = (index - down * static_cast<float>(steps) + random.next()) / static_cast<float>(steps) +
                            static_cast<float>(column);
            expected[cell] += sum_of(pdf(on_sphere(u * (2.0f / rows), v / float{columns}))) * 4 * pi * samples /
                              (cells * steps * steps);
        }
    }
    expected[cells] = samples - std::accumulate(expected.begin(), expected.end(), 0.0);
    for (int i = 0; i < samples; i += lanes) {
        const BsdfSample drawn = sample(random);
        const UInt cell = to_index((1.0f - drawn.direction.z) * (rows / 2.0f), rows) * UInt(columns) +
                          to_index(fract(atan2_turns(drawn.direction.y, drawn.direction.x)) * float{columns}, columns);
        for (const uint32_t index : UInts(select(drawn.valid, cell, UInt(cells))).values) ++observed[index];
    }
    // Cells that expect few samples are pooled.
    double statistic = 0, freedom = 0, pooled_expected = 0, pooled_observed = 0;
    EXPECT_NEAR(observed[cells], expected[cells], 0.005 * samples + 4 * std::sqrt(observed[cells]));
    for (int cell = 0; cell < cells; ++cell) {
        if (expected[cell] < 8) {
            pooled_expected += expected[cell], pooled_observed += observed[cell];
        } else {
            statistic += std::pow(observed[cell] - expected[cell], 2) / expected[cell], ++freedom;
        }
    }
    EXPECT_NEAR(pooled_observed, pooled_expected, 5 + 4 * std::sqrt(pooled_expected));
    EXPECT_GE(freedom, 4);
    EXPECT_LT(statistic, freedom + 4.5 * std::sqrt(2 * freedom));
}

// A white material, seen at an angle.
struct Case {
    const char* name;
    float metallic = 0;
    float glass = 0;
    bool solid = false;
    float eta = 1.5f;
    bool sheen = false, coat = false, frost = false;
    float anisotropy = 0, heading = 0, translucency = 0, film = 0;
};

class Lobes : public ::testing::TestWithParam<Case> {
protected:
    static void with_bsdf(float cosine, float roughness, const std::function<void(const OverlayMix&)>& test) {
        const Case& made = GetParam();
        const Vec3 up(0.0f, 0.0f, 1.0f), wo(std::sqrt(1 - cosine * cosine), 0.0f, cosine), white(1.0f);
        OpaqueInputs inputs{white, made.metallic, roughness, {Vec3(0.04f), white}};
        if (made.film > 0) {
            const ThinFilm film(cosine, 1.8f, made.film);
            inputs.dielectric.f0 = film.over(inputs.dielectric.f0);
            inputs.metal = film.over(white);
        }
        Bsdf base(up, wo, inputs);
        if (made.anisotropy > 0)
            base.stretch_gloss({std::cos(made.heading), std::sin(made.heading), 0.0f}, made.anisotropy, inputs);
        if (made.translucency > 0) base.add_translucency(made.translucency, white);
        if (made.glass > 0) {
            base.add_glass(made.glass,
                           {white, roughness, made.eta, made.solid, 1.0f, inputs.dielectric.f0 - Vec3(0.04f)});
        }
        if (made.sheen) base.add_sheen(white, roughness);
        if (made.coat) base.add_clearcoat(up, 1.0f, 0.4f);
        OverlayMix mix(base);
        if (made.frost) {
            const Float coverage[] = {0.3f, 0.9f};
            const Vec3 albedo[] = {white, white * 0.3f};
            mix.add(coverage, coverage, albedo, 2, Mask::of(true), -1,
                    [&](const Vec3& color) { return Opaque(up, wo, {color, 0.0f, 0.6f, {Vec3(0.05f), white}}); });
        }
        test(mix);
    }
};

TEST_P(Lobes, SamplesFollowThePdf) {
    for (const auto& [cosine, roughness] : {std::pair{0.9f, 0.55f}, {0.5f, 0.9f}, {0.2f, 0.6f}, {0.7f, 0.25f}}) {
        with_bsdf(cosine, roughness, [steps = roughness < 0.5f ? 128 : 48](const OverlayMix& bsdf) {
            expect_agreement([&](Random& random) { return bsdf.sample(random.pair(), random.next()); },
                             [&](const Vec3& wi) { return bsdf.evaluate(wi).pdf; }, steps);
        });
    }
}

TEST_P(Lobes, WhiteLosesAndGainsNothing) {
    for (const float cosine : {1.0f, 0.6f, 0.25f, 0.06f}) {
        for (const float roughness : {0.0f, 0.15f, 0.5f, 1.0f}) {
            with_bsdf(cosine, roughness, [&](const OverlayMix& bsdf) {
                constexpr int samples = 1 << 15;
                glm::dvec3 albedo(0);
                for (uint32_t i = 0; i < samples; i += lanes) {
                    const Sampler sampler{1U, reverse_bits(UInt::lane_numbers() + i)};
                    const BsdfSample drawn = bsdf.sample(sampler.pair(0U), sampler.pair(1U).x);
                    const OverlayMix::BsdfEvals responses = bsdf.evaluate(drawn.direction);
                    const Vec3 weight =
                        only(drawn.valid & (responses.pdf > 0.0f), bsdf.blend(responses, 0) / responses.pdf);
                    albedo += glm::dvec3(sum_of(weight.x), sum_of(weight.y), sum_of(weight.z)) / double{samples};
                }
                // Under a film glTF keeps the strongest colour whole, and dims the others.
                EXPECT_NEAR(std::max({albedo.r, albedo.g, albedo.b}), 1, 0.01)
                    << "cosine " << cosine << ", roughness " << roughness;
            });
        }
    }
}

INSTANTIATE_TEST_SUITE_P(
    All, Lobes,
    ::testing::Values(Case{"dielectric"}, Case{"metal", 1}, Case{"half_metal", 0.5f}, Case{"thin_glass", 0, 1},
                      Case{"into_glass", 0, 1, true}, Case{"out_of_glass", 0, 1, true, 1 / 1.5f},
                      Case{"glass_to_water", 0, 1, true, 1.33f / 1.5f},
                      Case{.name = "brushed_along", .metallic = 1, .anisotropy = 0.95f},
                      Case{.name = "brushed_across", .metallic = 1, .anisotropy = 0.6f, .heading = 1.5f},
                      Case{.name = "brushed_aslant", .metallic = 0.5f, .anisotropy = 0.77f, .heading = 1},
                      Case{.name = "leaf", .translucency = 0.4f}, Case{.name = "lampshade", .translucency = 1},
                      Case{.name = "film", .metallic = 0.3f, .film = 350},
                      Case{.name = "bubble", .glass = 1, .film = 500}, Case{.name = "sheen", .sheen = true},
                      Case{.name = "clearcoat", .coat = true}, Case{.name = "frost", .frost = true},
                      Case{"everything", 0.3f, 0.5f, true, 1.5f, true, true, true, 0.5f, 0.4f, 0.3f}),
    [](const auto& test) { return test.param.name; });

// Airy's formula at normal incidence, for the green of 545 nm, while the fringes are too broad for the spectrum to
// blur.
TEST(ThinFilm, ReflectsAsAirysFormulaSays) {
    for (const float ior : {1.225f, 1.8f}) {
        for (const float quarter_waves : {0.01f, 0.5f, 1.0f, 1.5f}) {
            const float top = (1 - ior) / (1 + ior), bottom = (ior - 1.5f) / (ior + 1.5f);
            const float beat = 2 * top * bottom * std::cos(pi * quarter_waves);
            const float expected = (top * top + bottom * bottom + beat) / (1 + top * top * bottom * bottom + beat);
            const Vec3 found = ThinFilm(1.0f, ior, quarter_waves * 545 / 4 / ior).over(Vec3(0.04f));
            EXPECT_NEAR(Floats(found.y)[0], expected, 0.004) << ior << " " << quarter_waves;
        }
    }
}

TEST(Lights, SkySamplesFollowThePdf) {
    Image image(64, 32, vec4(0.1f));
    for (int y = 4; y < 20; ++y) {
        for (int x = 10; x < 30; ++x) image.at(x, y) = vec4(static_cast<float>(1 + (x * y) % 7));
    }
    const EnvironmentMap map = make_environment_map(image);
    const EnvironmentData sky{&map, vec3(1), 0.3f};
    ASSERT_TRUE(is_sampled(sky));
    expect_agreement(
        [&](Random& random) {
            SkyDraw draw(map, random.pair());
            draw.find_column(map);
            return BsdfSample{draw.sample(sky).direction, Mask::of(true)};
        },
        [&](const Vec3& direction) { return look_at_sky(sky, direction, Mask::of(true), Mask::of(false)).pdf; });
}

TEST(Lights, LampSamplesFollowThePdf) {
    const vec3 from(0.1f, 0, 0.2f);
    for (const LightData& lamp : {LightData{LightType::sun, vec3(1), {}, {0.6f, -0.8f, 0}, 0.6f},
                                  LightData{LightType::point, vec3(1), {1, 1, 0.5f}, {}, 0.9f},
                                  LightData{LightType::spot, vec3(1), {0, 1, 0}, {0, -1, 0}, 0.6f, 0.5f, 0.9f},
                                  LightData{.type = LightType::area,
                                            .intensity = vec3(1),
                                            .position = {0, 1, 0},
                                            .half_u = {1, 0, 0},
                                            .half_v = {0, 0, 0.5f},
                                            .area = 2}}) {
        expect_agreement(
            [&](Random& random) {
                return BsdfSample{sample_lamp(lamp, from, random.pair()).direction, Mask::of(true)};
            },
            [&](const Vec3& direction) {
                const LightSample hit = hit_lamp(lamp, from, direction);
                return only(hit.weight.x > 0.0f, hit.pdf);
            });
    }
}

// A square at height 1, as two cells of which one is three times as likely.
TEST(Lights, EmitterSamplesFollowThePdf) {
    Emitters emitters{{{{-1, 1, -1}, 0.125f, {2, 0, 0}, 1, {0, 0, 2}}, {{1, 1, 1}, 0.375f, {-2, 0, 0}, 1, {0, 0, -2}}},
                      std::vector<uint32_t>(64)};
    EXPECT_EQ(fill_inverse_cdf<uint32_t>(std::vector{1.0f, 3.0f}, emitters.table), (std::vector{0.25f, 0.75f}));
    const auto pdf = [](const Vec3& direction) {
        const Vec3 at = direction / direction.y;
        const Mask inside = (direction.y > 0.0f) & (max(abs(at.x), abs(at.z)) < 1.0f);
        return only(inside, select(at.x + at.z < 0.0f, Float(0.125f), 0.375f) / (sqr(direction.y) * direction.y));
    };
    double reported = 0, actual = 0;
    expect_agreement(
        [&](Random& random) {
            const LightSample light = sample_emitter(emitters, Vec3(0.0f), random.next(), random.pair()).light;
            reported += sum_of(light.pdf), actual += sum_of(pdf(light.direction));
            return BsdfSample{light.direction, Mask::of(true)};
        },
        pdf);
    EXPECT_NEAR(reported / actual, 1, 1e-3);
}

TEST(Sampler, EveryPowerOfTwoIsStratifiedInEveryShape) {
    for (uint32_t dimension = 0; dimension < 20; ++dimension) {
        for (int across = 1; across <= 64; across *= 2) {
            std::set<uint32_t> strata;
            for (uint32_t i = 64; i < 128; i += lanes) {
                const Vec2 point = Sampler{hash(dimension), reverse_bits(UInt::lane_numbers() + i)}.pair(dimension);
                const UInts cells(truncate(point.x * static_cast<float>(across)) * 64U +
                                  truncate(point.y * (64 / static_cast<float>(across))));
                strata.insert(cells.values, cells.values + lanes);
            }
            ASSERT_EQ(strata.size(), 64U);
        }
    }
}

}  // namespace
}  // namespace hoarfrost::HOARFROST_ISA
