//! Setting up parts, drivers and symbols with the pen, on an editor with no window.

use lightbox_app::editor::tools::{Tool, Workspace, controls};
use lightbox_app::editor::{Command, Editor, Notice, OnDrive, OnRig};
use lightbox_core::evaluate::Frame;

use serde_json::json;

use crate::editor::{DOWN, arc, drag, editor_of, event};
use crate::rigging::canvas;
use crate::support::*;

/// In Rig with the Pose tool, on a red sleeve whose upper edge is a line.
fn rigging() -> Editor {
    let sleeve = json!([
        fill(json!([rectangle(28.0, 108.0, 228.0, 148.0)]), json!({})),
        line(&[[28, 108], [228, 108]], json!({}))
    ]);
    let mut editor =
        editor_of(sheet(json!([arm(), sleeve, bind(), {"op": "setTiming", "fps": 24, "frames": 9}])));
    editor.run(Command::Enter(Workspace::Rig));
    editor.run(Command::Use(Tool::Pose));
    editor
}

fn drive(editor: &mut Editor, action: OnDrive) {
    editor.run(Command::Drive(action));
}

/// Drags the first control's knob to a reading.
fn slide(editor: &mut Editor, to: f64) {
    let ends = [0.0, to].map(|x| controls(editor)[0].place(glam::DVec2::new(x, 0.0)));
    editor.pointer(drag(&ends.map(|end| [end.x, end.y, 0.5])));
}

#[test]
fn bend_press_push_and_done_makes_a_corrective() {
    let mut editor = rigging();
    let rest = canvas(&editor);
    editor.picked_bone = Some("lower".into());
    drive(&mut editor, OnDrive::Corrective);
    assert!(
        matches!(&editor.notice, Some(Notice::Problem(text)) if text.contains("Bend"))
            && editor.document().armature.drivers.is_empty()
    );
    editor.pointer(drag(&arc([128.0, 128.0], 0.0, 90.0, 9)));
    let bent = canvas(&editor);
    drive(&mut editor, OnDrive::Corrective);
    assert!(editor.tool == Tool::Repair && canvas(&editor) == bent);
    editor.pointer(drag(&[[135.0, 118.0, 1.0], [160.0, 95.0, 1.0]]));
    let mended = canvas(&editor);
    assert!(alpha(&mended, 148, 108) == 255 && alpha(&bent, 148, 108) == 0);
    editor.run(Command::Play);
    assert!((editor.workspace, editor.tool) == (Workspace::Rig, Tool::Pose) && canvas(&editor) == mended);
    editor.run(Command::Rig(OnRig::ResetPose));
    assert!(worst(&canvas(&editor), &rest) <= 1.0);
    (0..2).for_each(|_| _ = editor.run(Command::Undo));
    assert_eq!(canvas(&editor), bent);
}

#[test]
fn a_dial_is_tried_in_rig_poses_bones_at_its_stop_and_is_keyed_in_animate() {
    let mut editor = rigging();
    drive(&mut editor, OnDrive::Dial);
    slide(&mut editor, 1.0);
    assert!(editor.document().pose_track.curves.is_empty());
    drive(&mut editor, OnDrive::DrawHere);
    editor.run(Command::Use(Tool::Pose));
    editor.pointer(drag(&arc([128.0, 128.0], 0.0, 90.0, 9)));
    editor.run(Command::Enter(Workspace::Animate));
    editor.go_to(4);
    slide(&mut editor, 0.5);
    let turn = |frame| {
        Frame::new(editor.document(), frame).pose.get(&"lower".into()).map_or(0.0, |pose| pose.rotate)
    };
    assert!(editor.focus().is_none() && [turn(0), turn(4)] == [0.0, 45.0]);
}

