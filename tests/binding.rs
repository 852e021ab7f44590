//! Weights that come from the shape of the art, cut parts, and edits of the hierarchy.

use glam::DVec2;
use lightbox_core::Document;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::*;

/// A torso up x = 100, and an arm that hangs beside it from the shoulder, in two bones.
fn skeleton() -> Value {
    json!([
        bone("hip", None, [100, 230], [100, 130]),
        bone("chest", Some("hip"), [100, 130], [100, 30]),
        bone("arm", Some("chest"), [155, 45], [158, 130]),
        bone("hand", Some("arm"), [158, 130], [158, 220]),
        key(0, json!({"arm": {"rotate": -120}}))
    ])
}

/// One outline round both, with a 6 px gap from the armpit down.
const BODY: [[i32; 2]; 9] =
    [[60, 240], [60, 20], [170, 20], [170, 225], [146, 225], [146, 70], [140, 70], [140, 240], [60, 240]];

/// How far the art at the hip has moved.
fn hip_moves(document: &Document, mark: usize) -> f64 {
    let forms = lightbox_core::query::posed_forms(
        &lightbox_core::evaluate::Frame::new(document, 0),
        &document.layers[0],
    );
    let points = marks_of(document)[mark].form.positions().into_iter().zip(forms[mark].1.positions());
    let hip = points.filter(|(rest, _)| rest.x < 143.0 && rest.y > 150.0);
    hip.map(|(rest, posed)| rest.distance(posed)).reduce(f64::max).unwrap()
}

#[test]
fn an_arm_that_hangs_6_px_from_the_hip_leaves_it_behind() {
    let outline = stroke(json!({"size": 1}), BODY.iter().map(|[x, y]| json!([x, y, 1])).collect(), json!({}));
    let body = fill(json!([BODY[..8]]), json!({}));
    for art in [json!([body]), json!([outline]), json!([body, outline])] {
        let document = sheet(json!([skeleton(), art, bind()]));
        assert_bound(&document);
        assert!(hip_moves(&document, 0) < 2.0, "{}", hip_moves(&document, 0));
        assert!(weight_near(&document, 0, "hand", [146.0, 225.0]) > 0.99);
    }
}

#[test]
fn open_lines_loose_details_and_bones_outside_the_art_all_bind() {
    let (top, bottom) =
        (line(&[[28, 110], [228, 110]], json!({})), line(&[[28, 146], [228, 146]], json!({})));
    let (button, speck) = (line(&[[200, 120]], json!({})), line(&[[240, 100], [244, 96]], json!({})));
    let stray = bone("stray", None, [10, 250], [60, 250]);
    let document = sheet(json!([arm(), stray, top, bottom, button, speck, bind()]));
    assert_bound(&document);
    for (mark, y) in [(0, 110.0), (1, 146.0)] {
        let along = [60.0, 128.0, 215.0].map(|x| weight_near(&document, mark, "lower", [x, y]));
        assert!(along[0] < 0.02 && (0.3..0.7).contains(&along[1]) && along[2] > 0.98, "{along:?}");
    }
    assert!([2, 3].into_iter().all(|mark| weight_near(&document, mark, "lower", [220.0, 110.0]) > 0.98));
    let far = sheet(json!([arm(), line(&[[30, 20], [226, 20]], json!({})), bind()]));
    assert!(
        weight_near(&far, 0, "upper", [30.0, 20.0]) > 0.9
            && weight_near(&far, 0, "lower", [226.0, 20.0]) > 0.9
    );
}

#[test]
fn p2_weights_are_the_same_for_any_thread_count() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            sheet(json!([skeleton(), fill(json!([BODY[..8]]), json!({})), line(&BODY, json!({})), bind()]))
        })
    });
    assert_eq!(one, three);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_scribble_binds_to_any_bones(
        lines in prop::collection::vec(prop::collection::vec([0..256, 0..256], 1..12), 1..8),
        ends in prop::collection::vec([[-50..300, -50..300], [-50..300, -50..300]], 1..6),
    ) {
        let bones = ends.iter().enumerate().map(|(at, [head, tip])| bone(&at.to_string(), (at % 2 == 1).then_some("0"), *head, *tip));
        let art = lines.iter().map(|places| line(places, json!({})));
        assert_bound(&sheet(json!([bones.chain(art).collect::<Value>(), bind()])));
    }
}

