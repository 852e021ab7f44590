//! The panels by their labels, and the real window under a real pen.

use std::process::Command;

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use lightbox_app::editor::tools::Tool;
use lightbox_app::editor::{Editor, Session};
use lightbox_app::gui::App;
use lightbox_core::query::inspect;
use serde_json::json;

use crate::cli::BINARY;
use crate::support::*;

fn harness() -> Harness<'static, App> {
    let app = App::new(Editor::new(Session::untitled(sheet(arm()))), None);
    let mut harness = Harness::builder()
        .with_size([1200.0, 800.0])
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
    for label in ["Pose", "Hide Layer", "New Layer", "Undo", "Next Frame"] {
        click(&mut harness, label);
    }
    let editor = &harness.state().editor;
    assert_eq!((editor.tool, editor.frame(), editor.document().layers.len()), (Tool::Pose, 1, 1));
    assert!(editor.document().layers[0].style.hidden);
    assert_eq!(harness.run(), 1);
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
