//! IK, the other constraints, and setting them up with the pen.

use glam::DVec2;
use lightbox_app::editor::tools::{Tool, Workspace};
use lightbox_app::editor::{Command, OnConstraint};
use lightbox_core::Document;

use lightbox_core::query::inspect;
use serde_json::{Value, json};

use crate::editor::editor_of;
use crate::rigging::pen;
use crate::support::*;

pub fn head(document: &Document, frame: u32, bone: &'static str) -> DVec2 {
    inspect(document, frame, false).bones[&bone.into()].head
}

/// Two bones of 100 px and a foot along +x from the origin, and a goal that starts there. All hang from `root`.
fn leg(ik: Value, script: Value) -> Document {
    let bones = [
        ("root", None, 0, 0),
        ("a", Some("root"), 0, 100),
        ("b", Some("a"), 100, 200),
        ("foot", Some("b"), 200, 230),
        ("goal", Some("root"), 0, 0),
    ];
    let ik =
        merged(json!({"op": "addIk", "id": "leg", "bones": ["a", "b"], "target": "goal", "bend": 1}), ik);
    reloaded(&sheet(json!([
        bones.map(|(id, parent, from, to)| bone(id, parent, [from, 0], [to, 0])),
        ik,
        script
    ])))
}

fn goal(frame: u32, x: f64, y: f64) -> Value {
    key(frame, json!({"goal": {"translate": [x, y]}}))
}

#[test]
fn ik_neither_flips_nor_stalls() {
    let joint = |ik, script| tip(&leg(ik, script), 0, "a");
    assert_near(joint(json!({}), goal(0, 120.0, 0.0)), [60.0, 80.0]);
    assert_near(joint(json!({"bend": -1}), goal(0, 120.0, 0.0)), [60.0, -80.0]);
    assert_near(
        joint(json!({}), json!([goal(0, 120.0, 0.0), key(0, json!({"root": {"scale": [-1, 1]}}))])),
        [-60.0, 80.0],
    );
    assert_near(tip(&leg(json!({}), json!([])), 0, "b"), [0.0, 0.0]);
    assert_near(tip(&leg(json!({}), goal(0, 300.0, 0.0)), 0, "b"), [200.0, 0.0]);
    for place in [[120.0, 0.0], [229.9, 0.0], [0.0, 0.0], [-40.0, 25.0]] {
        let long = leg(json!({"bones": ["a", "b", "foot"]}), goal(0, place[0], place[1]));
        assert!(tip(&long, 0, "foot").distance(place.into()) < 0.1, "{place:?}");
    }
}

#[test]
fn pole_softness_stretch_limits_and_the_foot() {
    let pole = [
        bone("pole", None, [50, -90], [60, -90]),
        json!({"op": "addIk", "id": "leg", "bones": ["a", "b"], "target": "goal", "bend": 1, "pole": "pole"}),
    ];
    assert_near(tip(&leg(json!({}), json!([pole, goal(0, 120.0, 0.0)])), 0, "a"), [60.0, -80.0]);
    let reached = |ik: Value, x: f64| tip(&leg(ik, goal(0, x, 0.0)), 0, "b").x;
    assert_eq!(
        [170.0, 200.0, 230.0].map(|x| reached(json!({"softness": 20}), x).round()),
        [170.0, 195.0, 200.0]
    );
    assert!(
        [200.0, 300.0]
            .into_iter()
            .all(|x| (reached(json!({"softness": 20, "stretch": true}), x) - x).abs() < 1e-6)
    );
    let limited =
        leg(json!({}), json!([{"op": "setBone", "id": "b", "limits": [-60, 0]}, goal(0, 120.0, 0.0)]));
    assert!(solved_turn(&limited, 0, "b") == -60.0 && tip(&limited, 0, "b").y.abs() < 1e-6);
    assert_near(tip(&leg(json!({"foot": "foot"}), goal(0, 50.0, 120.0)), 0, "foot"), [80.0, 120.0]);
}

#[test]
fn a_matched_switch_moves_no_joint_and_no_earlier_frame() {
    let eased = |frame: u32, turn: i32, ease: &str| json!({"op": "keyPose", "frame": frame, "ease": ease, "bones": {"a": {"rotate": turn}, "b": {"rotate": turn + 40}, "foot": {"rotate": 9}, "goal": {"translate": [150 - turn, turn]}}});
    let settings = [
        json!([]),
        json!({"op": "setStep", "interval": 2}),
        json!({"op": "setClip", "id": "c", "from": 0, "to": 19}),
    ];
    for (ease, more) in
        ["easeInOut", "smooth"].into_iter().flat_map(|ease| settings.clone().map(|more| (ease, more)))
    {
        for mix in [0.0, 0.5, 1.0] {
            let before = leg(
                json!({"mix": mix, "foot": "foot", "softness": 30}),
                json!([eased(2, 5, ease), eased(6, 30, ease), eased(14, 60, ease), more]),
            );
            for on in [false, true] {
                let after =
                    reloaded(&edit(&before, json!({"op": "switchIk", "id": "leg", "frame": 9, "on": on})));
                for (frame, bone) in (0..=9).flat_map(|frame| ["a", "b", "foot"].map(|bone| (frame, bone))) {
                    assert!(
                        tip(&after, frame, bone).distance(tip(&before, frame, bone)) < 0.01,
                        "{ease} {more} {mix} {on} {frame} {bone}"
                    );
                }
                let moved =
                    edit(&after, goal(lightbox_core::animate::stepped(&after.pose_track, 9), 10.0, 10.0));
                assert_eq!(tip(&moved, 9, "b").distance(tip(&after, 9, "b")) > 1.0, on);
            }
        }
    }
}

