// Puts each dab where the pose takes it. The control points are already in the pixels of the picture.

fn dab_word(infill: bool, at: u32) -> u32 {
    if infill {
        return words[at];
    }
    return resident[at];
}

fn dab_pair(infill: bool, at: u32) -> vec2f {
    return bitcast<vec2f>(vec2(dab_word(infill, at), dab_word(infill, at + 1u)));
}

fn thickened(flow: f32, count: f32) -> f32 {
    return flow * count * (1.0 - (count - 1.0) * flow * 0.4);
}

fn mip_level(texel: f32, levels: u32) -> i32 {
    let exponent = i32((bitcast<u32>(texel * 0.75) >> 23u) & 255u) - 127;
    return clamp(-1 - exponent, 0, max(i32(levels), 1) - 1);
}

@compute @workgroup_size(256)
fn place(@builtin(global_invocation_id) id: vec3u) {
    let lane = id.x % RUN;
    if id.x / RUN >= globals.run_count {
        return;
    }
    let run = runs[id.x / RUN];
    let item = items[run.item];
    if has(item.flags, IS_REGION) || lane >= (run.count & ~IS_INFILL) {
        return;
    }
    let infill = has(run.count, IS_INFILL);
    let detailed = has(item.flags, HAS_DETAILS);
    let dab = run.source + lane * select(6u, 13u, detailed);
    let segment = dab_word(infill, dab);
    let t = bitcast<f32>(dab_word(infill, dab + 1u));
    let offset = dab_pair(infill, dab + 2u);
    let radius_and_flow = dab_pair(infill, dab + 4u);

    // A point is x, y, turn, width and density.
    let start = item.points + segment * 6u;
    let end = item.points + min(segment + 1u, item.last_point) * 6u;
    let start_width = abs(number(start + 4u));
    let width = start_width + (abs(number(end + 4u)) - start_width) * t;
    let side = select(1.0, -1.0, number(start + 4u) < 0.0);
    let turn = pair(start + 2u) + (pair(end + 2u) - pair(start + 2u)) * t;
    let scatter = (turn * offset.x + perp(turn) * (offset.y * side)) * width;
    let center = pair(start) + ((pair(end) - pair(start)) * t + scatter);
    let radius = radius_and_flow.x * width;
    let flow = thickened(radius_and_flow.y, select(number(start + 5u), 1.0, infill)) * min(radius * 2.5, 1.0);
    let at = run.placed + lane * select(1u, 5u, detailed);
    placed[at] = vec4(round(center * 4096.0) / 4096.0, radius, flow);
    if !detailed {
        return;
    }

    let unit = select(pair(start + 2u), turn / max(length(turn), 1e-20), any(turn != vec2(0.0)));
    let axis = dab_pair(infill, dab + 8u);
    let roundness_and_priority = dab_pair(infill, dab + 10u);
    let level = mip_level(radius_and_flow.x * start_width * item.tip_texel, item.tip_levels);
    let rgb = f32(dab_word(infill, dab + 12u) & 0xffffffu);
    placed[at + 1u] = vec4(dab_pair(infill, dab + 6u), 0.0, 0.0);
    placed[at + 2u] = vec4(unit * axis.x + perp(unit) * (axis.y * side), max(width, 1e-6) * side, f32(level));
    placed[at + 3u] = vec4(roundness_and_priority, rgb, 0.0);
    // The matrices that undo each segment's stretch follow the points.
    let undo = item.points + (item.last_point + 1u) * 6u + segment * 4u;
    let rows = mat2x2(unit, perp(unit) * side) * mat2x2(pair(undo), pair(undo + 2u));
    placed[at + 4u] = vec4(rows[0], rows[1]) / max(width, 1e-6);
}
