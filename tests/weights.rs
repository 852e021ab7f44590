//! The weight brush, locks, and the edits that change weights as a whole.

use lightbox_core::Document;
use serde_json::{Value, json};

use crate::support::*;

fn paint(bone: &str, mode: &str, path: Value, more: Value) -> Value {
    merged(
        on_art(
            "paintWeights",
            json!({"bone": bone, "mode": mode, "path": path, "radius": 20, "strength": 1}),
        ),
        more,
    )
}

/// Lines on the left and the right, whose weights on A, B and C differ from end to end but for A's.
fn three_bones() -> Document {
    let chain = [("A", None, 20), ("B", Some("A"), 90), ("C", Some("B"), 160)];
    let weighted = |from, b: [f64; 2]| {
        line(
            &[[from, 128], [from + 10, 128]],
            json!({"weights": {"A": 0.5, "B": b, "C": b.map(|b| 0.5 - b)}}),
        )
    };
    let bones = chain.map(|(id, parent, x)| bone(id, parent, [x, 128], [x + 70, 128]));
    sheet(json!([bones, weighted(50, [0.3, 0.1]), weighted(196, [0.04, 0.01])]))
}

#[test]
fn painting_b_to_full_beside_a_locked_half_gives_half_half_and_none() {
    let edited = edit(&three_bones(), paint("B", "add", json!([[50, 128, 1]]), json!({"locked": ["A"]})));
    let weights = ["A", "B", "C"].map(|bone| weight_near(&edited, 0, bone, [50.0, 128.0]));
    assert_eq!(weights, [0.5, 0.5, 0.0]);
}

#[test]
fn every_way_to_change_weights_leaves_a_locked_bone() {
    let locked = edit(&three_bones(), json!({"op": "setBone", "id": "A", "locked": true}));
    let path = json!([[40, 128, 1], [220, 128, 1]]);
    for change in [
        bind(),
        paint("B", "smooth", path.clone(), json!({})),
        paint("B", "subtract", path.clone(), json!({})),
        paint("C", "replace", path.clone(), json!({"value": 0.9, "mirror": 128})),
        on_art("mirrorWeights", json!({"axis": 128, "from": "left"})),
        on_art("pruneWeights", json!({"below": 0.6})),
        on_art("bindMarks", json!({"bone": "C"})),
        on_art("cutPart", json!({"region": rectangle(0.0, 0.0, 55.0, 256.0), "bones": ["C"]})),
    ] {
        let changed = reloaded(&edit(&locked, change.clone()));
        assert_ne!(changed, locked, "{change}");
        assert_bound(&changed);
        let mut rows = marks_of(&changed).iter().flat_map(|mark| mark.rows());
        assert!(rows.all(|row| (row.weight(&"A".into()) - 0.5).abs() < 1e-9), "{change}");
    }
    assert!(try_edit(&locked, paint("A", "add", path, json!({}))).unwrap_err().contains("locked"));
}

/// A fill and its top line, which follow `upper` alone.
fn sleeve(script: Value) -> Document {
    let rigid = json!({"weights": {"upper": 1}});
    let body = fill(json!([rectangle(28.0, 118.0, 228.0, 138.0)]), rigid.clone());
    sheet(json!([arm(), body, line(&[[28, 118], [228, 118]], rigid), script]))
}

#[test]
fn pressure_strength_and_mode_set_the_weight_and_a_fill_follows_its_line() {
    let at = |pressure: f64| json!([[170, 118, pressure], [200, 118, pressure]]);
    let full = paint("lower", "add", at(1.0), json!({}));
    for (script, expected) in [
        (full.clone(), 1.0),
        (paint("lower", "add", at(0.5), json!({"strength": 0.5})), 0.25),
        (json!([full, paint("lower", "subtract", at(0.25), json!({}))]), 0.75),
        (json!([full, paint("lower", "replace", at(1.0), json!({"value": 0.4}))]), 0.4),
    ] {
        let document = sleeve(script);
        assert_bound(&document);
        for mark in [0, 1] {
            assert!((weight_near(&document, mark, "lower", [185.0, 118.0]) - expected).abs() < 1e-9);
            assert_eq!(weight_near(&document, mark, "lower", [100.0, 118.0]), 0.0);
        }
    }
    let limited = sleeve(merged(full, json!({"marks": ["s2"]})));
    assert_eq!([0, 1].map(|mark| weight_near(&limited, mark, "lower", [185.0, 118.0])), [0.0, 1.0]);
}

