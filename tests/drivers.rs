//! Drivers: correctives, morphs, driven poses and symbols.

use glam::DVec2;
use lightbox_core::Document;

use serde_json::{Value, json};

use crate::support::*;

fn at_stop(stop: &str, edits: Value) -> Value {
    into(json!({"stop": stop}), edits)
}

fn lowered(stop: &str, by: f64) -> Value {
    at_stop(stop, json!([{"op": "moveMarks", "translate": [0, by]}]))
}

fn stop(id: &str, driver: &str, at: Value) -> Value {
    json!({"op": "addStop", "id": id, "driver": driver, "at": at})
}

/// A line on `upper`, and a driver on the elbow, which is at -90 degrees on frame 0 and turns 10 each frame.
fn elbow() -> Document {
    sheet(json!([
        arm(), line(&[[20, 50], [120, 50]], json!({"weights": {"upper": 1}})),
        {"op": "addDriver", "id": "elbow", "bone": "lower"},
        key(0, json!({"lower": {"rotate": -90}})), key(36, json!({"lower": {"rotate": 270}})),
    ]))
}

fn height(document: &Document, frame: u32) -> f64 {
    ((points(document, frame, 0)[0].y - 50.0) * 1e6).round() / 1e6
}

#[test]
fn correctives_blend_between_stops_both_ways_hold_beyond_them_and_add_up() {
    let one = edit(
        &elbow(),
        json!([
            stop("a", "elbow", json!(80)),
            lowered("a", 8.0),
            stop("b", "elbow", json!(-40)),
            lowered("b", -4.0)
        ]),
    );
    assert_eq!([0, 7, 9, 13, 17, 30].map(|frame| height(&one, frame)), [-4.0, -2.0, 0.0, 4.0, 8.0, 8.0]);
    let inserted = edit(&one, stop("c", "elbow", json!(40)));
    assert!((0..30).all(|frame| height(&inserted, frame) == height(&one, frame)));
    let two = reloaded(&edit(&inserted, json!([lowered("c", 6.0), dial(), lowered("turn", 100.0)])));
    assert_eq!([11, 13, 15, 17].map(|frame| height(&two, frame) - 100.0), [5.0, 10.0, 9.0, 8.0]);
    assert_eq!(
        edit(&two, json!([{"op": "removeDriver", "id": "turn"}, {"op": "removeStop", "id": "c"}])).armature,
        one.armature
    );
    assert_refused(&one, stop("d", "elbow", json!(0)), "at rest");
    assert_refused(&one, stop("d", "elbow", json!(80)), "already has a stop");
}

#[test]
fn a_joint_driver_reads_the_solved_angle_and_is_smooth_through_a_half_turn() {
    let fixed = edit(&elbow(), json!([stop("a", "elbow", json!(360)), lowered("a", 360.0)]));
    let turned = |degrees: i32| height(&edit(&fixed, key(0, json!({"lower": {"rotate": degrees}}))), 0);
    assert_eq!([turned(179), turned(181)], [179.0, 181.0]);
    let aimed = edit(
        &fixed,
        json!([bone("goal", None, [128, 228], [138, 228]), {"op": "addAim", "id": "aim", "bone": "lower", "target": "goal"}]),
    );
    assert_eq!(height(&aimed, 9), 90.0);
}

#[test]
fn a_pad_adds_its_axes_and_a_corner_corrects_their_sum() {
    let pad = edit(
        &elbow(),
        json!([
            {"op": "addDriver", "id": "pad", "min": -1, "max": 1, "minY": -1, "maxY": 1},
            stop("x", "pad", json!([1, 0])), lowered("x", 10.0), stop("y", "pad", json!([0, 1])), lowered("y", 4.0),
            stop("corner", "pad", json!([1, 1])), lowered("corner", -8.0),
        ]),
    );
    let at = |x: f64, y: f64| {
        height(&edit(&pad, json!({"op": "keyPose", "frame": 0, "dials": {"pad": [x, y]}})), 0)
    };
    assert_eq!(
        [at(1.0, 0.0), at(0.0, 1.0), at(1.0, 1.0), at(0.5, 0.5), at(-1.0, 1.0), at(9.0, 0.0)],
        [10.0, 4.0, 6.0, 5.0, 4.0, 10.0]
    );
}

/// A line from weights (1, 0) to (0, 1), whose far end is 10 lower at the stop.
fn sloped() -> Document {
    let slant = json!({"op": "moveMarks", "pivot": [28, 128], "rotate": 0.1f64.atan().to_degrees(), "scale": [1.01f64.sqrt(), 1]});
    sheet(json!([
        arm(),
        line(&[[28, 128], [128, 128]], json!({"weights": {"upper": [1, 0], "lower": [0, 1]}})),
        dial(),
        at_stop("turn", json!([slant]))
    ]))
}

