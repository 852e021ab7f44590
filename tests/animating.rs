//! Animating in the editor: keys, the timeline's selection, playback, commits, and the onion skin.

use lightbox_app::editor::tools::{Tool, Workspace};
use lightbox_app::editor::{Command, Editor, OnSelection, OnTime, Switch};
use lightbox_app::screen::Screen;
use lightbox_core::document::{Channel, CurveId};
use lightbox_core::edit::{BakeOn, Retime};
use lightbox_core::{Color, Document};
use lightbox_render::Image;
use serde_json::json;

use crate::editor::{arc, drag, editor_of};
use crate::rigging::{canvas, pen};
use crate::support::*;
use crate::timing::{key_frames, rigged, starts, turn_at, turns};

fn animating(document: Document) -> Editor {
    let mut editor = editor_of(document);
    editor.run(Command::Enter(Workspace::Animate));
    editor.run(Command::Use(Tool::Pose));
    editor
}

fn run(editor: &mut Editor, action: OnTime) {
    editor.run(Command::Time(action));
    editor.wait_for_job();
}

#[test]
fn with_auto_key_off_a_pose_waits_for_the_key() {
    let mut editor = animating(rigged(json!([])));
    run(&mut editor, OnTime::Toggle(Switch::AutoKey));
    editor.go_to(6);
    editor.pointer(drag(&arc([128.0, 128.0], 0.0, 90.0, 9)));
    let posed = canvas(&editor);
    assert!(key_frames(editor.document()).is_empty() && alpha(&posed, 128, 200) > 0);
    run(&mut editor, OnTime::Key);
    assert_eq!((picture(editor.document(), 6), turn_at(editor.document(), 0, "lower")), (posed, 0.0));
}

#[test]
fn a_committed_pose_is_drawn_over_and_posed_on_with_its_new_marks() {
    let mut editor = animating(rigged(json!([])));
    editor.go_to(2);
    editor.pointer(drag(&arc([128.0, 128.0], 0.0, 90.0, 9)));
    run(&mut editor, OnTime::Commit);
    pen(&mut editor, Tool::Brush, &[[138, 200]]);
    let committed = canvas(&editor);
    editor.go_to(4);
    editor.run(Command::Use(Tool::Pose));
    editor.pointer(drag(&arc([128.0, 128.0], 90.0, 0.0, 9)));
    run(&mut editor, OnTime::Commit);
    let document = reloaded(editor.document());
    assert_eq!((starts(&document, 0), picture(&document, 3)), (vec![0, 2, 4], committed));
    assert!(points(&document, 4, 1)[0].distance([200.0, 118.0].into()) < 0.5);
}

#[test]
fn a_walk_on_twos_bakes_to_twelve_drawings_and_a_fix_stays_on_its_own() {
    let script = json!([turns("linear", &[(0, -30), (12, 30), (24, -30)]), {"op": "setTiming", "fps": 24, "frames": 24}, {"op": "setStep", "interval": 2}]);
    let (live, mut editor) = (rigged(script.clone()), animating(rigged(script)));
    editor.bake([0, 23], BakeOn::Step);
    editor.wait_for_job();
    editor.go_to(7);
    pen(&mut editor, Tool::Brush, &[[30, 30], [60, 30]]);
    assert_eq!(starts(editor.document(), 1).len(), 12);
    assert_eq!(
        Vec::from_iter((0..24).filter(|&frame| picture(editor.document(), frame) != picture(&live, frame))),
        [6, 7]
    );
    (0..2).for_each(|_| _ = editor.run(Command::Undo));
    assert_eq!(**editor.document(), live);
}

#[test]
fn selected_keys_are_dragged_cancelled_cut_and_pasted() {
    let mut editor = animating(rigged(turns("linear", &[(0, 0), (4, 40), (8, 0)])));
    editor.time.cells.keys =
        [4, 8].map(|frame| (CurveId::bone(&"lower".into(), Channel::Rotate), frame)).into();
    for is_cancelled in [true, false] {
        editor.hold_cells();
        [1, 3, -9].into_iter().for_each(|by| editor.drag_cells(None, |retime| Retime { by, ..retime }));
        is_cancelled.then(|| editor.run(Command::Cancel));
        editor.drop_cells("Retime");
        assert_eq!(key_frames(editor.document()), if is_cancelled { [0, 4, 8] } else { [0, 7, 11] });
    }
    editor.run(Command::Selection(OnSelection::Cut));
    editor.go_to(15);
    editor.run(Command::Paste);
    assert_eq!(
        (key_frames(editor.document()), turn_at(editor.document(), 15, "lower")),
        (vec![0, 15, 19], 40.0)
    );
    assert_eq!(editor.session.history.labels().1, 3);
}

#[test]
fn new_drawings_make_room_for_themselves_and_pairs_are_corrected_with_the_pen() {
    let mut editor = animating(sheet(json!([])));
    for y in [30, 90] {
        pen(&mut editor, Tool::Brush, &[[20, y], [120, y]]);
    }
    run(&mut editor, OnTime::NewDrawing);
    for y in [50, 110] {
        pen(&mut editor, Tool::Brush, &[[20, y], [120, y]]);
    }
    editor.go_to(0);
    [OnTime::LongerHold, OnTime::Inbetween].into_iter().for_each(|action| run(&mut editor, action));
    assert_eq!(
        (starts(editor.document(), 0), points(editor.document(), 1, 0)[0].y.round()),
        (vec![0, 1, 2], 40.0)
    );
    pen(&mut editor, Tool::Pairs, &[[60, 30], [60, 110]]);
    editor.wait_for_job();
    while editor.pairs().is_none() || editor.is_finding_pairs() {
        editor.tick(0.0);
    }
    assert_eq!(editor.pairs().unwrap().pairs.len(), 2);
    assert_eq!(points(editor.document(), 1, 0)[0].y.round(), 70.0);
    run(&mut editor, OnTime::DuplicateDrawing);
    assert_eq!((starts(editor.document(), 0), editor.frame()), (vec![0, 1, 2, 3], 1));
}

