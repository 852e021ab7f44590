//! The panels by their labels, and the real window under a real pen.

use std::process::Command;

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use lightbox_app::editor::tools::Tool;
use lightbox_app::editor::{Editor, Session};
use lightbox_app::gui::{App, Folders};
use lightbox_core::query::inspect;
use serde_json::json;

use crate::support::*;

fn harness() -> Harness<'static, App> {
    harness_with(None)
}

fn harness_with(folders: Option<Folders>) -> Harness<'static, App> {
    let app = App::new(Editor::new(Session::untitled(sheet(arm()))), None, folders);
    let mut harness = Harness::builder()
        .with_max_steps(16)
        .with_size([1200.0, 1000.0])
        .build_ui_state(|ui, app: &mut App| app.show(ui, Vec::new()), app);
    harness.run();
    harness
}

fn click(harness: &mut Harness<App>, label: &str) {
    harness.get_by_label(label).click();
    harness.run();
}

#[test]
fn buttons_run_their_commands_and_an_idle_window_rests() {
    let mut harness = harness();
    for label in [
        "Animate",
        "Eraser",
        "Hide Layer",
        "Lock Layer",
        "Clip to Layer Below",
        "New Layer",
        "Undo",
        "Next Frame",
    ] {
        click(&mut harness, label);
    }
    let editor = &harness.state().editor;
    assert_eq!((editor.tool, editor.frame(), editor.document().layers.len()), (Tool::Eraser, 1, 1));
    let style = &editor.document().layers[0].style;
    assert!(style.hidden && style.locked && style.clip);
    // The thumbnails, which come from another thread, may ask for a pass or two of their own.
    assert!((0..4).any(|_| harness.run() == 1));
}

#[test]
fn a_bone_is_found_renamed_reparented_locked_and_mirrored_in_the_tree() {
    let mut harness = harness();
    click(&mut harness, "Rig");
    let mut type_into = |label: &str, text: &str, then: &str| {
        click(&mut harness, label);
        harness.event(egui::Event::Text(text.to_owned()));
        harness.key_press(egui::Key::Enter);
        harness.run();
        assert!(harness.query_by_label("upper").is_none());
        click(&mut harness, then);
    };
    type_into("Find a bone", "LOW", "lower");
    type_into("Bone name", "lower arm", "Lock Weights");
    for label in ["Teal", "Parent bone", "None", "Mirror Bones"] {
        click(&mut harness, label);
    }
    let armature = &harness.state().editor.document().armature;
    let bone = armature.bone(&"lower arm.R".into()).unwrap();
    assert!(bone.locked && bone.color.is_some() && bone.parent.is_none() && armature.bones.len() == 3);
}

#[test]
fn constraints_are_added_tuned_switched_and_deleted_in_their_panel() {
    let mut harness = harness();
    harness.state_mut().editor.picked_bone = Some("lower".into());
    for label in [
        "Animate",
        "Constraints",
        "Spring",
        "Preset",
        "Hair",
        "Bake to Keys",
        "Delete Constraint",
        "IK",
        "Stretch",
        "Match and Use FK",
    ] {
        click(&mut harness, label);
    }
    let editor = &harness.state().editor;
    let steps = [
        "Make Springy",
        "Change Constraint",
        "Bake to Keys",
        "Delete Constraint",
        "Make IK Limb",
        "Change Constraint",
        "Match and Use FK",
    ];
    assert_eq!(editor.session.history.labels().0[1..], steps);
    assert!(matches!(editor.constraint(), Some(lightbox_core::document::Constraint::Ik(ik)) if ik.stretch));
}

fn drag_between(harness: &mut Harness<App>, from: egui::Pos2, to: egui::Pos2) {
    harness.hover_at(from);
    harness.drag_at(from);
    harness.run_steps(2);
    harness.hover_at(to);
    harness.run_steps(2);
    harness.drop_at(to);
    harness.run_ok();
}