#[test]
fn a_point_put_between_two_others_gets_the_mean_of_their_weights_and_offsets() {
    let cut = edit(&sloped(), on_art("cutMarks", json!({"region": rectangle(78.0, 0.0, 256.0, 256.0)})));
    let piece = &marks_of(&cut)[0];
    assert_eq!(piece.weights.as_ref().unwrap().row(1), [0.5, 0.5]);
    assert_near(piece.fixes[0].shifts[1].truncate(), [0.0, 5.0]);
}

#[test]
fn a_corrective_survives_later_edits_to_its_stroke() {
    let ends_at = |script: Value, expected: [f64; 2]| {
        let edited = reloaded(&edit(&sloped(), script.clone()));
        let end = *points(&edited, 4, 0).last().unwrap();
        assert!(end.distance(expected.into()) < 1e-6, "{script}: {end}");
    };
    ends_at(bind(), [128.0, 138.0]);
    ends_at(
        on_art(
            "repair",
            json!({"mode": "push", "path": [[50, 128, 1], [50, 140, 1]], "radius": 15, "strength": 1}),
        ),
        [128.0, 138.0],
    );
    ends_at(on_art("erase", json!({"path": [[60, 128, 1]], "size": 9})), [128.0, 138.0]);
    ends_at(
        on_art(
            "paintWeights",
            json!({"bone": "lower", "mode": "add", "path": [[70, 128, 1]], "radius": 9, "strength": 1}),
        ),
        [128.0, 138.0],
    );
    ends_at(on_art("moveMarks", json!({"pivot": [28, 128], "rotate": 90})), [18.0, 228.0]);
    ends_at(
        json!([{"op": "setBone", "id": "lower", "name": "forearm"}, {"op": "splitBone", "id": "upper", "into": "mid"}]),
        [128.0, 138.0],
    );
    ends_at(
        json!([
            on_art("commitPose", json!({"frame": 2})),
            on_art("setFrozen", json!({"frame": 2, "frozen": false}))
        ]),
        [128.0, 138.0],
    );
    ends_at(
        json!([on_art("addDrawing", json!({"frame": 8, "copyOf": 0})), {"op": "inbetween", "layer": "art", "from": 0, "to": 8}]),
        [128.0, 138.0],
    );
}

#[test]
fn a_fill_is_erased_where_it_shows_and_a_new_line_takes_the_fixes_beneath_it() {
    let moved = sheet(json!([
        arm(),
        fill(json!([rectangle(40.0, 40.0, 120.0, 100.0)]), json!({"weights": {"upper": 1}})),
        dial(),
        lowered("turn", 50.0)
    ]));
    let rubbed = edit(&moved, on_art("erase", json!({"frame": 4, "path": [[80, 120, 1]], "size": 10})));
    assert_eq!([alpha(&picture(&rubbed, 4), 80, 120), alpha(&picture(&rubbed, 0), 80, 70)], [0, 0]);
    let lined = edit(
        &moved,
        json!([line(&[[60, 120], [100, 120]], json!({})), on_art("attachMarks", json!({"frame": 4}))]),
    );
    assert_eq!(
        [points(&lined, 4, 0)[0], points(&lined, 0, 0)[0]],
        [DVec2::new(60.0, 120.0), DVec2::new(60.0, 70.0)]
    );
}

#[test]
fn what_is_drawn_erased_or_recoloured_at_a_stop_blends_in_and_leaves_the_rest_pose_alone() {
    let plain = sheet(json!([
        line(&[[20, 50], [200, 50]], json!({})),
        line(&[[20, 100], [200, 100]], json!({})),
        dial()
    ]));
    let changed = edit(
        &plain,
        at_stop(
            "turn",
            json!([
                line(&[[20, 200], [200, 200]], json!({})), {"op": "erase", "path": [[100, 50, 1]], "size": 20},
                {"op": "recolorMarks", "marks": ["s2"], "color": "#c80000"},
            ]),
        ),
    );
    let [rest, half, full] = [0, 2, 4].map(|frame| picture(&reloaded(&changed), frame));
    assert_eq!(rest, picture(&plain, 0));
    assert_eq!([alpha(&full, 100, 50), alpha(&full, 40, 50), alpha(&full, 100, 200)], [0, 255, 255]);
    assert!(
        [50, 200].into_iter().all(|y| (100..220).contains(&alpha(&half, 100, y)))
            && alpha(&half, 40, 50) > 235
    );
    assert_eq!(half.pixel(100, 100), [100, 0, 0, 255]);
    assert_eq!(picture(&edit(&changed, bake(0, 4)), 2), half);
    assert_eq!(marks_of(&edit(&changed, json!({"op": "removeStop", "id": "turn"}))), marks_of(&plain));
}

