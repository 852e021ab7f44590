//! Order, holds, fills and layers.

use serde_json::{Value, json};

use crate::support::*;

fn square(color: &str, more: Value) -> Value {
    fill(json!([rectangle(50.0, 50.0, 150.0, 150.0)]), merged(json!({"color": color}), more))
}

#[test]
fn strokes_and_fills_stack_in_the_order_drawn() {
    let line = stroke(json!({"size": 10}), json!([[0, 100, 1], [256, 100, 1]]), json!({"id": "line"}));
    let document = sheet(json!([square("#00ff00", json!({})), line, square("#ff000080", json!({}))]));
    assert_eq!(
        [100, 120].map(|y| picture(&document, 0).pixel(100, y)),
        [[128, 0, 0, 255], [128, 127, 0, 255]]
    );
    let restacked = |to: &str| {
        picture(&edit(&document, on_art("orderMarks", json!({"marks": ["line"], "to": to}))), 0)
            .pixel(100, 100)
    };
    assert_eq!(["forward", "backward"].map(restacked), [[0, 0, 0, 255], [128, 127, 0, 255]]);
    assert_eq!(
        alpha(&picture(&edit(&document, on_art("removeMarks", json!({"marks": ["line"]}))), 0), 20, 100),
        0
    );
}

#[test]
fn a_drawing_holds_until_the_next() {
    let document =
        sheet(json!([square("#0000ff", json!({"frame": 6})), square("#ff0000", json!({"frame": 2}))]));
    let (red, blue) = ([255, 0, 0, 255], [0, 0, 255, 255]);
    assert_eq!(
        [1, 2, 5, 6, 99].map(|frame| picture(&document, frame).pixel(99, 99)),
        [[0; 4], red, red, blue, blue]
    );
    assert_eq!(document.frame_count(), 7);
}

#[test]
fn a_fill_covers_its_exact_area_across_tiles_and_beyond_the_canvas() {
    let triangle =
        picture(&sheet(fill(json!([[[10.3, 20.7], [240.1, 70.2], [100.9, 230.4]]]), json!({}))), 0);
    assert!((ink(&triangle) - (229.8 * 209.7 - 49.5 * 90.6) / 2.0).abs() < 0.5);
    assert_eq!(
        ink(&picture(&sheet(fill(json!([rectangle(-9e5, -9e5, 9e5, 128.0)]), json!({}))), 0)),
        256.0 * 128.0
    );
}

#[test]
fn holes_stay_open_whichever_way_they_run_and_wherever_they_overlap() {
    let outline = rectangle(0.0, 0.0, 100.0, 100.0);
    let inked = |contours| ink(&picture(&sheet(fill(contours, json!({}))), 0));
    assert_eq!(
        inked(json!([outline, rectangle(10.0, 10.0, 20.0, 20.0), rectangle(40.0, 10.0, 30.0, 20.0)])),
        9800.0
    );
    assert_eq!(
        inked(json!([
            outline,
            rectangle(10.0, 10.0, 30.0, 20.0),
            rectangle(20.0, 10.0, 40.0, 20.0),
            rectangle(90.0, 0.0, 120.0, 10.0)
        ])),
        9600.0
    );
}

#[test]
fn a_gradient_runs_between_its_stops() {
    let ramp = |shape: Value| {
        let gradient = json!({"shape": shape, "transform": [40, 0, 0, 40, 100.5, 100.5], "stops": [[0, "#000000"], [1, "#c80000"]]});
        picture(&sheet(square("#000000", json!({"color": null, "gradient": gradient}))), 0)
    };
    assert_eq!([60, 110, 145].map(|x| ramp(json!("linear")).pixel(x, 70)[0]), [0, 50, 200]);
    assert_eq!(
        [90, 120, 130].map(|x| ramp(json!({"radial": {"focus": [0.5, 0]}})).pixel(x, 100)[0]),
        [100, 0, 100]
    );
}

#[test]
fn layers_blend_fade_clip_and_hide() {
    let top =
        fill(json!([rectangle(100.0, 100.0, 200.0, 200.0)]), json!({"layer": "top", "color": "#80ff00"}));
    let two = sheet(json!([square("#ff8080", json!({})), {"op": "addLayer", "id": "top"}, top.clone(), top]));
    let styled = |style: Value| edit(&two, merged(json!({"op": "setLayer", "layer": "top"}), style));
    let overlap_and_beyond =
        |style: Value| [120, 180].map(|at| picture(&styled(style.clone()), 0).pixel(at, at));
    assert_eq!(overlap_and_beyond(json!({"blend": "multiply"})), [[128, 128, 0, 255], [128, 255, 0, 255]]);
    assert_eq!(overlap_and_beyond(json!({"blend": "screen"})), [[255, 255, 128, 255], [128, 255, 0, 255]]);
    assert_eq!(overlap_and_beyond(json!({"opacity": 0.25})), [[223, 160, 96, 255], [128, 255, 0, 64]]);
    assert_eq!(overlap_and_beyond(json!({"clip": true})), [[128, 255, 0, 255], [0; 4]]);
    assert_eq!(overlap_and_beyond(json!({"hidden": true})), [[255, 128, 128, 255], [0; 4]]);
    let base_hidden =
        edit(&styled(json!({"clip": true})), json!({"op": "setLayer", "layer": "art", "hidden": true}));
    assert_eq!(ink(&picture(&base_hidden, 0)), 0.0);
}

#[test]
fn the_bucket_leaves_no_seam_against_the_bare_edge_of_a_fill() {
    let leaning = fill(json!([[[0, 0], [110.3, 0], [151.6, 256], [0, 256]]]), json!({}));
    let poured = |color: &str| {
        picture(&sheet(json!([leaning, on_art("bucketFill", json!({"at": [200, 100], "color": color}))])), 0)
    };
    assert!(poured("#0000ff").pixels.iter().all(|pixel| pixel[3] == 255));
    // Paint that shows through would make a dark band where it lapped over.
    let thin = poured("#0000ff80");
    assert!((0..256).all(|y| thin.pixel(108 + y * 41 / 256, y) == RED));
}
