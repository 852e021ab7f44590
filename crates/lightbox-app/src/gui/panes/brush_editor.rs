//! Every setting of the brush in hand, with a live preview.

use egui::{Sense, Ui, vec2};
use lightbox_core::brush::{Aim, Brush, BrushSettings, Curve};

use crate::editor::presets::{BUILT_IN, Preset};
use crate::editor::tools::SIZES;
use crate::editor::{Command, Editor, Request};
use crate::gui::theme::{self, GAP, RADIUS, ROW};
use crate::gui::widgets::{self, Number};
use crate::gui::{Desk, curve_editor};

#[derive(Clone, Copy, Default, PartialEq)]
enum Steered {
    #[default]
    Size,
    Flow,
    Roundness,
    Scatter,
    Angle,
}

#[derive(Default)]
pub(super) struct State {
    steered: Steered,
    by_tilt: bool,
    name: String,
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk, state: &mut State) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 24.0 * GAP), Sense::hover());
    ui.painter().rect_filled(rect, RADIUS, theme::PAPER);
    desk.previews.paint(ui, rect.shrink(GAP), &desk.editor.brush, theme::WELL);
    ui.add_space(GAP);
    ui.spacing_mut().item_spacing.x = 3.0 * GAP;
    ui.columns_const(|[left, right]| {
        shape(left, &mut desk.editor.brush, &mut desk.queued);
        jitter(right, &mut desk.editor.brush.settings);
    });
    curves(ui, &mut desk.editor.brush.settings, state);
    ui.add_space(GAP);
    keep(ui, desk.editor, &mut state.name);
}

fn shape(ui: &mut Ui, brush: &mut Brush, queued: &mut Vec<Command>) {
    let settings = &mut brush.settings;
    Number::new("Size", SIZES, " px").decimals(1).logarithmic().show(ui, &mut settings.size);
    Number::percent("Spacing", 0.01..=10.0).logarithmic().show(ui, &mut settings.spacing);
    ui.add_enabled_ui(brush.tip.is_none(), |ui| {
        Number::percent("Hardness", 0.0..=1.0).show(ui, &mut settings.hardness)
    });
    Number::percent("Flow", 0.01..=1.0).show(ui, &mut settings.flow);
    Number::percent("Opacity", 0.01..=1.0).show(ui, &mut settings.opacity);
    Number::percent("Roundness", 0.01..=1.0).show(ui, &mut settings.roundness);
    Number::new("Angle", -180.0..=180.0, "°").show(ui, &mut settings.angle);
    ui.horizontal(|ui| {
        widgets::segments(
            ui,
            &mut settings.aim,
            &[(Aim::Fixed, "Fixed"), (Aim::Path, "Follow Path"), (Aim::Tilt, "Follow Tilt")],
        )
    });
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        if ui.button("Load Tip…").on_hover_text("A PNG, a JPEG or a GIMP brush (.gbr)").clicked() {
            queued.push(Command::Ask(Request::LoadTip));
        }
        if ui.add_enabled(brush.tip.is_some(), egui::Button::new("Round Tip")).clicked() {
            brush.tip = None;
        }
    });
}

fn jitter(ui: &mut Ui, settings: &mut BrushSettings) {
    Number::percent("Grain", 0.0..=1.0).show(ui, &mut settings.grain);
    Number::percent("Grain size", 0.25..=16.0).logarithmic().show(ui, &mut settings.grain_size);
    Number::percent("Scatter", 0.0..=4.0).show(ui, &mut settings.scatter);
    Number::percent("Size jitter", 0.0..=1.0).show(ui, &mut settings.size_jitter);
    Number::percent("Flow jitter", 0.0..=1.0).show(ui, &mut settings.flow_jitter);
    Number::new("Angle jitter", 0.0..=180.0, "°").show(ui, &mut settings.angle_jitter);
    Number::new("Hue jitter", 0.0..=180.0, "°").show(ui, &mut settings.hue_jitter);
    Number::percent("Saturation jitter", 0.0..=1.0).show(ui, &mut settings.saturation_jitter);
    Number::percent("Value jitter", 0.0..=1.0).show(ui, &mut settings.value_jitter);
}

fn curves(ui: &mut Ui, settings: &mut BrushSettings, state: &mut State) {
    use Steered::*;
    ui.add_space(2.0 * GAP);
    ui.horizontal(|ui| {
        widgets::segments(ui, &mut state.by_tilt, &[(false, "Pressure"), (true, "Tilt")]);
        ui.weak("steers");
        widgets::segments(
            ui,
            &mut state.steered,
            &[
                (Size, "Size"),
                (Flow, "Flow"),
                (Roundness, "Roundness"),
                (Scatter, "Scatter"),
                (Angle, "Angle"),
            ],
        );
    });
    let curves = &mut settings.curves;
    let (curves, neutral, outputs) = match state.steered {
        Size => (
            &mut curves.size,
            [if state.by_tilt { 1.0 } else { 0.0 }, 1.0],
            0.0..=if state.by_tilt { 4.0 } else { 1.0 },
        ),
        Flow => (&mut curves.flow, [1.0; 2], 0.0..=1.0),
        Roundness => (&mut curves.roundness, [1.0; 2], 0.0..=1.0),
        Scatter => (&mut curves.scatter, [1.0; 2], 0.0..=1.0),
        Angle => (&mut curves.angle, [0.0; 2], -180.0..=180.0),
    };
    let (stored, ends) = if state.by_tilt {
        (&mut curves.tilt, ["Upright", "Flat"])
    } else {
        (&mut curves.pressure, ["Light", "Firm"])
    };
    let neutral = Curve(vec![[0.0, neutral[0]], [1.0, neutral[1]]]);
    let mut curve = stored.take().unwrap_or_else(|| neutral.clone());
    curve_editor::show(ui, &mut curve, outputs, ends, None);
    *stored = (curve != neutral).then_some(curve);
    ui.weak("Tap to add a point. Drag one off the graph to remove it.");
}

fn keep(ui: &mut Ui, editor: &mut Editor, name: &mut String) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        let is_own = editor.preferences.presets.iter().any(|preset| preset.name == editor.preset);
        let fallback = if is_own { editor.preset.clone() } else { format!("My {}", editor.preset) };
        ui.add_sized([48.0 * GAP, ROW], widgets::text_field(name).hint_text(&fallback))
            .accessible_name("Preset name");
        let wanted = Some(name.trim().to_owned()).filter(|name| !name.is_empty()).unwrap_or(fallback);
        let presets = &mut editor.preferences.presets;
        let label =
            if presets.iter().any(|preset| preset.name == wanted) { "Replace Preset" } else { "Save Preset" };
        let save = ui.add_enabled(BUILT_IN.iter().all(|preset| preset.name != wanted), |ui: &mut Ui| {
            widgets::main_button(ui, label)
        });
        if save.on_disabled_hover_text("A built-in brush has that name").clicked() {
            let Brush { settings, tip, paper } = editor.brush.clone();
            presets.retain(|preset| preset.name != wanted);
            presets.push(Preset { name: wanted.clone(), settings, tip, paper });
            editor.preset = wanted;
            name.clear();
        }
        // The brush stays in hand, so Save Preset undoes a slip.
        if is_own && ui.button("Delete Preset").clicked() {
            presets.retain(|preset| preset.name != editor.preset);
            *name = editor.preset.clone();
        }
    });
}
