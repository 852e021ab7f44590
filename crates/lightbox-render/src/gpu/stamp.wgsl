// Builds up the coverage of dabs on one pixel.

// What the shapes of one coverage group have built up. See cpu/stamp.rs.
struct Coverage {
    keep: f32,
    winding: f32,
    bind: vec3f,
    tint: vec4f,
    strongest: vec2f,
}

var<private> coverage: Coverage;

fn clear_coverage() {
    coverage = Coverage(1.0, 0.0, vec3(0.0), vec4(0.0), vec2(0.0));
}

// `dab` is x, y, radius and flow.
fn disc(dab: vec4f, softness: f32, offset: vec2f) -> f32 {
    let inward = dab.z + 0.5 - length(offset);
    return clamp(inward * (dab.w / (dab.z * softness + 1.0)), 0.0, min(dab.w, 1.0));
}

fn stamp_plain(run: Run, softness: f32, pixel: vec2f) {
    for (var lane = 0u; lane < (run.count & ~IS_INFILL); lane++) {
        let dab = placed[run.placed + lane];
        coverage.keep *= 1.0 - disc(dab, softness, pixel - dab.xy);
    }
}

fn stamp_rich(run: Run, item: Item, pixel: vec2f) {
    let detailed = has(item.flags, HAS_DETAILS);
    var own_bind = vec3(0.0);
    for (var lane = 0u; lane < (run.count & ~IS_INFILL); lane++) {
        let at = run.placed + lane * select(1u, 5u, detailed);
        let dab = placed[at];
        let offset = pixel - dab.xy;
        var alpha = 0.0;
        if has(item.flags, IS_SHAPED) {
            alpha = shaped(at, item, offset);
        } else {
            alpha = disc(dab, item.softness, offset);
        }
        coverage.keep *= 1.0 - alpha;
        own_bind.z += alpha;
        if !detailed || alpha <= 0.0 {
            continue;
        }
        let rows = placed[at + 4u];
        let bind = placed[at + 1u].xy + vec2(dot(offset, rows.xy), dot(offset, rows.zw));
        own_bind += vec3(bind * alpha, 0.0);
        let tint = placed[at + 3u];
        coverage.tint += vec4(unpack4x8unorm(u32(tint.z)).rgb, 1.0) * (tint.y * alpha);
    }
    coverage.bind += own_bind;
    if has(item.flags, IS_MASKED) && own_bind.z > 0.0 {
        let left = unerased(item, own_bind.xy / own_bind.z, abs(placed[run.placed + 2u].z));
        coverage.strongest = max(coverage.strongest, vec2(1.0, left) * min(own_bind.z, 1.0));
    }
}

// The alpha of a dab that is an ellipse or an image.
fn shaped(at: u32, item: Item, offset: vec2f) -> f32 {
    let radius = placed[at].z;
    let reach = select(radius + 0.5, radius * item.tip_reach + 2.0, item.tip_levels > 0u);
    if radius <= 0.0 || dot(offset, offset) >= reach * reach {
        return 0.0;
    }
    let axis = placed[at + 2u];
    let wanted = placed[at + 3u].x;
    let roundness = max(wanted, min(0.25 / radius, 1.0));
    let uv = vec2(dot(offset, axis.xy), dot(offset, perp(axis.xy)) * sign(axis.z) / roundness);
    var covered = 0.0;
    if item.tip_levels > 0u {
        covered = sample(item.tip + u32(axis.w) * 3u, uv / (radius * item.tip_texel * mip_size(item.tip)) + 0.5);
    } else {
        let level = sqrt(dot(uv, uv) + 1e-4);
        let steep = vec2(uv.x, uv.y / roundness);
        let step = sqrt(dot(steep, steep) + 1e-4) / level;
        covered = min((step * 0.5 + radius - level) / (step + radius * item.softness), reach - length(offset));
    }
    return min(saturate(covered) * placed[at].w * (wanted / roundness), 1.0);
}

// The share of ink at `bind` that erasures leave. `scale` is pixels to a bind unit.
fn unerased(item: Item, bind: vec2f, scale: f32) -> f32 {
    var erased = 0.0;
    for (var index = 0u; index < item.extra_count; index++) {
        let capsule = item.extras + index * 16u;
        let offset = mat2x2(pair(capsule + 8u), pair(capsule + 10u)) * (bind - pair(capsule));
        let along = pair(capsule + 2u);
        let t = saturate(dot(offset, along) * number(capsule + 4u));
        let radius = (number(capsule + 5u) + t * number(capsule + 6u)) * scale;
        let inward = radius + min(radius, 0.5) - length(offset - t * along) * scale;
        erased = max(erased, inward / (radius * number(capsule + 7u) + 1.0));
    }
    return 1.0 - min(erased, 1.0);
}