#[test]
fn smoothing_softens_a_step() {
    let places: Vec<[i32; 2]> = (0..50).map(|at| [28 + 4 * at, 128]).collect();
    let lower: Vec<f64> = places.iter().map(|place| f64::from(place[0] > 128)).collect();
    let weights = json!({"weights": {"upper": Vec::from_iter(lower.iter().map(|weight| 1.0 - weight)), "lower": lower}});
    let document = sheet(json!([
        arm(),
        line(&places, weights),
        paint("lower", "smooth", json!([[130, 128, 1]]), json!({}))
    ]));
    let along =
        [100.0, 120.0, 128.0, 132.0, 140.0, 160.0].map(|x| weight_near(&document, 0, "lower", [x, 128.0]));
    assert!(along.is_sorted_by(|a, b| a < b) && along[3] - along[2] < 0.3, "{along:?}");
}

#[test]
fn the_art_does_not_run_from_the_brush() {
    // The first touch hands the line to `lower`, which takes it away from the rest of the path.
    let posed = key(0, json!({"lower": {"rotate": 90}}));
    let document =
        sleeve(json!([posed, paint("lower", "add", json!([[228, 118, 1], [150, 118, 1]]), json!({}))]));
    assert!([228.0, 190.0, 152.0].into_iter().all(|x| weight_near(&document, 1, "lower", [x, 118.0]) == 1.0));
    let back = edit(&document, paint("upper", "add", json!([[138, 228, 1]]), json!({})));
    assert_eq!(weight_near(&back, 1, "upper", [228.0, 118.0]), 1.0);
}

#[test]
fn moving_a_joint_and_repainting_leaves_the_bind_picture() {
    let before = sheet(json!([arm(), crate::corpus::marks(json!({})), bind()]));
    let moved = json!({"op": "setBone", "id": "lower", "head": [90, 100], "tip": [200, 30]});
    let after = edit(
        &before,
        json!([moved, paint("lower", "add", json!([[20, 20, 1], [240, 240, 0.5]]), json!({"radius": 60}))]),
    );
    assert_ne!(marks_of(&after), marks_of(&before));
    assert_eq!(picture(&after, 0), picture(&before, 0));
}

#[test]
fn symmetry_paints_the_nearest_point_across_for_the_partner() {
    let bones = [
        bone("spine", None, [128, 200], [128, 50]),
        bone("arm.L", Some("spine"), [120, 60], [20, 60]),
        bone("arm.R", Some("spine"), [136, 60], [236, 60]),
    ];
    let rigid = json!({"weights": {"spine": 1}});
    let unpainted = sheet(json!([
        bones,
        line(&[[120, 60], [20, 60]], rigid.clone()),
        line(&[[233, 64], [136, 63]], rigid)
    ]));
    let pass = |more| paint("arm.L", "add", json!([[20, 60, 1], [70, 60, 1]]), more);
    let afterwards = json!([pass(json!({})), on_art("mirrorWeights", json!({"axis": 128, "from": "left"}))]);
    for script in [pass(json!({"mirror": 128})), afterwards] {
        let document = edit(&unpainted, script);
        assert_eq!([210.0, 136.0].map(|x| weight_near(&document, 1, "arm.R", [x, 64.0])), [1.0, 0.0]);
        assert!(!marks_of(&document)[1].follows(&"arm.L".into()));
    }
}