#[test]
fn redrawing_lays_a_line_and_the_fill_under_it_onto_the_path() {
    let shape = json!([
        fill(json!([rectangle(20.0, 50.0, 220.0, 150.0)]), json!({})),
        line(&[[20, 50], [220, 50]], json!({})),
        dial()
    ]);
    let redraw = json!({"op": "repair", "mode": "redraw", "path": [[80, 50, 1], [120, 30, 1], [160, 50, 1]], "radius": 30, "strength": 1});
    let redrawn = edit(&sheet(shape), at_stop("turn", json!([redraw])));
    let image = picture(&redrawn, 4);
    assert_eq!(
        [image.pixel(120, 31), image.pixel(120, 40), image.pixel(30, 50)],
        [[0, 0, 0, 255], [255, 0, 0, 255], [0, 0, 0, 255]]
    );
    assert_eq!(alpha(&picture(&redrawn, 0), 120, 40), 0);
}

#[test]
fn a_morph_depends_on_neither_direction_nor_pieces() {
    let reversed = json!([line(&[[150, 70], [50, 70]], json!({}))]);
    let pieces = json!([line(&[[150, 70], [101, 70]], json!({})), line(&[[50, 70], [99, 70]], json!({}))]);
    for extreme in [reversed, pieces] {
        let morph = sheet(json!([
            line(&[[50, 50], [150, 50]], json!({})),
            dial(),
            at_stop("turn", json!([{"op": "removeMarks", "marks": ["s1"]}])),
            at_stop("turn", extreme),
            on_art("matchStop", json!({"stop": "turn"})),
        ]));
        let halfway = points(&morph, 2, 0);
        assert!(
            marks_of(&morph).len() == 1
                && halfway.iter().all(|point| (point.y - 60.0).abs() < 1e-6)
                && halfway.is_sorted_by(|a, b| a.x < b.x)
        );
        assert!((halfway[0].distance(halfway[halfway.len() - 1]) - 100.0).abs() < 0.5);
    }
}

#[test]
fn driven_poses_add_to_keys_follow_one_another_and_refuse_cycles() {
    let drive =
        |stop: &str, bone: &str| json!({"op": "drivePose", "stop": stop, "bones": {bone: {"rotate": 40}}});
    let chained = sheet(json!([
        arm(), bone("flap", None, [0, 0], [10, 0]),
        {"op": "addDriver", "id": "elbow", "bone": "lower"}, stop("bent", "elbow", json!(80)), drive("bent", "flap"),
        dial(), drive("turn", "lower"), key(0, json!({"lower": {"rotate": 20}})),
    ]));
    assert_eq!(
        [
            solved_turn(&chained, 2, "lower"),
            solved_turn(&chained, 2, "flap"),
            solved_turn(&chained, 4, "flap")
        ],
        [40.0, 20.0, 30.0]
    );
    assert_refused(&chained, drive("bent", "lower"), "cycle");
    assert_refused(
        &chained,
        json!([{"op": "addDriver", "id": "back", "bone": "flap"}, stop("up", "back", json!(9)), drive("up", "lower")]),
        "cycle",
    );
    assert_refused(
        &chained,
        json!({"op": "addAim", "id": "aim", "bone": "lower", "target": "flap"}),
        r#""flap" moves "lower""#,
    );
    let sprung = edit(&chained, json!({"op": "addSpring", "id": "s", "bones": ["flap"]}));
    let baked = edit(&sprung, json!({"op": "bakeConstraint", "id": "s"}));
    assert!(
        (0..5)
            .all(|frame| (solved_turn(&baked, frame, "flap") - solved_turn(&sprung, frame, "flap")).abs()
                < 1e-9)
    );
    let without = edit(&chained, json!({"op": "removeBone", "id": "lower"}));
    assert!(reloaded(&without).armature.drivers.len() == 1 && !without.armature.drivers[0].poses());
}

/// The symbols `a`, `b` and `c` are dots at x = 150, 170 and 190.
pub fn dots() -> Value {
    let dot = |(symbol, x): (&str, i32)| {
        into(json!({"symbol": {"swap": "dot", "symbol": symbol}}), json!([line(&[[x, 128]], json!({}))]))
    };
    json!([arm(), {"op": "addSwap", "id": "dot", "bone": "lower", "symbols": ["a", "b", "c"]}, ([("a", 150), ("b", 170), ("c", 190)].map(dot))])
}

