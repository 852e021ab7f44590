//! Rigging with the pen, and every drawing tool on a posed character.

use glam::DVec2;
use lightbox_app::editor::tools::{Tool, Workspace};
use lightbox_app::editor::{Command, Editor, Held, OnRig};
use lightbox_core::Document;
use lightbox_core::evaluate::Evaluator;
use lightbox_render::{Image, cpu};
use serde_json::json;

use crate::editor::{arc, drag, editor_of};
use crate::support::*;

pub fn pen(editor: &mut Editor, tool: Tool, places: &[[i32; 2]]) {
    editor.run(Command::Use(tool));
    editor.pointer(drag(&Vec::from_iter(places.iter().map(|&[x, y]| [x.into(), y.into(), 1.0]))));
}

pub fn canvas(editor: &Editor) -> Image {
    cpu::render(Evaluator::default().evaluate_frame(&editor.posed()), view_of(editor.document(), 1.0))
}

/// An outlined sleeve round the bones of `arm`.
fn sleeve() -> serde_json::Value {
    line(&[[20, 108], [236, 108], [236, 148], [20, 148], [20, 108]], json!({}))
}

#[test]
fn bones_are_drawn_bound_and_tried_with_no_key_left() {
    let mut editor = editor_of(sheet(sleeve()));
    let flat = canvas(&editor);
    pen(&mut editor, Tool::Bone, &[[28, 128], [128, 128]]);
    pen(&mut editor, Tool::Bone, &[[131, 130], [228, 128]]);
    let child = editor.bone().unwrap();
    assert_eq!((child.parent.clone(), child.head), (Some("Bone 1".into()), DVec2::splat(128.0)));
    editor.run(Command::Rig(OnRig::AutoBind));
    editor.wait_for_job();
    let bound = editor.document().clone();

    // By its art, well away from the bone.
    pen(&mut editor, Tool::Pose, &[[200, 108], [180, 180], [148, 200]]);
    assert!((editor.posed().pose[&"Bone 2".into()].rotate - 90.0).abs() < 0.1);
    assert!(alpha(&canvas(&editor), 128, 236) > 0 && *editor.document() == bound);
    editor.run(Command::Undo);
    assert!(canvas(&editor) == flat && *editor.document() == bound);

    pen(&mut editor, Tool::Joint, &[[128, 128], [100, 120]]);
    let bones = &editor.document().armature.bones;
    assert_eq!([bones[0].tip, bones[1].head], [DVec2::new(100.0, 120.0); 2]);
    assert_eq!(canvas(&editor), flat);
}

#[test]
fn work_done_during_a_background_job_is_kept_and_jobs_queue() {
    let mut editor = editor_of(sheet(json!([arm(), sleeve()])));
    editor.run(Command::Rig(OnRig::AutoBind));
    pen(&mut editor, Tool::Bone, &[[30, 30], [90, 30]]);
    for node in [[140, 90], [250, 90], [250, 170], [140, 170], [140, 90]] {
        pen(&mut editor, Tool::Cut, &[node]);
    }
    editor.wait_for_job();
    assert_eq!(editor.session.history.labels().0[1..], ["Add Bone", "Auto-Bind", "Cut Part"]);
    assert_eq!(weight_near(editor.document(), 1, "lower", [145.0, 108.0]), 1.0);

    editor.run(Command::Rig(OnRig::AutoBind));
    editor.run(Command::Cancel);
    editor.wait_for_job();
    assert_eq!(editor.session.history.labels().1, 3);
}

#[test]
fn the_weight_brush_bends_a_test_pose_as_it_paints() {
    let mut editor =
        editor_of(sheet(json!([arm(), sleeve(), on_art("bindMarks", json!({"bone": "upper"}))])));
    editor.run(Command::Use(Tool::Weights));
    editor.held = Held { alt: true, ..Held::default() };
    editor.pointer(drag(&arc([128.0, 128.0], 0.0, 90.0, 9)));
    (editor.held, editor.preferences.tools.weight_strength) = (Held::default(), 1.0);
    let mut events = drag(&[[236.0, 100.0, 1.0], [236.0, 156.0, 1.0]]);
    let up = events.pop();
    editor.pointer(events);
    assert_eq!(alpha(&canvas(&editor), 128, 236), 255);
    editor.pointer(up);
    assert_eq!(editor.session.history.labels(), (vec!["Open", "Weight Brush"], 1));
}