fn pair(constraint: Value, script: Value) -> Document {
    let constraint = merged(json!({"id": "c", "bone": "own", "target": "other"}), constraint);
    reloaded(&sheet(json!([
        bone("own", None, [0, 0], [10, 0]),
        bone("other", None, [100, 0], [110, 0]),
        constraint,
        script
    ])))
}

#[test]
fn a_partial_constraint_does_not_jump_at_180_degrees() {
    let turns = [179, 181].map(|turn| key(turn, json!({"other": {"rotate": turn}})));
    let copy = pair(json!({"op": "addCopy", "rotation": 0.5}), json!(turns));
    assert_eq!([179, 181].map(|frame| solved_turn(&copy, frame, "own")), [89.5, 90.5]);
    let passing = [(0, 1), (1, -1)].map(|(frame, y)| key(frame, json!({"other": {"translate": [-200, y]}})));
    let aim = pair(json!({"op": "addAim", "mix": 0.5}), json!(passing));
    assert!((solved_turn(&aim, 0, "own") - solved_turn(&aim, 1, "own")).abs() < 5.0);
}

#[test]
fn aim_and_copy_take_their_offsets() {
    let moved = key(0, json!({"other": {"translate": [-100, 50], "rotate": 60, "scale": [2, 2]}}));
    assert_near(tip(&pair(json!({"op": "addAim", "offset": 90}), moved.clone()), 0, "own"), [-10.0, 0.0]);
    let copy = json!({"op": "addCopy", "position": 1, "rotation": 1, "scale": 1, "offset": [7, 0], "turnOffset": 30, "scaleOffset": 1.5});
    assert_near(tip(&pair(copy, moved), 0, "own"), [7.0, 80.0]);
}

#[test]
fn a_prop_is_picked_up_and_put_down_without_a_jump() {
    let swing = [(0, 0), (8, 120)]
        .map(|(frame, turn)| key(frame, json!({"upper": {"rotate": turn, "scale": [1, -1.5]}})));
    let hand = |frame: u32, to: Value| json!({"op": "switchParent", "id": "hold", "frame": frame, "to": to});
    let parents = json!({"op": "addParents", "id": "hold", "bone": "cup", "parents": []});
    let document = reloaded(&sheet(json!([
        arm(),
        bone("cup", None, [90, 30], [90, 10]),
        swing,
        parents,
        hand(2, json!("lower")),
        hand(6, Value::Null)
    ])));
    (0..=2).for_each(|frame| assert_near(tip(&document, frame, "cup"), [90.0, 10.0]));
    let held = |frame| tip(&document, frame, "cup").distance(tip(&document, frame, "lower"));
    assert!((3..=6).all(|frame| (held(frame) - held(2)).abs() < 1e-6));
    assert_near(tip(&document, 8, "cup"), tip(&document, 6, "cup").into());
}

