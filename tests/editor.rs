//! Gestures on the editor, with no window.

use glam::{DVec2, UVec2};
use lightbox_app::editor::tools::{Tool, Workspace};
use lightbox_app::editor::{Command, Editor, Held, Notice, Session};
use lightbox_app::pen::{Button, Event, Phase, Sample, Stream};
use lightbox_core::Document;
use serde_json::json;

use crate::brush::dabs_of;
use crate::support::*;
use crate::timing::turn_at;

pub const DOWN: Phase = Phase::Down(Button::Tip);
pub const UP: Phase = Phase::Up(Button::Tip);

/// An editor whose screen pixels are the canvas's.
pub fn editor_of(document: Document) -> Editor {
    let mut editor = Editor::new(Session::untitled(document));
    editor.viewport.lay_out(UVec2::splat(256), UVec2::splat(256));
    editor.run(Command::ActualSize);
    editor
}

pub fn event(phase: Phase, [x, y, pressure]: [f64; 3]) -> Event {
    Event {
        phase,
        sample: Sample { position: DVec2::new(x, y), pressure: Some(pressure), ..Sample::default() },
    }
}

pub fn drag(path: &[[f64; 3]]) -> Vec<Event> {
    let moves = path[1..].iter().map(|&point| event(Phase::Move, point));
    [event(DOWN, path[0])].into_iter().chain(moves).chain([event(UP, path[path.len() - 1])]).collect()
}

/// Along a circle of radius 60 about `center`.
pub fn arc(center: [f64; 2], from: f64, to: f64, steps: u32) -> Vec<[f64; 3]> {
    let angle = |step: u32| (from + (to - from) * f64::from(step) / f64::from(steps)).to_radians();
    (0..=steps)
        .map(|step| [center[0] + 60.0 * angle(step).cos(), center[1] + 60.0 * angle(step).sin(), 0.7])
        .collect()
}

#[test]
fn there_is_no_blob_at_pen_down() {
    let mut editor = editor_of(sheet(json!([])));
    editor.brush.settings.size = 40.0;
    editor.pointer(drag(&[[20.0, 128.0, 0.0], [20.0, 128.0, 0.1], [60.0, 128.0, 0.1]]));
    let image = picture(editor.document(), 0);
    assert!(width_at(&image, 40) > 3.0 && (0..256).all(|x| width_at(&image, x) <= 5.0));
}

#[test]
fn one_contact_on_both_streams_is_one_stroke_and_one_step() {
    for echo_first in [false, true] {
        let (mut editor, mut stream) = (editor_of(sheet(json!([]))), Stream::default());
        for pen in drag(&arc([128.0, 128.0], 0.0, 90.0, 9)) {
            for is_echo in [echo_first, !echo_first] {
                if is_echo {
                    stream.pointer(pen.phase, Sample { pressure: None, ..pen.sample })
                } else {
                    stream.pen(pen)
                }
            }
        }
        editor.pointer(stream.take());
        assert_eq!(editor.document().layers[0].drawings[&0].marks.len(), 1);
        assert!(dabs_of(editor.document()).iter().all(|dab| dab.radius < 2.2));
        editor.run(Command::Undo);
        assert!(!editor.can_run(Command::Undo));
    }
}

#[test]
fn the_mark_does_not_depend_on_the_sample_rate_or_on_batching() {
    let drawn = |samples: u32, batch: usize| {
        let mut editor = editor_of(sheet(json!([])));
        drag(&arc([128.0, 128.0], 0.0, 180.0, samples))
            .chunks(batch)
            .for_each(|events| editor.pointer(events.to_vec()));
        Document::clone(editor.document())
    };
    assert!(dabs_of(&drawn(30, 1)).count().abs_diff(dabs_of(&drawn(120, 1)).count()) <= 1);
    assert_eq!(drawn(120, 7), drawn(120, 1));
}

#[test]
fn p4_pen_up_changes_no_pixel() {
    let (mut editor, mut events) = (editor_of(sheet(json!([]))), drag(&arc([128.0, 128.0], 0.0, 200.0, 20)));
    editor.brush.settings.grain = 0.8;
    let up = events.pop();
    editor.pointer(events);
    let wet = picture(editor.document(), 0);
    editor.pointer(up);
    assert!(ink(&wet) > 300.0 && editor.can_run(Command::Undo));
    assert_eq!(picture(&reloaded(editor.document()), 0), wet);
}

#[test]
fn every_tool_cancels_at_every_step_and_a_whole_gesture_is_one_undo() {
    let later = [
        line(&[[150, 180], [150, 200]], json!({"frame": 4})),
        json!({"op": "setAnchor", "id": "a", "bone": "lower", "at": [188, 128]}),
    ];
    let start = sheet(json!([
        arm(),
        later,
        stroke(json!({"size": 4}), json!([[188, 100, 1], [188, 190, 1], [168, 166, 1]]), json!({}))
    ]));
    let events = drag(&arc([128.0, 128.0], 0.0, 70.0, 6));
    for &tool in Workspace::ALL.iter().flat_map(|workspace| workspace.tools()) {
        for cancel_after in 1..=events.len() {
            let mut editor = editor_of(start.clone());
            editor.run(Command::SelectAll);
            editor.run(Command::Use(tool));
            editor.picked_bone = Some("lower".into());
            events[..cancel_after].iter().for_each(|&event| editor.pointer([event]));
            editor.wait_for_job();
            if cancel_after == events.len() && ![Tool::Hand, Tool::Picker].contains(&tool) {
                assert_ne!(**editor.document(), start, "{tool:?}");
                editor.run(Command::Undo);
            }
            editor.run(Command::Cancel);
            editor.pointer(events[cancel_after..].to_vec());
            assert!(
                **editor.document() == start && !editor.can_run(Command::Undo),
                "{tool:?} after {cancel_after}"
            );
        }
    }
}

