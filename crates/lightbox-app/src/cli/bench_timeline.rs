//! Times a pass of the timeline on a long document.

use std::sync::Arc;
use std::time::Instant;

use lightbox_core::animate::Ease;
use lightbox_core::document::{Armature, Bone, Channel, CurveId, Drawing, Key, Layer, PoseTrack, Timing};
use lightbox_core::geometry::Segment;
use lightbox_core::{Document, Id};

use super::bench_gestures::median;
use crate::editor::tools::Workspace;
use crate::editor::{Command, Editor, Session};
use crate::gui::App;

const ROWS: usize = 50;
const FRAMES: u32 = 2000;

/// The median milliseconds to lay it out and tessellate it, 1920 x 1080, with a drawing on every frame of every
/// layer, and as many bones that are keyed on every fourth.
pub(super) fn run() -> f64 {
    let name = |prefix: &str, number: usize| Id::fresh(prefix, number, |_| false);
    let layer = |row: usize| {
        let drawing =
            |frame: u32| (frame, Arc::new(Drawing::new(name("d", row * FRAMES as usize + frame as usize))));
        Arc::new(Layer { drawings: (0..FRAMES).map(drawing).collect(), ..Layer::new(name("Layer ", row)) })
    };
    let bones: Vec<Bone> = (0..ROWS)
        .map(|row| Bone::new(name("Bone ", row), None, Segment(glam::DVec2::ZERO, glam::DVec2::ONE)))
        .collect();
    let keys =
        Vec::from_iter((0..FRAMES).step_by(4).map(|frame| Key::new(frame, frame.into(), Ease::Smooth)));
    let curves = bones.iter().map(|bone| (CurveId::bone(&bone.id, Channel::Rotate), keys.clone())).collect();
    let mut editor = Editor::new(Session::untitled(Document {
        timing: Timing { frames: Some(FRAMES), ..Timing::default() },
        layers: (0..ROWS).map(layer).collect(),
        armature: Arc::new(Armature { bones, ..Armature::default() }),
        pose_track: Arc::new(PoseTrack { curves, ..PoseTrack::default() }),
        ..Document::default()
    }));
    editor.run(Command::Enter(Workspace::Animate));
    let (mut app, context) = (App::new(editor, None, None), egui::Context::default());
    let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1920.0, 1080.0)));
    let pass = |_| {
        let start = Instant::now();
        let mut output = context
            .run_ui(egui::RawInput { screen_rect, ..Default::default() }, |ui| app.show_timeline_alone(ui));
        output.textures_delta.clear();
        std::hint::black_box(context.tessellate(output.shapes, 1.0));
        start.elapsed().as_secs_f64() * 1e3
    };
    median((0..101).map(pass).collect())
}