#[test]
fn a_line_erased_and_drawn_anew_at_a_stop_morphs_once_that_is_done() {
    let mut editor = rigging();
    drive(&mut editor, OnDrive::Dial);
    slide(&mut editor, 1.0);
    drive(&mut editor, OnDrive::DrawHere);
    editor.preferences.tools.eraser_mode = lightbox_core::edit::EraseMode::Whole;
    for (tool, path) in [
        (Tool::Eraser, [[60.0, 100.0, 1.0], [60.0, 112.0, 1.0]]),
        (Tool::Brush, [[228.0, 88.0, 1.0], [28.0, 88.0, 1.0]]),
    ] {
        editor.run(Command::Use(tool));
        editor.pointer(drag(&path));
    }
    drive(&mut editor, OnDrive::Done);
    slide(&mut editor, 0.5);
    assert_eq!([88, 98].map(|y| alpha(&canvas(&editor), 180, y)), [0, 255]);
}

#[test]
fn isolating_dims_the_rest_and_a_wet_stroke_shows_over_every_depth() {
    let half = |bone: &str, left| {
        fill(json!([rectangle(left, 108.0, left + 100.0, 148.0)]), json!({"weights": {bone: 1}}))
    };
    let mut editor = editor_of(sheet(json!([arm(), half("lower", 128.0), half("upper", 28.0)])));
    editor.run(Command::Enter(Workspace::Rig));
    editor.picked_bone = Some("lower".into());
    drive(&mut editor, OnDrive::Nearer);
    let before = canvas(&editor);
    editor.picked_bone = Some("upper".into());
    drive(&mut editor, OnDrive::Isolate);
    assert_eq!([60, 200].map(|x| alpha(&canvas(&editor), x, 128)), [255, 56]);
    editor.pointer(drag(&[[180.0, 120.0, 1.0], [180.0, 140.0, 1.0]]));
    assert_eq!(alpha(&canvas(&editor), 180, 130), 255);
    editor.run(Command::Cancel);
    assert!(canvas(&editor) == before && marks_of(editor.document()).len() == 3);
    editor.run(Command::Use(Tool::Brush));
    editor.pointer([event(DOWN, [200.0, 128.0, 1.0])]);
    let wet = canvas(&editor);
    editor.finish_gesture();
    assert!(wet != before && worst(&canvas(&editor), &wet) <= 1.0);
}

#[test]
fn a_selection_becomes_a_mouth_chart_whose_symbols_are_drawn_and_keyed() {
    let mut editor = rigging();
    editor.select([marks_of(editor.document())[1].id.clone()]);
    let before = canvas(&editor);
    drive(&mut editor, OnDrive::MouthChart);
    assert!(canvas(&editor) == before && marks_of(editor.document()).len() == 11);
    let swap = editor.swap().unwrap().clone();
    editor.add_symbol(&swap, None);
    editor.pointer(drag(&[[60.0, 40.0, 1.0], [90.0, 40.0, 1.0]]));
    editor.run(Command::Enter(Workspace::Animate));
    editor.go_to(3);
    editor.choose_symbol(&editor.swap().unwrap().clone(), Some(10));
    let [early, late] = [2, 3].map(|frame| picture(editor.document(), frame));
    assert!(early == before && [40, 107].map(|y| alpha(&late, 70, y)) == [255, 0]);
}

#[test]
fn a_lattice_point_is_dragged_while_its_part_is_picked() {
    let mut editor = rigging();
    editor.picked_bone = Some("lower".into());
    drive(&mut editor, OnDrive::Lattice);
    let corner = editor.document().armature.lattices[0].max;
    editor.pointer(drag(&[[corner.x, corner.y, 1.0], [corner.x, corner.y + 40.0, 1.0]]));
    assert_eq!([60, 222].map(|x| alpha(&canvas(&editor), x, 165)), [0, 255]);
}

#[test]
fn a_depth_that_is_keyed_in_animate_holds_past_the_later_keys_of_its_bone() {
    let mut editor = editor_of(sheet(json!([
        arm(),
        key(0, json!({"lower": {"rotate": 0}})),
        key(8, json!({"lower": {"rotate": 9}}))
    ])));
    editor.run(Command::Enter(Workspace::Animate));
    editor.picked_bone = Some("lower".into());
    editor.go_to(4);
    drive(&mut editor, OnDrive::Farther);
    assert_eq!(
        [3, 4, 8].map(|frame| Frame::new(editor.document(), frame).showing.depth(&"lower".into())),
        [0.0, -1.0, -1.0]
    );
}
