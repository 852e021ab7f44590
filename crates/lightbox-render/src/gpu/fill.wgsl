// Builds up the coverage of regions on one pixel, as its exact signed area.

fn wind(run: Run, pixel: vec2f) {
    let corner = pixel - 0.5;
    if pixel.y < run.bounds.y || pixel.y > run.bounds.w || pixel.x < run.bounds.x {
        return;
    }
    if pixel.x > run.bounds.z {
        // Left of the pixel, only where a chain starts and ends matters.
        let last = run.source + run.count * 2u;
        coverage.winding += saturate(number(last + 1u) - corner.y) - saturate(number(run.source + 1u) - corner.y);
        return;
    }
    for (var edge = 0u; edge < run.count; edge++) {
        let at = run.source + edge * 2u;
        coverage.winding += area_right_of(pair(at) - corner, pair(at + 2u) - corner);
    }
}

// The signed area of the unit square that lies right of an edge.
fn area_right_of(start: vec2f, end: vec2f) -> f32 {
    let heights = saturate(vec2(start.y, end.y));
    if heights.x == heights.y {
        return 0.0;
    }
    let room = 1.0 - (start.x + (heights - start.y) * ((end.x - start.x) / (end.y - start.y)));
    let near = min(room.x, room.y);
    let far = max(room.x, room.y);
    let low = saturate(near);
    let high = saturate(far);
    var share = low;
    if far - near > 1e-5 {
        share = ((high - low) * (high + low) / 2.0 + (max(far, 1.0) - max(near, 1.0))) / (far - near);
    }
    return share * (heights.y - heights.x);
}