#[test]
fn a_mark_drawn_on_a_turned_bone_stays_and_lies_turned_back_in_the_bind_pose() {
    let art = line(&[[10, 0], [90, 0]], json!({"weights": {"b": 1}}));
    let mut editor = editor_of(sheet(json!([
        bone("b", None, [0, 0], [100, 0]),
        art,
        key(0, json!({"b": {"rotate": 90}}))
    ])));
    pen(&mut editor, Tool::Brush, &[[0, 50]]);
    assert_near(points(editor.document(), 0, 1)[0], [0.0, 50.0]);
    assert_near(marks_of(editor.document())[1].form.positions()[0], [50.0, 0.0]);
}

/// The sleeve is bent down at the elbow on frame 0, and straight on frame 1.
fn on_a_pose() -> Editor {
    let keys = [key(0, json!({"lower": {"rotate": 90}})), key(1, json!({"lower": {"rotate": 0}}))];
    editor_of(sheet(json!([arm(), sleeve(), bind(), keys])))
}

fn straight(editor: &Editor) -> Image {
    picture(&reloaded(editor.document()), 1)
}

#[test]
fn p4_pen_up_changes_no_pixel_across_a_bent_joint() {
    for workspace in [Workspace::Draw, Workspace::Animate] {
        let (mut editor, mut events) =
            (on_a_pose(), drag(&[[60.0, 128.0, 1.0], [120.0, 134.0, 1.0], [128.0, 210.0, 1.0]]));
        editor.run(Command::Enter(workspace));
        editor.run(Command::Use(Tool::Brush));
        let up = events.pop();
        editor.pointer(events);
        let wet = canvas(&editor);
        editor.pointer(up);
        assert!(worst(&canvas(&editor), &wet) <= 1.0);
        assert!(points(editor.document(), 1, 1).last().unwrap().distance(DVec2::new(210.0, 128.0)) < 2.0);
    }
}

#[test]
fn both_fills_paint_a_pose_and_follow_it() {
    for (tool, path) in [
        (Tool::Fill, &[[128, 200]][..]),
        (Tool::LassoFill, &[[115, 185], [141, 185], [141, 215], [115, 215]]),
    ] {
        let mut editor = on_a_pose();
        pen(&mut editor, tool, path);
        editor.wait_for_job();
        assert_eq!([alpha(&canvas(&editor), 128, 200), alpha(&straight(&editor), 200, 128)], [255; 2]);
        assert_eq!([alpha(&canvas(&editor), 200, 128), alpha(&straight(&editor), 128, 200)], [0; 2]);
    }
}

#[test]
fn the_eraser_line_repair_and_transform_act_where_the_art_shows() {
    let mut editor = on_a_pose();
    pen(&mut editor, Tool::Eraser, &[[148, 200]]);
    assert_eq!([alpha(&straight(&editor), 200, 108), alpha(&straight(&editor), 200, 148)], [0, 255]);

    let mut editor = on_a_pose();
    editor.preferences.tools.repair_size = 30.0;
    pen(&mut editor, Tool::Repair, &[[148, 200], [153, 200], [158, 200]]);
    assert!(
        alpha(&straight(&editor), 200, 108) == 0
            && (95..104).any(|y| alpha(&straight(&editor), 200, y) == 255)
    );

    let mut editor = on_a_pose();
    let before: Document = Document::clone(editor.document());
    pen(&mut editor, Tool::Select, &[[148, 200], [158, 207]]);
    let pairs = points(editor.document(), 0, 0).into_iter().zip(points(&before, 0, 0));
    pairs.for_each(|(now, then)| assert_near(now - then, [10.0, 7.0]));
}

#[test]
fn a_detail_on_a_new_layer_follows_the_bone_under_it_and_not_the_fills_far_edges() {
    let side = bone("side", Some("upper"), [40, 60], [120, 60]);
    let mut editor = editor_of(sheet(json!([
        arm(),
        side,
        fill(json!([rectangle(20.0, 50.0, 236.0, 200.0)]), json!({})),
        bind()
    ])));
    editor.run(Command::Enter(Workspace::Rig));
    pen(&mut editor, Tool::Pose, &[[110, 60], [110, 50]]);
    editor.run(Command::AddLayer);
    pen(&mut editor, Tool::Brush, &[[50, 128], [70, 130]]);
    assert!(editor.drawing().unwrap().marks[0].rows().all(|row| row.weight(&"upper".into()) > 0.99));
}

#[test]
fn binding_again_keeps_a_cut_and_renaming_keeps_a_pair() {
    let cut = on_art("cutPart", json!({"region": rectangle(140.0, 0.0, 256.0, 256.0), "bones": ["lower"]}));
    let start =
        sheet(json!([arm(), sleeve(), bind(), cut, {"op": "mirrorBones", "bones": ["lower"], "axis": 100}]));
    let mut editor = editor_of(start.clone());
    editor.run(Command::Rig(OnRig::AutoBind));
    editor.wait_for_job();
    let follows_lower = |document: &lightbox_core::Document| {
        Vec::from_iter(marks_of(document).iter().filter(|mark| mark.follows(&"lower.R".into())).cloned())
    };
    assert!(!follows_lower(&start).is_empty() && follows_lower(editor.document()) == follows_lower(&start));
    editor.rename_bone("lower.R".into(), "hand".into());
    assert_eq!(editor.document().armature.partner(&"hand.R".into()).as_str(), "hand.L");
}