#[test]
fn typed_weights_prune_and_unbind() {
    let typed = sleeve(on_art("bindMarks", json!({"bone": "lower", "weight": 0.04, "marks": ["s2"]})));
    assert_eq!([0, 1].map(|mark| weight_near(&typed, mark, "lower", [28.0, 118.0])), [0.0, 0.04]);
    assert_eq!(edit(&typed, on_art("pruneWeights", json!({"below": 0.05}))), sleeve(json!([])));
    assert!(
        marks_of(&edit(&typed, on_art("unbindMarks", json!({})))).iter().all(|mark| mark.weights.is_none())
    );
}

#[test]
fn binding_mirroring_and_smoothing_do_not_join_a_cut_arm_to_the_body_again() {
    let smooth = json!({"bone": "body", "mode": "smooth", "path": [[102, 215, 1], [154, 215, 1]], "radius": 40, "strength": 1});
    let mut document = with_arms_cut(json!([]));
    for step in [
        bind(),
        on_art("mirrorWeights", json!({"axis": 128, "from": "left"})),
        on_art("paintWeights", smooth),
        bind(),
    ] {
        document = edit(&document, step.clone());
        let bones = marks_of(&document).iter().map(|mark| mark.weights.as_ref().unwrap().bones().len());
        assert_eq!(Vec::from_iter(bones), [1; 3], "{step}");
    }
    let closed = json!({"frame": 1, "bone": "body", "mode": "smooth", "path": [[100, 42, 1]], "radius": 12, "strength": 1});
    let closed =
        edit(&document, json!([key(1, json!({"arm.L": {"rotate": 0}})), on_art("paintWeights", closed)]));
    assert!(marks_of(&closed).iter().any(|mark| mark.weights.as_ref().unwrap().bones().len() > 1));
    let again = edit(&closed, bind());
    assert!(
        marks_of(&again)
            .iter()
            .filter(|mark| mark.follows(&"arm.L".into()))
            .eq(marks_of(&closed).iter().filter(|mark| mark.part() == Some(&"arm.L".into())))
    );
}

fn cut_after_binding() -> Document {
    let torso = json!({"op": "setBone", "id": "body", "head": [128, 130]});
    with_arms_cut(json!([torso, bone("legs", Some("body"), [128, 130], [128, 220]), bind()]))
}

/// A slab from which both arms are cut, after the edits of `first`. They are raised on frame 0.
fn with_arms_cut(first: Value) -> Document {
    let bones = json!([
        bone("body", None, [128, 220], [128, 40]),
        bone("arm.L", Some("body"), [80, 50], [80, 200]),
        bone("arm.R", Some("body"), [176, 50], [176, 200])
    ]);
    let cut = |bone: &str, left: f64| {
        on_art("cutPart", json!({"region": rectangle(left, 0.0, left + 60.0, 256.0), "bones": [bone]}))
    };
    let figure = fill(json!([rectangle(60.0, 40.0, 196.0, 220.0)]), json!({}));
    let raised = key(0, json!({"arm.L": {"rotate": 90}, "arm.R": {"rotate": -90}}));
    sheet(json!([bones, figure, first, cut("arm.L", 40.0), cut("arm.R", 156.0), raised]))
}

#[test]
fn a_second_cut_gives_the_first_arm_no_share_of_the_body() {
    let document = cut_after_binding();
    assert_eq!((0..3).filter(|&mark| moved_by(&document, 0, mark) < 1e-9).count(), 1);
}

#[test]
fn symmetric_painting_on_a_flank_leaves_the_cut_arm_across_alone() {
    let before = cut_after_binding();
    let after =
        edit(&before, paint("body", "add", json!([[100, 140, 1], [100, 200, 1]]), json!({"mirror": 128})));
    let changed = marks_of(&before).iter().zip(marks_of(&after)).filter(|(old, new)| old != new);
    assert!(matches!(Vec::from_iter(changed)[..], [(_, body)] if body.follows(&"legs".into())));
}