#[test]
fn a_cut_frees_an_arm_that_one_fill_joins_to_the_body_and_changes_no_pixel() {
    let slab = rectangle(60.0, 20.0, 170.0, 240.0);
    let art = json!([
        fill(json!([slab]), json!({"color": "#ff000080"})),
        line(&[[60, 200], [170, 200]], json!({}))
    ]);
    let bound = sheet(json!([skeleton(), art, bind()]));
    let region = rectangle(143.0, 40.0, 200.0, 250.0);
    let cut = reloaded(&edit(&bound, on_art("cutPart", json!({"region": region, "bones": ["arm", "hand"]}))));
    assert_bound(&cut);
    let at_rest = |document: &Document| picture(&edit(document, key(0, json!({"arm": {"rotate": 0}}))), 0);
    assert!(worst(&at_rest(&cut), &at_rest(&bound)) <= 1.0);
    let moved: Vec<f64> = (0..4).map(|mark| moved_by(&cut, 0, mark)).collect();
    assert!(moved[0] < 1e-9 && moved[1] > 200.0 && moved[2] < 1e-9 && moved[3] > 200.0, "{moved:?}");
}

#[test]
fn keeping_volume_keeps_a_joint_thick() {
    let halves = json!({"weights": {"upper": 1, "lower": 1}});
    let bent = sheet(json!([
        arm(),
        line(&[[128, 108], [128, 148]], halves),
        key(0, json!({"lower": {"rotate": 150}}))
    ]));
    let thickness = |document: &Document| points(document, 0, 0)[0].distance(points(document, 0, 0)[1]);
    assert!((thickness(&bent) / 40.0 - 75f64.to_radians().cos()).abs() < 1e-9);
    let kept = reloaded(&edit(&bent, json!({"op": "setSkinning", "keepVolume": true})));
    assert!((thickness(&kept) - 40.0).abs() < 1e-9);
    assert_eq!(picture(&edit(&kept, bake(0, 0)), 0), picture(&kept, 0));
}

fn set_bone(id: &str, more: Value) -> Value {
    merged(json!({"op": "setBone", "id": id}), more)
}

fn bent_arm() -> Document {
    sheet(json!([
        arm(),
        line(&[[28, 128], [228, 128]], json!({})),
        bind(),
        key(0, json!({"lower": {"rotate": 70, "scale": [1.5, 1]}}))
    ]))
}

#[test]
fn a_cycle_is_refused_with_its_path() {
    let error = try_edit(&sheet(skeleton()), set_bone("chest", json!({"parent": "hand"}))).unwrap_err();
    assert!(error.contains(r#"cycle: "chest" > "arm" > "hand" > "chest""#), "{error}");
    let swapped = [set_bone("hand", json!({"parent": null})), set_bone("hip", json!({"parent": "hand"}))];
    assert_eq!(reloaded(&sheet(json!([skeleton(), swapped]))).armature.bones[0].id.as_str(), "hand");
}

#[test]
fn a_renamed_or_split_bone_keeps_its_pose_and_its_art() {
    let renamed = reloaded(&edit(&bent_arm(), set_bone("lower", json!({"name": "a \"fore\"/arm"}))));
    assert!(worst(&picture(&renamed, 0), &picture(&bent_arm(), 0)) <= 1.0);
    let split = reloaded(&edit(&bent_arm(), json!({"op": "splitBone", "id": "lower", "into": "hand"})));
    assert_near(tip(&split, 0, "hand"), tip(&bent_arm(), 0, "lower").into());
    assert!(points(&split, 0, 0).last().unwrap().distance(tip(&split, 0, "hand")) < 0.5);
    assert!(
        weight_near(&split, 0, "hand", [228.0, 128.0]) > 0.99
            && weight_near(&split, 0, "hand", [140.0, 128.0]) == 0.0
    );
}

#[test]
fn a_control_hands_its_art_to_its_parent_and_takes_none() {
    let document = edit(&bent_arm(), json!([set_bone("lower", json!({"control": true})), bind()]));
    assert_eq!(moved_by(&document, 0, 0), 0.0);
    assert!(
        try_edit(&document, on_art("bindMarks", json!({"bone": "lower"}))).unwrap_err().contains("control")
    );
}

#[test]
fn mirrored_bones_are_named_for_their_sides_and_follow_a_second_mirroring() {
    let mirror = |bones: Value| json!({"op": "mirrorBones", "bones": bones, "axis": 100});
    let document = sheet(json!([
        skeleton(),
        mirror(json!(["arm", "hand"])),
        set_bone("hand.R", json!({"tip": [180, 200]})),
        mirror(json!(["hand.R"]))
    ]));
    let hand = document.armature.bone(&"hand.L".into()).unwrap();
    assert_eq!((hand.parent.clone(), hand.tip), (Some("arm.L".into()), DVec2::new(20.0, 200.0)));
    assert!(
        document.armature.bones.len() == 6
            && document.pose_track.curves_of(Some(&"arm.R".into())).count() == 1
    );
}