#[test]
fn the_timeline_scrubs_boxes_moves_scales_and_edits_a_curve() {
    use crate::timing::{key_frames, rigged, turn_at, turns};
    let mut harness = harness();
    harness
        .state_mut()
        .editor
        .switch_to(Session::untitled(rigged(turns("linear", &[(0, 0), (4, 40), (8, 0)]))));
    click(&mut harness, "Animate");
    let grid = harness.get_by_label("Drawings and Keys").rect();
    // Rows count down from the ruler's band, at -1.
    let at =
        |frame: f32, row: f32| grid.min + egui::vec2((frame + 0.5) * grid.width() / 25.0, row * 24.0 + 12.0);
    drag_between(&mut harness, at(1.0, -1.5), at(6.0, -1.5));
    assert_eq!(harness.state().editor.frame(), 6);
    drag_between(&mut harness, at(10.0, 2.2), at(2.0, 1.0));
    drag_between(&mut harness, at(4.0, 1.0), at(6.0, 1.0));
    assert_eq!(key_frames(harness.state().editor.document()), [0, 6, 10]);
    drag_between(&mut harness, at(10.0, -0.8), at(14.0, -0.8));
    assert_eq!(key_frames(harness.state().editor.document()), [0, 6, 14]);

    click(&mut harness, "Graph Editor");
    let peak = egui::pos2(at(6.0, 0.0).x, grid.top() + grid.height() * 0.15 / 1.3);
    drag_between(&mut harness, peak, peak + egui::vec2(0.0, grid.height() / 2.6));
    assert!((turn_at(harness.state().editor.document(), 6, "lower") - 20.0).abs() < 0.5);
    assert_eq!(
        harness.state().editor.session.history.labels().0[1..],
        ["Retime", "Scale Time", "Edit Curve"]
    );
}

#[test]
fn a_number_can_be_typed_and_no_key_fires_meanwhile() {
    let mut harness = harness();
    click(&mut harness, "Size");
    harness.key_press(egui::Key::P);
    harness.event(egui::Event::Text("42".to_owned()));
    harness.key_press(egui::Key::Enter);
    harness.run();
    let editor = &harness.state().editor;
    assert_eq!(
        (editor.brush.settings.size, editor.tool, editor.playback.is_some()),
        (42.0, Tool::Brush, false)
    );
}

#[test]
fn typing_goes_on_though_its_first_digit_changes_the_panels() {
    let mut harness = harness();
    harness.state_mut().editor.picked_bone = Some("lower".into());
    ["Rig", "Pose"].into_iter().for_each(|label| click(&mut harness, label));
    harness.get_by_role_and_label(egui::Role::Slider, "Turn").click();
    harness.run();
    for (key, digit) in [(egui::Key::Num3, "3"), (egui::Key::Num1, "1")] {
        harness.key_press(key);
        harness.event(egui::Event::Text(digit.to_owned()));
        harness.run();
    }
    let editor = &harness.state().editor;
    assert_eq!(
        (editor.workspace, editor.posed().pose[&"lower".into()].rotate),
        (lightbox_app::editor::tools::Workspace::Rig, 31.0)
    );
}

#[test]
fn zoomed_art_stays_where_it_is_when_the_panels_change() {
    let mut harness = harness();
    harness.state_mut().editor.run(lightbox_app::editor::Command::ActualSize);
    let origins = ["Draw", "Animate", "Rig"].map(|workspace| {
        click(&mut harness, workspace);
        let (corner, origin) = (
            harness.get_by_label("Drawing Area").rect().min,
            harness.state().editor.viewport.to_screen().translation,
        );
        origin + glam::DVec2::new(corner.x.into(), corner.y.into())
    });
    assert!(origins.iter().all(|own| own.distance(origins[0]) <= 1.0), "{origins:?}");
}

#[test]
fn a_tap_counts_though_the_pen_slides_and_lingers() {
    let mut harness = harness();
    let place = harness.get_by_label("Eraser").rect().center();
    let button = |pos, pressed| egui::Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: egui::Modifiers::NONE,
    };
    harness.hover_at(place);
    harness.event(button(place, true));
    harness.run_steps(12);
    harness.hover_at(place + egui::vec2(8.0, 4.0));
    harness.event(button(place + egui::vec2(8.0, 4.0), false));
    harness.run_ok();
    assert_eq!(harness.state().editor.tool, Tool::Eraser);
}

#[test]
fn leaving_unsaved_work_asks_first() {
    let mut harness = harness();
    click(&mut harness, "New Layer");
    for (answer, layers) in [("Cancel", 2), ("Don't Save", 1)] {
        harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::N);
        harness.run();
        click(&mut harness, answer);
        assert_eq!(harness.state().editor.document().layers.len(), layers);
    }
}

fn run_by_palette(harness: &mut Harness<App>, words: &str) {
    harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::K);
    harness.run_ok();
    harness.event(egui::Event::Text(words.to_owned()));
    harness.key_press(egui::Key::Enter);
    harness.run_ok();
}

#[test]
fn a_key_remapped_in_the_preferences_works_at_the_next_start() {
    let folder = tempfile::tempdir().unwrap();
    let folders =
        || Some(Folders { preferences: folder.path().to_owned(), recovery: folder.path().join("recovery") });
    let mut harness = harness_with(folders());
    run_by_palette(&mut harness, "keys");
    for label in ["Keys", "Recent and Samples…"] {
        click(&mut harness, label);
    }
    harness.key_press(egui::Key::Q);
    harness.run();
    drop(harness);

    let mut harness = harness_with(folders());
    harness.key_press(egui::Key::Q);
    harness.run();
    click(&mut harness, "Waving cactus");
    assert_eq!(harness.state().editor.session.name(), "Waving cactus");
}

