//! Keys, forward kinematics and skinning, against answers worked out apart from the product.

use glam::{DMat3, DVec2};
use lightbox_core::query::inspect;
use serde_json::json;

use crate::corpus::marks;
use crate::support::*;

#[test]
fn skinned_points_match_plain_matrix_arithmetic() {
    let rest = [[30.0, 120.0], [120.0, 140.0], [140.0, 110.0], [220.0, 131.0]];
    let shares = [0.0, 0.25, 0.8, 1.0];
    let weights = json!({"weights": {"upper": shares.map(|share| 3.0 * (1.0 - share)), "lower": shares.map(|share| 3.0 * share)}});
    let document = sheet(json!([
        arm(),
        stroke(json!({"size": 2}), json!(rest.map(|[x, y]| [x, y, 1.0])), weights),
        key(0, json!({"upper": {"rotate": 10}, "lower": {"rotate": -40}})),
        key(8, json!({"upper": {"rotate": 34}, "lower": {"rotate": 120}})),
    ]));
    let about = |x: f64, degrees: f64| {
        let pivot = DMat3::from_translation(DVec2::new(x, 128.0));
        pivot * DMat3::from_angle(degrees.to_radians()) * pivot.inverse()
    };
    let (upper, lower) = (about(28.0, 25.0), about(28.0, 25.0) * about(128.0, 60.0));
    for ((posed, rest), share) in points(&document, 5, 0).into_iter().zip(rest).zip(shares) {
        assert_near(posed, (upper * (1.0 - share) + lower * share).transform_point2(rest.into()).into());
    }
}

#[test]
fn each_ease_has_its_shape_and_ends_hold() {
    for (ease, share) in
        [("linear", 0.25), ("easeIn", 0.0625), ("easeOut", 0.4375), ("easeInOut", 0.15625), ("hold", 0.0)]
    {
        let first = merged(key(4, json!({"upper": {"translate": [0, 0]}})), json!({"ease": ease}));
        let document = sheet(json!([arm(), key(8, json!({"upper": {"translate": [0, 64]}})), first]));
        assert_eq!(
            [0, 5, 8, 30].map(|frame| tip(&document, frame, "upper").y - 128.0),
            [0.0, 64.0 * share, 64.0, 64.0],
            "{ease}"
        );
    }
}

#[test]
fn only_the_channels_named_get_a_key() {
    let keys = [
        key(0, json!({"upper": {"rotate": 0}})),
        key(2, json!({"upper": {"translate": [5, 0]}})),
        key(4, json!({"upper": {"rotate": 180}})),
    ];
    assert_near(tip(&sheet(json!([arm(), keys])), 2, "upper"), [33.0, 228.0]);
}

#[test]
fn a_child_follows_the_stretched_tip_and_inherits_only_the_scale_across() {
    let posed = |upper, lower| {
        tip(&sheet(json!([arm(), key(0, json!({"upper": upper, "lower": lower}))])), 0, "lower")
    };
    assert_near(posed(json!({"scale": [2, 1]}), json!({})), [328.0, 128.0]);
    assert_near(posed(json!({"scale": [2, 0.5]}), json!({"rotate": 90})), [228.0, 178.0]);
    assert_near(posed(json!({"rotate": 90}), json!({"translate": [10, 0]})), [28.0, 338.0]);
    assert_near(posed(json!({"scale": [1, -1]}), json!({"rotate": 90})), [128.0, 28.0]);
    assert_near(posed(json!({"scale": [-1, 1]}), json!({})), [-172.0, 128.0]);
}

#[test]
fn a_mirrored_bone_mirrors_every_pixel() {
    let posed = |scale| {
        picture(
            &sheet(json!([arm(), marks(json!({"lower": 1})), key(0, json!({"upper": {"scale": scale}}))])),
            0,
        )
    };
    assert_eq!(posed([1, -1]), rearranged(&posed([1, 1]), |x, y| (x, 255 - y)));
}

#[test]
fn degenerate_rigs_stay_finite() {
    let bones =
        [bone("dot", None, [128, 128], [128, 128]), bone("child", Some("dot"), [128, 128], [128, 128])];
    let keys = [
        key(0, json!({"dot": {"scale": [1, 1]}, "child": {"rotate": 180}})),
        key(2, json!({"dot": {"scale": [-1, -1]}})),
    ];
    let document = sheet(json!([bones, marks(json!({})), bind(), keys]));
    let flat = edit(
        &document,
        json!([
            on_art("commitPose", json!({"frame": 1})),
            on_art("setFrozen", json!({"frame": 1, "frozen": false}))
        ]),
    );
    for frame in 0..3 {
        assert!(points(&reloaded(&flat), frame, 0).iter().all(|point| point.is_finite()));
        assert_eq!(picture(&edit(&flat, bake(0, 2)), frame), picture(&flat, frame));
    }
}

#[test]
fn binding_to_chosen_bones_and_marks_leaves_the_rest() {
    let line = |id: &str| stroke(json!({"size": 2}), json!([[28, 128, 1], [228, 128, 1]]), json!({"id": id}));
    let document = sheet(json!([
        arm(),
        line("a"),
        line("b"),
        merged(bind(), json!({"bones": ["lower"], "marks": ["b"]}))
    ]));
    let weights: Vec<_> = inspect(&document, 0, true)
        .layers
        .remove(0)
        .strokes
        .into_iter()
        .map(|stroke| stroke.weights)
        .collect();
    assert_eq!(json!(weights), json!([{}, {"lower": [1.0, 1.0]}]));
}

#[test]
fn a_committed_drawing_is_frozen_and_can_be_posed_on_with_its_new_marks() {
    let line = stroke(json!({"size": 8, "grain": 0.6}), json!([[28, 128, 1], [228, 128, 1]]), json!({}));
    let keys = [0, 90, 180].map(|degrees| key(degrees, json!({"lower": {"rotate": degrees}})));
    let live = sheet(json!([arm(), line, bind(), keys]));
    let committed = reloaded(&edit(&live, on_art("commitPose", json!({"frame": 90}))));
    assert_eq!(picture(&committed, 180), picture(&live, 90));
    assert_eq!(picture(&committed, 45), picture(&live, 45));

    let fold =
        stroke(json!({"size": 2}), json!([[138, 200, 1]]), json!({"frame": 90, "weights": {"lower": 1}}));
    let thawed = edit(&committed, json!([fold, on_art("setFrozen", json!({"frame": 90, "frozen": false}))]));
    assert_near(points(&thawed, 90, 1)[0], [138.0, 200.0]);
    assert_near(points(&thawed, 180, 1)[0], [56.0, 138.0]);
    assert_near(*points(&thawed, 180, 0).last().unwrap(), [28.0, 128.0]);
}