#[test]
fn a_clip_plays_in_time_drops_pictures_and_tells_its_real_rate() {
    let mut editor = animating(rigged(
        json!([{"op": "setTiming", "fps": 20, "frames": 10}, {"op": "setClip", "id": "b", "from": 30, "to": 39}]),
    ));
    editor.pick_clip(Some("b".into()));
    editor.run(Command::Play);
    [0.0, 0.11, 0.21, 0.31, 0.41, 0.51, 0.61].into_iter().for_each(|now| editor.tick(now));
    assert_eq!((editor.frame(), editor.playback.as_ref().unwrap().rate(20.0)), (32, Some(10.0)));
    run(&mut editor, OnTime::Toggle(Switch::Loop));
    editor.tick(0.7);
    assert!(editor.frame() == 39 && editor.playback.is_none());
}

#[test]
fn an_export_starts_with_the_clip_that_is_being_worked_on() {
    let mut editor = animating(rigged(json!({"op": "setClip", "id": "b", "from": 30, "to": 39})));
    editor.pick_clip(Some("b".into()));
    editor.run(Command::Show(lightbox_app::editor::Pane::Export));
    assert_eq!(editor.export_plan.options.frames(editor.document()).unwrap(), 30..40);
    editor.pick_clip(None);
    editor.apply("Timing", &[lightbox_core::edit::SetTiming { fps: 24.0, frames: 90 }.into()]);
    editor.export_plan.options.format = lightbox_io::export::Format::Sheet;
    editor.run(Command::Show(lightbox_app::editor::Pane::Export));
    assert_eq!(editor.export_plan.options.frames_in_clips(editor.document()), None);
}

#[test]
fn the_pen_lands_where_it_points_through_the_camera() {
    let mut editor = animating(sheet(json!([])));
    pen(&mut editor, Tool::Camera, &[[256, 256], [192, 192]]);
    pen(&mut editor, Tool::Camera, &[[128, 128], [148, 128]]);
    assert_eq!(editor.camera().unwrap().values(), [20.0, 0.0, 2.0, 0.0]);
    run(&mut editor, OnTime::Toggle(Switch::ThroughCamera));
    editor.run(Command::Use(Tool::Brush));
    editor.viewport.lens = editor.lens();
    pen(&mut editor, Tool::Brush, &[[40, 60]]);
    assert_eq!(alpha(&picture(editor.document(), 0), 40, 60), 255);
}

fn with_skins(screen: &mut Screen, editor: &Editor) -> Image {
    screen.lay_skins(editor, &editor.ghosts());
    screen.draw(editor, Color::WHITE);
    screen.image().clone()
}

#[test]
fn onion_skins_are_tinted_wrap_round_a_loop_and_are_the_same_reused_as_afresh() {
    let art = line(&[[128, 128], [228, 128]], json!({"weights": {"lower": 1}}));
    let timing = json!([{"op": "setTiming", "fps": 24, "frames": 8}, {"op": "setStep", "interval": 2}]);
    let mut editor = animating(sheet(json!([arm(), art, turns("linear", &[(0, 0), (8, 360)]), timing])));
    (editor.preferences.tools.onion.before, editor.preferences.tools.onion.after) = (1, 1);
    run(&mut editor, OnTime::Toggle(Switch::Onion));
    let mut screen = Screen::default();
    let image = with_skins(&mut screen, &editor);
    let ([red, _, pale, _], [faint, _, blue, _]) = (image.pixel(128, 60), image.pixel(128, 200));
    assert!(
        red > pale + 50
            && blue > faint + 50
            && image.pixel(200, 128) == [0, 0, 0, 255]
            && image.pixel(60, 128) == [255; 4]
    );

    let mut stroke = drag(&[[20.0, 20.0, 1.0], [90.0, 30.0, 1.0], [200.0, 120.0, 1.0]]).into_iter();
    for step in 0..16 {
        match step {
            5 => editor.use_tool(Tool::Brush),
            6..10 => editor.pointer(stroke.next()),
            12 | 14 => run(&mut editor, OnTime::Toggle(Switch::Onion)),
            _ => drop(editor.run(Command::NextFrame)),
        }
        assert_eq!(
            with_skins(&mut screen, &editor),
            with_skins(&mut Screen::default(), &editor),
            "step {step}"
        );
    }
    run(&mut editor, OnTime::Toggle(Switch::Loop));
    editor.go_to(0);
    assert!(editor.ghosts().iter().all(|ghost| !ghost.is_before));
}

#[test]
fn a_keyed_pose_is_not_changed_by_a_later_stretch() {
    let mut editor = animating(rigged(json!([])));
    editor.go_to(6);
    run(&mut editor, OnTime::Key);
    editor.go_to(10);
    editor.held.shift = true;
    pen(&mut editor, Tool::Pose, &[[178, 128], [228, 128]]);
    assert_eq!([6, 10].map(|frame| tip(editor.document(), frame, "lower").x), [228.0, 328.0]);
}
