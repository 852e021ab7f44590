// Draws one pixel of a tile: each sheet front to back, then the sheets bottom to top.

const NONE = 0xffffffffu;
// An entry is its item, its first run and the end of its runs.
const ENTRY = 3u;

fn accumulate(entry: u32, item: Item, pixel: vec2f) {
    for (var index = words[entry + 1u]; index < words[entry + 2u]; index++) {
        if has(item.flags, IS_REGION) {
            wind(runs[index], pixel);
        } else if inside(runs[index].bounds, pixel) {
            if has(item.flags, HAS_DETAILS | IS_MASKED) {
                stamp_rich(runs[index], item, pixel);
            } else {
                stamp_plain(runs[index], item.softness, pixel);
            }
        }
    }
}

// Paints the sheet whose entries start at `first`, and gives where they end.
fn draw_sheet(first: u32, end: u32, pixel: vec2f) -> u32 {
    let index = items[words[first]].sheet;
    sheet = vec4(0.0, 0.0, 0.0, 1.0);
    clear_coverage();
    // The item whose group has coverage that is yet to be painted.
    var waiting = NONE;
    var painted = 0.0;
    var entry = first;
    loop {
        let next = select(NONE, words[entry], entry < end);
        let ends_sheet = next == NONE || items[next].sheet != index;
        if waiting != NONE && (ends_sheet || items[next].group != items[waiting].group) {
            paint(items[waiting], painted, pixel);
            clear_coverage();
            waiting = NONE;
            painted = 0.0;
        }
        if ends_sheet {
            break;
        }
        if sheet.w > 0.0 && inside(items[next].bounds, pixel) {
            let item = items[next];
            accumulate(entry, item, pixel);
            waiting = next;
            if has(item.flags, IS_PAINTED) {
                painted = covered(item);
            }
        }
        entry += ENTRY;
    }
    return entry;
}

// A workgroup is one of the 64 squares of 8 x 8 pixels in a tile.
@compute @workgroup_size(8, 8)
fn draw(@builtin(workgroup_id) square: vec3u, @builtin(local_invocation_id) within: vec3u) {
    let tile = globals.tiles + square.y * 4u;
    let at = vec2(words[tile], words[tile + 1u]) + vec2(square.x % 8u, square.x / 8u) * 8u + within.xy;
    if any(at >= globals.size) {
        return;
    }
    var whole = vec4(globals.background.rgb, 1.0) * globals.background.a;
    // The last unclipped sheet, which waits for those that are clipped to it.
    var base = vec4(0.0);
    var base_index = NONE;
    var entry = words[tile + 2u];
    while entry < words[tile + 3u] {
        let index = items[words[entry]].sheet;
        entry = draw_sheet(entry, words[tile + 3u], vec2f(at) + 0.5);
        let drawn = vec4(sheet.rgb, 1.0 - sheet.w);
        if base_of(index) == index {
            if base_index != NONE {
                whole = blend(base, whole, base_index);
            }
            base = drawn;
            base_index = index;
        } else if base_of(index) == base_index {
            base = blend(drawn, base, index);
        }
    }
    if base_index != NONE {
        whole = blend(base, whole, base_index);
    }
    textureStore(picture, at, quantize(whole));
}
