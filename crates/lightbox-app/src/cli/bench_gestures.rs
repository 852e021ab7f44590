//! Times drawing gestures, from the pointer's event to finished pixels on the CPU back end.

use std::time::Instant;

use glam::DVec2;
use lightbox_core::Document;
use lightbox_core::edit::{BakeOn, PaintMode};
use lightbox_core::geometry::turn;

use serde_json::{Value, json};

use crate::editor::presets::BUILT_IN;
use crate::editor::tools::Tool;
use crate::editor::{Command, Editor, OnDrive, OnRig, OnTime, Session, Switch};
use crate::gui::HeatMap;
use crate::pen::{Button, Event, Phase, Sample};
use crate::screen::{Screen, paper};

const STROKES: u32 = 9;
const SAMPLES: u32 = 200;
/// No tool starts another stroke after so many seconds.
const PATIENCE: f64 = 1.0;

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
        let middle = self.editor.viewport.middle();
        self.drag_along(tool, samples, |stroke, step| {
            middle
                + DVec2::new(
                    3.0 * step - 300.0,
                    40.0 * (step / 15.0).sin() + 50.0 * ((stroke + 5.0) % 9.0) - 300.0,
                )
        })
    }

    /// `place` takes the number of a stroke and of a sample to a place on the screen.
    fn drag_along(&mut self, tool: Tool, samples: u32, place: impl Fn(f64, f64) -> DVec2) -> Value {
        self.milliseconds(|editor| editor.use_tool(tool));
        let (began, mut times) = (Instant::now(), [const { Vec::new() }; 4]);
        for stroke in
            (0..STROKES).take_while(|&stroke| stroke == 0 || began.elapsed().as_secs_f64() < PATIENCE)
        {
            let event = |phase, step: u32| {
                [Event {
                    phase,
                    sample: Sample {
                        position: place(stroke.into(), step.into()),
                        pressure: Some(0.8),
                        ..Sample::default()
                    },
                }]
            };
            let before = self.editor.session.history.document().clone();
            for step in 0..samples {
                let phase = if step == 0 { Phase::Down(Button::Tip) } else { Phase::Move };
                times[0].push(self.milliseconds(|editor| editor.pointer(event(phase, step))));
            }
            times[1].push(self.milliseconds(|editor| editor.pointer(event(Phase::Up(Button::Tip), samples))));
            let is_waiting = self.editor.job().is_some();
            times[3].extend(is_waiting.then(|| self.milliseconds(Editor::wait_for_job)));
            if !std::sync::Arc::ptr_eq(&before, self.editor.session.history.document()) {
                times[2].push(self.milliseconds(|editor| _ = editor.run(Command::Undo)));
            }
        }
        let worst = times[0].iter().copied().fold(0.0, f64::max);
        let [sample, pen_up, undo, background] = times.map(|own| (!own.is_empty()).then(|| median(own)));
        json!({"sampleMs": sample, "worstMs": median(vec![worst]), "penUpMs": pen_up, "undoMs": undo, "backgroundMs": background})
    }

    /// Selecting, moving, panning and posing.
    fn handle(&mut self, report: &mut Value) {
        let (middle, viewport) = (self.editor.viewport.middle(), self.editor.viewport);
        let circle = |center: DVec2, radius: f64, step: f64| center + turn(9.0 * step) * radius;
        report["Lasso"] =
            self.drag_along(Tool::Lasso, 40, |stroke, step| circle(middle, 250.0 - stroke * 0.1, step));
        self.editor.select([]);
        report["Select and Move"] = self.drag_along(Tool::Select, 40, |_, step| middle + step);
        self.editor.select([]);
        report["Pan"] = self.drag_along(Tool::Hand, 20, |_, step| circle(middle, 50.0, 2.0 * step));
        self.editor.viewport = viewport;
        self.editor.viewport.zoom_about(middle, 64.0);
        report["Pan at 6400%"] = self.drag_along(Tool::Hand, 20, |_, step| circle(middle, 50.0, 2.0 * step));
        self.editor.viewport = viewport;
        let (frame, armature) = (self.editor.posed(), &self.editor.document().armature);
        let mut hands = armature
            .bones
            .iter()
            .filter(|bone| armature.art_children(&bone.id).next().is_none() && !bone.control);
        if let Some(hand) = hands.nth(1).or(armature.bones.last()).map(|bone| frame.skeleton.segment(bone)) {
            let place = |_, step: f64| {
                viewport.to_screen().transform_point2(hand.0 + (hand.at(0.7) - hand.0).rotate(turn(step)))
            };
            report["Pose a Hand"] = self.drag_along(Tool::Pose, 40, place);
        }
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
    bench.handle(&mut report);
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
