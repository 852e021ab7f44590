// Turns a group's coverage into paint, behind what its sheet already has.

const OPAQUE = 1.0 / 768.0;

// Premultiplied red, green and blue, and the share of light that passes.
var<private> sheet: vec4f;

fn covered(item: Item) -> f32 {
    if has(item.flags, IS_REGION) {
        return floor(min(abs(coverage.winding), 1.0) * 4096.0 + 0.4997) / 4096.0;
    }
    var share = 1.0 - coverage.keep;
    if item.grain_strength > 0.0 {
        let height = sample(item.paper, fract(coverage.bind.xy / max(coverage.bind.z, 1e-20) * item.grain_repeats));
        let caught = saturate((height + share * 0.8 - 1.0) * 2.2 + 0.5) * min(share * 3.0, 1.0);
        share += (caught - share) * item.grain_strength;
    }
    if has(item.flags, IS_MASKED) {
        share *= coverage.strongest.y / max(coverage.strongest.x, 1e-20);
    }
    return share;
}

// Straight colour and opacity.
fn color(item: Item, pixel: vec2f) -> vec4f {
    if has(item.flags, IS_TINTED) {
        return vec4(coverage.tint.rgb / max(coverage.tint.w, 1e-20), item.color.a);
    }
    if !has(item.flags, IS_LINEAR | IS_RADIAL) {
        return item.color;
    }
    // A ramp is its transform and its focus, then its steps.
    let point = pair(item.extras) * pixel.x + pair(item.extras + 2u) * pixel.y + pair(item.extras + 4u);
    var offset = point.x;
    if has(item.flags, IS_RADIAL) {
        let focus = pair(item.extras + 6u);
        let toward = dot(point, focus);
        let room = 1.0 - dot(focus, focus);
        offset = (toward + sqrt(toward * toward + dot(point, point) * room)) / room;
    }
    var mixed = item.color;
    for (var index = 0u; index < item.extra_count; index++) {
        let step = item.extras + 8u + index * 6u;
        mixed += vec4(pair(step), pair(step + 2u)) * saturate((offset - number(step + 4u)) * number(step + 5u));
    }
    return vec4(mixed.rgb, saturate(mixed.a));
}

// `painted` is the coverage of the pieces of this mark that lie nearer the front.
fn paint(item: Item, painted: f32, pixel: vec2f) {
    let straight = color(item, pixel);
    let done = painted * straight.a;
    let share = sheet.w * saturate((covered(item) * straight.a - done) / max(1.0 - done, 1e-6));
    sheet += vec4(straight.rgb, -1.0) * share;
    if sheet.w < OPAQUE {
        sheet.w = 0.0;
    }
}