#[test]
fn a_picture_is_exported_in_the_pose_that_shows() {
    let (mut editor, file) = (on_a_pose(), tempfile::NamedTempFile::with_suffix(".png").unwrap());
    editor.export_picture(file.path()).unwrap();
    assert_eq!(image::open(file.path()).unwrap().as_bytes(), canvas(&editor).bytes());
    assert!(canvas(&editor) != straight(&editor));
}

#[test]
fn a_fold_in_the_crook_of_an_elbow_is_no_scribble_on_the_straight_arm() {
    for fold in [[[106, 146], [136, 126]], [[112, 140], [120, 112]], [[100, 132], [132, 150]]] {
        let mut editor = bent(110);
        pen(&mut editor, Tool::Brush, &fold);
        let line = points(editor.document(), 1, 1);
        let turning: f64 =
            line.array_windows().map(|&[a, b, c]| (b - a).angle_to(c - b).abs().to_degrees()).sum();
        assert!(turning < 50.0, "{fold:?} turns through {turning}");
    }
}

#[test]
fn a_test_pose_is_redone_and_each_workspace_keeps_its_tool() {
    let mut editor = editor_of(sheet(json!([arm(), sleeve(), bind()])));
    editor.run(Command::Use(Tool::Fill));
    [Command::Enter(Workspace::Rig), Command::Use(Tool::Pose)]
        .into_iter()
        .for_each(|command| _ = editor.run(command));
    editor.pointer(drag(&arc([128.0, 128.0], 0.0, 90.0, 9)));
    let posed = canvas(&editor);
    editor.run(Command::Undo);
    assert!(canvas(&editor) != posed);
    editor.run(Command::Redo);
    assert!(canvas(&editor) == posed);
    let tools = [Workspace::Draw, Workspace::Rig]
        .map(|workspace| (editor.run(Command::Enter(workspace)), editor.tool).1);
    assert_eq!(tools, [Tool::Fill, Tool::Pose]);
}

/// A filled sleeve, bent on frame 0 and straight on frame 1.
fn bent(degrees: i32) -> Editor {
    let inside = fill(json!([rectangle(20.0, 108.0, 236.0, 148.0)]), json!({}));
    let keys = [key(0, json!({"lower": {"rotate": degrees}})), key(1, json!({"lower": {"rotate": 0}}))];
    editor_of(sheet(json!([arm(), inside, sleeve(), bind(), keys])))
}

#[test]
fn folds_from_the_corner_of_an_elbow_stay_on_the_straight_arm() {
    for end in [[112, 116], [126, 118], [134, 132], [130, 150]] {
        let mut editor = bent(115);
        pen(&mut editor, Tool::Brush, &[[98, 147], end]);
        let line = points(editor.document(), 1, 1);
        assert!(line.iter().all(|point| (point.y - 128.0).abs() < 24.0), "{end:?}: {line:?}");
    }
}

#[test]
fn a_sleeve_that_is_filled_again_on_a_pose_has_the_new_colour_in_every_pose_and_no_more() {
    let mut editor = bent(115);
    let before = straight(&editor);
    editor.color = lightbox_core::Color([0, 255, 0, 255]);
    pen(&mut editor, Tool::Fill, &[[50, 128]]);
    editor.wait_for_job();
    let after = straight(&editor);
    assert!((ink(&after) - ink(&before)).abs() < 5.0 && !after.pixels.contains(&RED));
}

#[test]
fn of_bones_that_overlap_the_picked_one_is_dragged_and_a_tap_picks_the_next() {
    let legs = ["near", "far"].map(|id| bone(id, Some("hips"), [128, 100], [128, 200]));
    let mut editor = editor_of(sheet(json!([bone("hips", None, [128, 90], [128, 30]), legs])));
    for picked in ["near", "far", "near"] {
        pen(&mut editor, Tool::Pose, &[[128, 160]]);
        assert_eq!(editor.picked_bone, Some(picked.into()));
    }
    editor.picked_bone = Some("far".into());
    pen(&mut editor, Tool::Pose, &[[128, 160], [160, 150]]);
    assert_eq!(Vec::from_iter(editor.posed().pose.into_keys()), ["far".into()]);
}