#[test]
fn dragging_on_past_180_degrees_keeps_counting() {
    let mut editor = editor_of(sheet(json!([arm(), key(0, json!({"lower": {"rotate": 170}}))])));
    editor.run(Command::Use(Tool::Pose));
    editor.pointer(drag(&arc([128.0, 128.0], 170.0, 190.0, 5)));
    assert_eq!(turn_at(editor.document(), 0, "lower"), 190.0);
}

#[test]
fn a_bone_follows_the_pen_under_a_mirrored_parent_and_a_first_key_keeps_frame_zero() {
    let mut editor = editor_of(sheet(json!([arm(), key(0, json!({"upper": {"scale": [1, -1]}}))])));
    editor.run(Command::Use(Tool::Pose));
    editor.go_to(10);
    editor.pointer(drag(&arc([128.0, 128.0], 0.0, 90.0, 9)));
    assert_near(tip(editor.document(), 10, "lower"), [128.0, 228.0]);
    assert_eq!(turn_at(editor.document(), 0, "lower"), 0.0);
    editor.pointer(drag(&[[28.0, 128.0, 1.0], [38.0, 108.0, 1.0]]));
    assert_near(tip(editor.document(), 10, "lower"), [138.0, 208.0]);
}

#[test]
fn p6_the_view_never_touches_the_document_and_the_pen_lands_where_it_points() {
    let mut editor = editor_of(sheet(json!([])));
    let space = Held { space: true, ..Held::default() };
    for held in [space, Held { ctrl: true, ..space }, Held { shift: true, ..space }] {
        let before = editor.viewport;
        editor.held = held;
        editor.pointer(drag(&[[200.0, 100.0, 1.0], [240.0, 170.0, 1.0]]));
        assert_ne!(editor.viewport, before);
    }
    editor.run(Command::Mirror);
    assert!(!editor.session.has_unsaved_work());
    editor.held = Held::default();
    editor.pointer(drag(&[[90.0, 70.0, 1.0]]));
    assert!(
        editor
            .viewport
            .to_screen()
            .transform_point2(points(editor.document(), 0, 0)[0])
            .distance(DVec2::new(90.0, 70.0))
            < 0.02
    );
}

#[test]
fn the_brush_draws_on_the_held_drawing_makes_a_first_layer_and_refuses_a_hidden_one() {
    let (mut editor, tap) = (editor_of(Document::default()), drag(&[[9.0, 9.0, 1.0]]));
    editor.pointer(tap.clone());
    editor.go_to(5);
    editor.pointer(tap.clone());
    assert_eq!(editor.document().layers[0].drawings[&0].marks.len(), 2);
    let mut hidden = editor_of(sheet(json!({"op": "setLayer", "layer": "art", "hidden": true})));
    hidden.pointer(tap);
    assert!(matches!(hidden.notice, Some(Notice::Problem(_))) && !hidden.session.has_unsaved_work());
}

#[test]
fn playback_follows_the_clock_and_loops() {
    let mut editor = editor_of(sheet(json!({"op": "setTiming", "fps": 10, "frames": 20})));
    editor.go_to(3);
    editor.run(Command::Play);
    let frames = [100.0, 100.15, 101.05, 102.05].map(|now| {
        editor.tick(now);
        editor.frame()
    });
    assert_eq!(frames, [3, 4, 13, 3]);
}

#[test]
fn a_setting_that_is_still_being_typed_is_kept_when_a_stroke_begins() {
    let mut editor = editor_of(sheet(json!([])));
    editor.preview(&[lightbox_core::edit::SetTiming { fps: 12.0, frames: 8 }.into()]);
    editor.pointer(drag(&[[9.0, 9.0, 1.0]]));
    assert_eq!((editor.document().timing.fps, editor.session.history.labels().1), (12.0, 2));
}

#[test]
fn a_panned_canvas_is_the_picture_drawn_afresh() {
    for (name, document, frame) in crate::corpus::scenes() {
        let (list, mut canvas) = (
            lightbox_core::evaluate::Evaluator::default().evaluate(&document, frame),
            lightbox_render::cpu::Canvas::default(),
        );
        let mut view = view_of(&document, 1.3);
        for by in [[0, 0], [7, 0], [-30, 65], [0, -101], [22, -1], [-400, 0], [390, 3]] {
            view.transform.translation += glam::IVec2::from(by).as_dvec2();
            canvas.draw(list.clone(), view);
            assert!(
                worst(canvas.image(), &lightbox_render::cpu::render(list.clone(), view)) <= 1.0,
                "{name}, {by:?}"
            );
        }
    }
}

#[test]
fn a_long_erasure_is_one_step_that_escape_takes_back_whole() {
    let start = sheet(fill(json!([rectangle(0.0, 0.0, 256.0, 256.0)]), json!({})));
    let (mut editor, events) = (
        editor_of(start.clone()),
        drag(&Vec::from_iter((0..100).map(|step| [28.0 + 2.0 * f64::from(step), 128.0, 1.0]))),
    );
    editor.tool = Tool::Eraser;
    editor.pointer(events[..80].to_vec());
    editor.run(Command::Cancel);
    assert_eq!(**editor.document(), start);
    editor.pointer(events);
    let (erased, width) = (picture(editor.document(), 0), editor.preferences.tools.eraser_size);
    assert!((30..225).all(|x| (256.0 - width_at(&erased, x) - width).abs() < 0.3));
    editor.run(Command::Undo);
    assert_eq!(**editor.document(), start);
}
