// Bilinear samples of a tip or a paper. A texture starts with the width, height and offset of each level.

fn mip_size(level: u32) -> vec2f {
    return vec2(f32(resident[level]), f32(resident[level + 1u]));
}

// The value, from 0 to 1, at coordinates where the level runs from 0 to 1 each way.
fn sample(level: u32, uv: vec2f) -> f32 {
    let size = mip_size(level);
    let at = clamp(uv * size + 0.5, vec2(0.0), size + 1.0);
    let cell = min(floor(at), size);
    let quad = unpack4x8unorm(resident[resident[level + 2u] + u32(cell.y * (size.x + 1.0) + cell.x)]);
    let rows = quad.xz + (quad.yw - quad.xz) * (at.x - cell.x);
    return rows.x + (rows.y - rows.x) * (at.y - cell.y);
}