#[test]
fn constraints_are_solved_in_the_order_that_they_need_and_a_cycle_is_refused_with_its_path() {
    let aim = json!({"op": "addAim", "id": "look", "bone": "eye", "target": "foot"});
    let document = leg(
        json!({}),
        json!([bone("eye", None, [120, -50], [130, -50]), aim, {"op": "moveConstraint", "id": "leg"}, goal(0, 120.0, 0.0)]),
    );
    assert_near(tip(&document, 0, "eye"), [120.0, -40.0]);
    let error = try_edit(&document, json!({"op": "setBone", "id": "goal", "parent": "eye"})).unwrap_err();
    assert!(error.contains(r#""look" needs "leg" needs "look""#), "{error}");
    assert!(
        try_edit(&document, json!({"op": "setBone", "id": "b", "parent": "root"}))
            .unwrap_err()
            .contains("must be a child")
    );
    let changed = reloaded(&edit(
        &document,
        json!([{"op": "setBone", "id": "goal", "name": "g"}, {"op": "splitBone", "id": "a", "into": "a2"}, {"op": "removeBone", "id": "eye"}]),
    ));
    assert!(
        tip(&changed, 0, "b").distance(DVec2::new(120.0, 0.0)) < 0.1
            && changed.armature.constraints.len() == 1
    );
}

#[test]
fn a_spline_chain_rests_where_it_is_bound_and_keeps_its_length_or_stretches() {
    for stretch in [false, true] {
        let spline = json!({"op": "addSpline", "id": "tail", "bones": ["a", "b", "foot"], "handles": ["h1", "h2"], "stretch": stretch});
        let keys = [0, 150].map(|y| key(y, json!({"h2": {"translate": [0, y]}})));
        let document = leg(
            json!({"mix": 0}),
            json!([bone("h1", None, [110, 9], [111, 9]), bone("h2", None, [230, 0], [231, 0]), spline, keys]),
        );
        assert_near(tip(&document, 0, "foot"), [230.0, 0.0]);
        let (end, length) =
            (tip(&document, 150, "foot"), tip(&document, 150, "b").distance(head(&document, 150, "b")));
        assert_eq!(
            ((length - 100.0).abs() < 1e-6, end.distance(DVec2::new(230.0, 150.0)) < 3.0),
            (!stretch, stretch)
        );
        assert!(end.y > 70.0);
    }
}

fn figure() -> Document {
    sheet(json!([
        bone("hips", None, [128, 60], [128, 20]),
        bone("tail", Some("hips"), [140, 60], [200, 60]),
        bone("thigh", Some("hips"), [110, 70], [125, 140]),
        bone("shin", Some("thigh"), [125, 140], [110, 210]),
        bone("foot", Some("shin"), [110, 210], [160, 210])
    ]))
}

#[test]
fn one_click_makes_an_ik_limb_whose_foot_stays_planted() {
    let mut editor = editor_of(figure());
    editor.run(Command::Enter(Workspace::Animate));
    editor.picked_bone = Some("shin".into());
    editor.run(Command::Constrain(OnConstraint::Ik));
    assert_near(tip(editor.document(), 0, "thigh"), [125.0, 140.0]);
    editor.go_to(8);
    pen(&mut editor, Tool::Pose, &[[128, 60], [150, 95]]);
    (0..=8).for_each(|frame| assert_near(tip(editor.document(), frame, "foot"), [160.0, 210.0]));
    editor.go_to(0);
    pen(&mut editor, Tool::Pose, &[[118, 175], [138, 155]]);
    assert_near(tip(editor.document(), 0, "shin"), [130.0, 190.0]);
    (0..3).for_each(|_| _ = editor.run(Command::Undo));
    assert_eq!(**editor.document(), figure());
}

#[test]
fn a_limb_is_pulled_and_a_foot_pinned_with_no_set_up() {
    let mut editor = editor_of(figure());
    editor.run(Command::Enter(Workspace::Animate));
    editor.picked_bone = Some("foot".into());
    editor.run(Command::Constrain(OnConstraint::Pin));
    pen(&mut editor, Tool::Pose, &[[128, 60], [128, 90]]);
    assert_near(tip(editor.document(), 0, "foot"), [160.0, 210.0]);
    editor.preferences.tools.pulls = true;
    pen(&mut editor, Tool::Pose, &[[150, 210], [170, 180]]);
    assert!(tip(editor.document(), 0, "foot").distance(DVec2::new(180.0, 180.0)) < 0.1);
    assert!(editor.document().armature.constraints.is_empty());
}

#[test]
fn knobs_set_limits_and_tune_a_spring_as_it_plays() {
    let mut editor = editor_of(edit(&figure(), json!({"op": "setBone", "id": "tail", "limits": [-90, 0]})));
    editor.picked_bone = Some("tail".into());
    editor.run(Command::Constrain(OnConstraint::Spring));
    pen(&mut editor, Tool::Pose, &[[184, 60], [180, 100]]);
    editor.run(Command::Play);
    pen(&mut editor, Tool::Pose, &[[140, 90], [150, 140]]);
    assert!(editor.playback.is_some() && editor.bone().unwrap().limits == Some([-90.0, 45.0]));
    let constraint = json!(editor.constraint());
    assert_eq!([&constraint["spring"]["gravity"], &constraint["spring"]["wind"][0]], [400.0, 80.0]);
}

#[test]
fn a_mirrored_limb_gets_its_own_ik_which_bends_the_other_way() {
    let mut editor = editor_of(figure());
    editor.picked_bone = Some("shin".into());
    editor.run(Command::Constrain(OnConstraint::Ik));
    let mirror = |bones: Value| json!({"op": "mirrorBones", "bones": bones, "axis": 128});
    let script = [mirror(json!(["thigh", "shin", "foot"])), mirror(json!(["thigh.L", "shin.L", "foot.L"]))];
    let crouched =
        reloaded(&edit(editor.document(), json!([script, key(0, json!({"hips": {"translate": [0, 40]}}))])));
    assert_eq!(crouched.armature.constraints.len(), 2);
    assert_near(tip(&crouched, 0, "foot.R"), [96.0, 210.0]);
    let knee = tip(&crouched, 0, "thigh.L");
    assert_near(tip(&crouched, 0, "thigh.R"), [256.0 - knee.x, knee.y]);
}