#[test]
fn work_that_a_crash_left_is_offered_at_the_next_start() {
    let (folder, mut lost) = (tempfile::tempdir().unwrap(), harness());
    click(&mut lost, "New Layer");
    crate::lasting::crash_with(folder.path(), &lost.state().editor.session);
    let mut harness = harness_with(Some(Folders {
        preferences: folder.path().join("settings"),
        recovery: folder.path().to_owned(),
    }));
    click(&mut harness, "Recover");
    assert_eq!(harness.state().editor.document(), lost.state().editor.document());
}

#[test]
fn a_panic_leaves_the_latest_work_to_be_recovered_with_the_brush_in_hand() {
    let folder = tempfile::tempdir().unwrap();
    let folders =
        || Some(Folders { preferences: folder.path().join("settings"), recovery: folder.path().to_owned() });
    let crashed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        let mut harness = harness_with(folders());
        ["Charcoal", "New Layer"].into_iter().for_each(|label| click(&mut harness, label));
        harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(None)));
        harness.run();
    }));
    assert!(crashed.is_err());
    let mut harness = harness_with(folders());
    click(&mut harness, "Recover");
    let editor = &harness.state().editor;
    assert_eq!((editor.document().layers.len(), editor.preset.as_str()), (2, "Charcoal"));
}

/// A file that is dropped on the window. One with no path panics in the middle of a pass.
#[derive(Debug)]
struct Dropped(Option<std::path::PathBuf>);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        self.0.as_ref().unwrap()
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(self.path()).map_err(|error| error.to_string())
    }
}

#[test]
fn an_edited_brush_is_kept_as_a_preset_and_a_dropped_picture_becomes_a_reference() {
    let (folder, mut harness) = (tempfile::tempdir().unwrap(), harness());
    for label in ["Charcoal", "Edit Brush…", "Round Tip", "Save Preset", "Close", "Pencil", "My Charcoal"] {
        click(&mut harness, label);
    }
    let brush = &harness.state().editor.brush;
    assert!(brush.tip.is_none() && brush.settings.angle_jitter == 180.0);

    let path = folder.path().join("pose.PNG");
    image::GrayImage::new(4, 4).save(&path).unwrap();
    harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(Some(path))));
    harness.run();
    assert_eq!(harness.state().editor.document().references[0].id.as_str(), "pose");
}

#[test]
#[ignore = "needs Xorg with its dummy and inputtest drivers, xdotool, ImageMagick, Vulkan and root"]
fn a_real_pen_draws_with_pressure_and_poses_a_bone_on_either_back_end() {
    let folder = tempfile::tempdir().unwrap();
    let [on_cpu, on_gpu] = ["cpu", "gpu"].map(|backend| {
        let (path, screenshot) = (folder.path().join("arm.lightbox"), folder.path().join("window.png"));
        lightbox_io::save(&sheet(json!(bone("arm", None, [20, 128], [236, 128]))), &path).unwrap();
        let mut python = Command::new("python3");
        python
            .arg("-B")
            .arg(repository().join("tools/draw_and_pose.py"))
            .arg(BINARY)
            .args([&path, &screenshot]);
        assert!(python.env("LIGHTBOX_CANVAS", backend).status().unwrap().success());

        let document = lightbox_io::load(&path).unwrap();
        let strokes = inspect(&document, 0, true).layers.remove(0).strokes;
        let pressures: Vec<f64> = strokes[0].points.iter().flatten().map(|point| point[2]).collect();
        assert!(strokes.len() == 2 && pressures.len() >= 100 && pressures.is_sorted(), "{pressures:?}");
        assert!(pressures[0] < 0.02 && pressures[pressures.len() - 1] > 0.98);
        assert!(
            strokes[1].points.iter().flatten().all(|point| point[2] == 1.0),
            "the mouse draws at full size"
        );
        assert!(tip(&document, 0, "arm").y > 160.0);
        image::open(screenshot).unwrap().into_luma8()
    });
    assert!(
        on_cpu.get_pixel(790, 300)[0] < 60 && on_cpu.get_pixel(790, 340)[0] == 255,
        "the stroke does not show"
    );
    assert!(on_cpu.pixels().zip(on_gpu.pixels()).all(|(a, b)| a[0].abs_diff(b[0]) <= 2));
}
