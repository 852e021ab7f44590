// The data that scene.rs packs, and the ways to read it.

const RUN = 16u;

const IS_REGION = 1u;
const IS_PAINTED = 2u;
const IS_MASKED = 4u;
const IS_SHAPED = 8u;
const IS_TINTED = 16u;
const HAS_DETAILS = 32u;
const IS_LINEAR = 64u;
const IS_RADIAL = 128u;

struct Globals {
    background: vec4f,
    size: vec2u,
    // Where the tiles start in `words`: x, y, first entry and end of entries for each.
    tiles: u32,
    // Where the sheets start in `words`: opacity, blend mode and base sheet for each.
    sheets: u32,
    run_count: u32,
    premultiplied: u32,
}

// Offsets are into `words`, but for `tip` and `paper`, which are into `resident`.
struct Item {
    bounds: vec4f,
    color: vec4f,
    grain_repeats: vec2f,
    grain_strength: f32,
    softness: f32,
    flags: u32,
    sheet: u32,
    group: u32,
    points: u32,
    last_point: u32,
    // Capsules for a stroke; the ramp and its steps for a region.
    extras: u32,
    extra_count: u32,
    tip: u32,
    tip_levels: u32,
    tip_reach: f32,
    tip_texel: f32,
    paper: u32,
}

struct Run {
    bounds: vec4f,
    item: u32,
    // The first dab, in `resident` or for in-fill in `words`; or the first point of a chain of edges.
    source: u32,
    // Dabs or edges, with the top bit set for in-fill.
    count: u32,
    // The first of its dabs in `placed`.
    placed: u32,
}

const IS_INFILL = 0x80000000u;

@group(0) @binding(0) var<uniform> globals: Globals;
// Dabs in bind space and textures, which stay from frame to frame.
@group(0) @binding(1) var<storage> resident: array<u32>;
@group(0) @binding(2) var<storage> words: array<u32>;
@group(0) @binding(3) var<storage> items: array<Item>;
@group(0) @binding(4) var<storage> runs: array<Run>;
// For each dab x, y, radius and flow; and with details, four more as place.wgsl writes them.
@group(0) @binding(5) var<storage, read_write> placed: array<vec4f>;
@group(0) @binding(6) var picture: texture_storage_2d<rgba8unorm, write>;

fn number(at: u32) -> f32 {
    return bitcast<f32>(words[at]);
}

fn pair(at: u32) -> vec2f {
    return vec2(number(at), number(at + 1u));
}

fn has(flags: u32, flag: u32) -> bool {
    return (flags & flag) != 0u;
}

fn perp(v: vec2f) -> vec2f {
    return vec2(-v.y, v.x);
}

fn inside(bounds: vec4f, pixel: vec2f) -> bool {
    return all(pixel >= bounds.xy) && all(pixel <= bounds.zw);
}