#[test]
fn one_symbol_shows_by_key_or_by_step_and_rides_its_bone() {
    let shown = |document: &Document| [0, 1, 2, 3, 4].map(|frame| points(document, frame, 0)[0].x);
    let driven = sheet(
        json!([dots(), dial(), {"op": "driveSymbol", "driver": "turn", "swap": "dot", "steps": [[0.25, "b"], [1, "c"]]}]),
    );
    assert_eq!(shown(&driven), [150.0, 170.0, 170.0, 170.0, 190.0]);
    let keys = [(0, None), (1, Some("c")), (3, None)]
        .map(|(frame, symbol)| json!({"op": "keyPose", "frame": frame, "symbols": {"dot": symbol}}));
    let keyed = edit(&driven, json!(keys));
    assert_eq!(shown(&reloaded(&keyed)), [150.0, 190.0, 190.0, 170.0, 190.0]);
    assert_near(points(&edit(&keyed, key(0, json!({"lower": {"rotate": 90}}))), 1, 0)[0], [128.0, 190.0]);
    let renamed = edit(
        &keyed,
        json!([{"op": "renameSymbol", "swap": "dot", "symbol": "c", "name": "z"}, {"op": "setSwap", "id": "dot", "name": "spot"}]),
    );
    assert_eq!(shown(&reloaded(&renamed)), shown(&keyed));
    assert_eq!(
        shown(&reloaded(&edit(&keyed, json!({"op": "removeSymbol", "swap": "dot", "symbol": "b"})))),
        [150.0, 190.0, 190.0, 150.0, 190.0]
    );
    assert_eq!(shown(&reloaded(&edit(&keyed, json!({"op": "removeSwap", "id": "dot"})))), [150.0; 5]);
    let rubbed = edit(
        &keyed,
        on_art("erase", json!({"path": [[140, 128, 1], [200, 128, 1]], "size": 20, "mode": "whole"})),
    );
    assert_eq!(marks_of(&rubbed).len(), 2);
    let followed =
        edit(&keyed, at_stop("turn", json!([{"op": "moveMarks", "marks": ["s3"], "translate": [0, 8]}])));
    assert_eq!(points(&followed, 3, 0)[0], DVec2::new(170.0, 134.0));
}

#[test]
fn inside_a_symbol_the_tools_leave_the_face_alone_and_a_new_mark_keeps_its_shape_in_a_turn() {
    let face = sheet(json!([
        fill(json!([rectangle(130.0, 90.0, 220.0, 170.0)]), json!({"id": "face"})),
        dots(),
        dial()
    ]));
    let (symbol, rub) = (
        json!({"symbol": {"swap": "dot", "symbol": "a"}}),
        json!([{"op": "erase", "path": [[150, 128, 1]], "size": 30}]),
    );
    let rubbed = edit(&face, into(symbol.clone(), rub));
    assert!(marks_of(&rubbed).len() == 3 && marks_of(&rubbed)[0] == marks_of(&face)[0]);
    let turned = edit(
        &face,
        at_stop(
            "turn",
            json!([{"op": "moveMarks", "marks": ["s2"], "translate": [20, 0]}, {"op": "moveMarks", "marks": ["face"], "translate": [0, 9]}]),
        ),
    );
    let drawn = edit(&turned, into(symbol, json!([line(&[[132, 92], [218, 92], [218, 168]], json!({}))])));
    assert!(
        points(&drawn, 4, 1)
            .iter()
            .zip(points(&drawn, 0, 1))
            .all(|(turned, rest)| turned.distance(rest + DVec2::X * 20.0) < 0.02)
    );
}

#[test]
fn erasing_a_fill_at_a_stop_fades_only_the_bite() {
    let plain = sheet(json!([fill(json!([rectangle(40.0, 40.0, 200.0, 200.0)]), json!({})), dial()]));
    let bitten = edit(&plain, at_stop("turn", json!([{"op": "erase", "path": [[120, 120, 1]], "size": 40}])));
    let [rest, half, full] = [0, 2, 4].map(|frame| picture(&bitten, frame));
    assert!(worst(&rest, &picture(&plain, 0)) <= 1.0);
    assert_eq!([alpha(&half, 60, 60), alpha(&half, 120, 120), alpha(&full, 120, 120)], [255, 191, 0]);
}

#[test]
fn a_gradient_goes_along_with_its_fill_at_a_stop() {
    let gradient = json!({"shape": "linear", "transform": [40, 0, 0, 40, 20, 0], "stops": [[0, "#ff0000"], [1, "#0000ff"]]});
    let start = sheet(json!([
        dial(),
        fill(json!([rectangle(20.0, 20.0, 60.0, 50.0)]), json!({"color": null, "gradient": gradient}))
    ]));
    let shift = on_art("moveMarks", json!({"translate": [90, 10], "rotate": 20}));
    let at_stop = edit(&start, into(json!({"stop": "turn"}), json!([shift])));
    assert!(worst(&picture(&at_stop, 4), &picture(&edit(&start, shift), 0)) <= 3.0);
    assert_eq!(picture(&at_stop, 0), picture(&start, 0));
}
