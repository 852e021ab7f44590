// Joins sheets into the picture, and quantises it. Colours are premultiplied.

const MULTIPLY = 1u;
const SCREEN = 2u;

fn base_of(index: u32) -> u32 {
    return words[globals.sheets + index * 3u + 2u];
}

// Source-over, or source-atop for a clipped sheet, with the blend mode and opacity of sheet `index`.
fn blend(whole: vec4f, under: vec4f, index: u32) -> vec4f {
    let source = whole * number(globals.sheets + index * 3u);
    let mode = words[globals.sheets + index * 3u + 1u];
    var mixed = source.rgb * under.a;
    if mode == MULTIPLY {
        mixed = source.rgb * under.rgb;
    } else if mode == SCREEN {
        mixed += under.rgb * source.a - source.rgb * under.rgb;
    }
    let atop = vec4(under.rgb * (1.0 - source.a) + mixed, under.a);
    return select(atop, atop + source * (1.0 - under.a), base_of(index) == index);
}

fn quantize(pixel: vec4f) -> vec4f {
    let bytes = floor(saturate(vec4(pixel.rgb / select(max(pixel.a, 1e-6), 1.0, globals.premultiplied != 0u), pixel.a)) * 255.0 + 0.5);
    return select(bytes / 255.0, vec4(0.0), bytes.a == 0.0);
}
