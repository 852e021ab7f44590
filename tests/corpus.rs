//! Scenes that between them use every feature of the renderer. Both back ends are held to them.

use lightbox_core::Document;
use lightbox_core::brush::Texture;
use serde_json::{Value, json};

use crate::support::*;

/// The texture `wedge`: solid at its left edge and fading rightward, with a notch in its top right.
pub fn wedge() -> Value {
    let texel = |at: u32| if at % 24 > 12 && at / 24 < 6 { 0 } else { 255 - (at % 24 * 8) as u8 };
    json!({"op": "addTexture", "id": "wedge", "image": Texture::new(24, 16, (0..24 * 16).map(texel).collect()).unwrap()})
}

/// One brush for each way in which a dab can be drawn.
pub fn brushes() -> Vec<Value> {
    vec![
        json!({"size": 3, "hardness": 1}),
        json!({"size": 30, "hardness": 0.2, "flow": 0.3, "opacity": 0.8}),
        json!({"size": 9, "scatter": 1.2, "sizeJitter": 0.6, "flowJitter": 0.7, "spacing": 0.3}),
        json!({"size": 18, "grain": 0.9, "flow": 0.4, "scatter": 0.2}),
        json!({"size": 20, "roundness": 0.25, "angle": 35, "angleJitter": 20, "aim": "path", "spacing": 0.2}),
        json!({"size": 22, "tip": "wedge", "angle": 10, "spacing": 0.4, "sizeJitter": 0.7}),
        json!({"size": 14, "hueJitter": 60, "saturationJitter": 0.3, "valueJitter": 0.3, "spacing": 0.4}),
        json!({"size": 16, "grain": 1, "paper": "wedge", "grainSize": 0.7, "tip": "wedge", "scatter": 0.4, "hueJitter": 20}),
    ]
}

/// A wavy, tapered path from x = 60 to 190, about `y`.
pub fn wave(y: f64) -> Value {
    let point = |step: i32| {
        let t = f64::from(step) / 10.0;
        json!([60.3 + 13.0 * f64::from(step), y + 9.0 * (t * 7.0).sin(), 0.3 + 2.8 * t * (1.0 - t)])
    };
    (0..=10).map(point).collect()
}

/// Fills, gradients, a stroke of every brush, an erasure and a cut, within 90 px of the middle.
pub fn marks(weights: Value) -> Value {
    let stops = json!([[0, "#ff8000"], [0.5, "#0080ff80"], [0.5, "#20c040"], [1, "#000000"]]);
    let gradient = |shape: Value| json!({"color": null, "weights": weights, "gradient": {"shape": shape, "transform": [50, 10, -8, 30, 120, 125], "stops": stops}});
    let strokes = brushes().into_iter().zip(0..).map(|(brush, row)| {
        stroke(brush, wave(72.0 + 16.0 * f64::from(row)), json!({"color": "#b03060e0", "weights": weights}))
    });
    json!([
        wedge(),
        fill(
            json!([
                [[70.2, 60.5], [190, 75.25], [150.7, 190], [64, 170]],
                rectangle(100.5, 100.0, 120.0, 120.3)
            ]),
            gradient(json!("linear"))
        ),
        fill(
            json!([[[130, 90], [200.1, 130], [120, 180.9]]]),
            gradient(json!({"radial": {"focus": [0.4, -0.3]}}))
        ),
        fill(
            json!([[[60, 120], [110, 110.6], [90.4, 160]]]),
            json!({"color": "#20408090", "weights": weights})
        ),
        strokes.collect::<Value>(),
        on_art(
            "erase",
            json!({"path": [[90, 70, 1], [100, 130, 0.6], [92, 190, 1]], "size": 13, "hardness": 0.7})
        ),
    ])
}

/// Each scene, and the frame to draw.
pub fn scenes() -> Vec<(&'static str, Document, u32)> {
    let flat = sheet(marks(json!({})));
    let rigged = edit(&flat, json!([arm(), bind(), key(0, json!({"lower": {"rotate": 0}}))]));
    let posed = |pose: Value| edit(&rigged, key(4, pose));
    let cut =
        edit(&flat, on_art("cutMarks", json!({"region": [[140.3, 0], [256, 0], [256, 256], [120, 256]]})));
    let layer = |id: &str, style: Value, mark: Value| json!([{"op": "addLayer", "id": id}, merged(json!({"op": "setLayer", "layer": id}), style), mark]);
    let band = |id: &str, top: f64, color: &str| {
        fill(json!([rectangle(10.5, top, 240.0, top + 50.3)]), json!({"layer": id, "color": color}))
    };
    let layered = json!([
        {"op": "setCanvas", "width": 250, "height": 203, "background": "#f0e0d0c0"},
        layer("clipped", json!({"clip": true, "blend": "multiply", "opacity": 0.8}), band("clipped", 60.0, "#40c0ff")),
        layer("screen", json!({"blend": "screen"}), band("screen", 100.0, "#804020d0")),
        layer("faint", json!({"opacity": 0.5}), stroke(json!({"size": 40}), wave(160.0), json!({"layer": "faint"}))),
    ]);
    let rub = on_art("erase", json!({"frame": 4, "path": [[190, 60, 1], [230, 200, 0.5]], "size": 16}));
    vec![
        ("bent", posed(json!({"upper": {"rotate": -20}, "lower": {"rotate": 130}})), 3),
        (
            "stretched",
            posed(json!({"upper": {"scale": [0.4, 1.3]}, "lower": {"scale": [3.4, 0.6], "rotate": 15}})),
            4,
        ),
        (
            "mirrored",
            posed(json!({"upper": {"scale": [-1, 1], "translate": [200, 0]}, "lower": {"rotate": 40}})),
            4,
        ),
        (
            "pieces",
            edit(&cut, on_art("orderMarks", json!({"marks": ["f1.1", "s5.1", "s7.2"], "to": "front"}))),
            0,
        ),
        ("layers", edit(&flat, layered), 0),
        ("erased while stretched", edit(&posed(json!({"lower": {"scale": [2.5, 1]}})), rub), 4),
        ("flat", flat, 0),
    ]
}
