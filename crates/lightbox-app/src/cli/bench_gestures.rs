//! Times drawing gestures, from the pointer's event to finished pixels on the CPU back end.

use std::time::Instant;

use glam::DVec2;
use lightbox_core::Document;
use lightbox_core::edit::{BakeOn, PaintMode};

use serde_json::{Value, json};

use crate::editor::presets::BUILT_IN;
use crate::editor::tools::Tool;
use crate::editor::{Command, Editor, OnDrive, OnRig, OnTime, Session, Switch};
use crate::gui::HeatMap;
use crate::pen::{Button, Event, Phase, Sample};
use crate::screen::{Screen, paper};

const STROKES: u32 = 9;
const SAMPLES: u32 = 200;

/// An editor whose view is the whole canvas at its true size.
struct Bench {
    editor: Editor,
    screen: Screen,
    heat: HeatMap,
}

impl Bench {
    fn milliseconds(&mut self, act: impl FnOnce(&mut Editor)) -> f64 {
        let start = Instant::now();
        act(&mut self.editor);
        self.screen.lay_skins(&self.editor, &self.editor.ghosts());
        self.heat.shapes(&self.editor, self.editor.viewport.to_screen());
        self.screen.draw(&self.editor, paper(self.editor.document()));
        start.elapsed().as_secs_f64() * 1e3
    }

    /// Drags waves of 600 px across the middle of the canvas, and undoes each.
    fn drag(&mut self, tool: Tool, samples: u32) -> Value {
        self.editor.use_tool(tool);
        let (middle, mut times) = (self.editor.viewport.middle(), [const { Vec::new() }; 3]);
        for stroke in 0..STROKES {
            let event = |phase, step: u32| {
                let offset = DVec2::new(
                    3.0 * f64::from(step) - 300.0,
                    40.0 * (f64::from(step) / 15.0).sin() + 50.0 * f64::from(stroke) - 300.0,
                );
                [Event {
                    phase,
                    sample: Sample { position: middle + offset, pressure: Some(0.8), ..Sample::default() },
                }]
            };
            for step in 0..samples {
                let phase = if step == 0 { Phase::Down(Button::Tip) } else { Phase::Move };
                times[0].push(self.milliseconds(|editor| editor.pointer(event(phase, step))));
            }
            times[1].push(self.milliseconds(|editor| editor.pointer(event(Phase::Up(Button::Tip), samples))));
            times[2].push(self.milliseconds(|editor| _ = editor.run(Command::Undo)));
        }
        let [sample, pen_up, undo] = times.map(median);
        json!({"sampleMs": sample, "penUpMs": pen_up, "undoMs": undo})
    }
}

pub(super) fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    (times[times.len() / 2] * 1e3).round() / 1e3
}

/// The medians for each gesture, by name.
pub(super) fn run(document: Document) -> Value {
    let (size, mut editor) = (document.canvas.size(), Editor::new(Session::untitled(document)));
    editor.viewport.lay_out(size, size);
    editor.viewport.actual_size();
    let mut bench =
        Bench { editor, screen: Screen::default(), heat: HeatMap::new(&egui::Context::default()) };
    bench.milliseconds(|_| {});
    let mut report = json!({});
    for preset in BUILT_IN.iter() {
        bench.editor.brush = preset.brush();
        report[&preset.name] = bench.drag(Tool::Brush, SAMPLES);
    }
    for (tool, samples) in [(Tool::Eraser, SAMPLES / 2), (Tool::Repair, SAMPLES / 8), (Tool::Fill, 1)] {
        report[Command::Use(tool).info().label] = bench.drag(tool, samples);
    }
    let (onion, frames) = (Command::Time(OnTime::Toggle(Switch::Onion)), bench.editor.timeline_length());
    bench.milliseconds(|editor| _ = editor.run(onion));
    // Short of the frames that the first skins wrapped round to, so that every step has one to draw.
    let steps = (0..frames.saturating_sub(5).clamp(1, 100))
        .map(|_| bench.milliseconds(|editor| _ = editor.run(Command::NextFrame)));
    report["onionStepMs"] = json!(median(steps.collect()));
    bench.editor.run(onion);
    bench.editor.go_to(0);
    report["timelineMs"] = json!(super::bench_timeline::run());
    let bake = |editor: &mut Editor| {
        editor.bake([0, frames - 1], BakeOn::Step);
        editor.wait_for_job();
    };
    report["bakeMs"] = json!(bench.milliseconds(bake).round());
    bench.editor.run(Command::Undo);
    if let Some(bone) = bench.editor.document().armature.bones.get(1).map(|bone| bone.id.clone()) {
        bench.editor.picked_bone = Some(bone);
        bench.editor.run(Command::Rig(OnRig::TakeKeyedPose));
        bench.editor.run(Command::Drive(OnDrive::Corrective));
        if bench.editor.focus().is_some() {
            for (tool, samples) in
                [(Tool::Brush, SAMPLES), (Tool::Eraser, SAMPLES / 2), (Tool::Repair, SAMPLES / 8)]
            {
                report[format!("{} at a Stop", Command::Use(tool).info().label)] = bench.drag(tool, samples);
            }
            bench.editor.run(Command::Drive(OnDrive::Done));
        }
        for (name, mode, mirror) in [
            ("Add", PaintMode::Add, false),
            ("Smooth", PaintMode::Smooth, false),
            ("Mirrored", PaintMode::Add, true),
        ] {
            (bench.editor.preferences.tools.weight_mode, bench.editor.preferences.tools.rig_mirror) =
                (mode, mirror);
            report[format!("Weight Brush, {name}")] = bench.drag(Tool::Weights, SAMPLES);
        }
        report["autoBindMs"] = json!(
            bench
                .milliseconds(|editor| {
                    editor.run(Command::Rig(OnRig::AutoBind));
                    editor.wait_for_job();
                })
                .round()
        );
    }
    report
}
