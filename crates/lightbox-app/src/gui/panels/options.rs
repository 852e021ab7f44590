//! The settings of the tool in hand, in a bar above the canvas.

use egui::{Align, Layout, Ui};
use lightbox_core::edit::{EraseMode, Order, Reads, RepairMode};
use lucide_icons::Icon;

use super::{rig_options, time_options};
use crate::editor::tools::{SIZES, Stabiliser, Tool, Workspace};
use crate::editor::{Command, Editor, OnSelection};
use crate::gui::Desk;
use crate::gui::theme::{self, GAP, ROW, TOOL};
use crate::gui::widgets::{self, Number};

pub fn options(ui: &mut Ui, desk: &mut Desk) {
    egui::Panel::top("options").resizable(false).exact_size(TOOL + 2.0 * GAP).frame(theme::panel(3, 0)).show(
        ui,
        |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                rig_options::view(ui, desk);
                time_options::view(ui, desk);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    egui::ScrollArea::horizontal()
                        .auto_shrink(false)
                        .show(ui, |ui| ui.horizontal_centered(|ui| of_tool(ui, desk)))
                });
            });
        },
    );
}

fn of_tool(ui: &mut Ui, desk: &mut Desk) {
    widgets::heading(ui, Command::Use(desk.editor.tool).info().label);
    ui.add_space(GAP);
    match desk.editor.tool {
        Tool::Brush => brush(ui, desk),
        Tool::Eraser => eraser(ui, desk),
        Tool::Fill => fill(ui, desk.editor),
        Tool::LassoFill => symmetry(ui, desk),
        Tool::Select | Tool::Lasso if desk.editor.workspace == Workspace::Rig => rig_options::limit(ui, desk),
        Tool::Select | Tool::Lasso => selection(ui, desk),
        Tool::Repair => repair(ui, desk.editor),
        Tool::Bone => rig_options::bone(ui, desk.editor),
        Tool::Joint => rig_options::mirror(ui, desk.editor),
        Tool::Pose => rig_options::pose(ui, desk),
        Tool::Weights => rig_options::weights(ui, desk),
        Tool::Cut => rig_options::cut(ui, desk),
        Tool::Anchor => time_options::anchor(ui, desk),
        Tool::Pairs => time_options::pairs(ui, desk),
        Tool::Camera => time_options::camera(ui, desk.editor),
        Tool::Picker | Tool::Hand => {}
    }
}

pub(super) const NUMBER: f32 = 30.0 * GAP;

pub(super) fn size(ui: &mut Ui, size: &mut f64) {
    Number::new("Size", SIZES, " px").decimals(1).logarithmic().width(NUMBER).show(ui, size);
}

fn brush(ui: &mut Ui, desk: &mut Desk) {
    let Editor { brush, preferences, straight_lines, .. } = &mut *desk.editor;
    size(ui, &mut brush.settings.size);
    Number::percent("Opacity", 0.01..=1.0).width(NUMBER).show(ui, &mut brush.settings.opacity);
    ui.add_space(GAP);
    ui.weak("Steady");
    let (options, kinds) = (
        &mut preferences.tools,
        [(Stabiliser::Off, "Off"), (Stabiliser::Average, "Average"), (Stabiliser::String, "String")],
    );
    widgets::segments(ui, &mut options.stabiliser, &kinds);
    let length = Number::new("Length", 2.0..=200.0, " pt").logarithmic().width(NUMBER);
    ui.add_enabled_ui(options.stabiliser != Stabiliser::Off, |ui| length.show(ui, &mut options.steadiness));
    let ruler = widgets::icon_button(ui, Icon::Ruler, "Straight Lines", ROW, *straight_lines);
    *straight_lines ^= ruler.on_hover_text("Straight Lines  (hold Shift)").clicked();
    symmetry(ui, desk);
}

fn symmetry(ui: &mut Ui, desk: &mut Desk) {
    desk.button(ui, Icon::SquareSplitHorizontal, Command::Symmetry, ROW, desk.editor.symmetry.is_some());
    let width = f64::from(desk.editor.document().canvas.width);
    if let Some(axis) = &mut desk.editor.symmetry {
        Number::new("Axis", 0.0..=width, " px").width(NUMBER).show(ui, axis);
    }
}

fn eraser(ui: &mut Ui, desk: &mut Desk) {
    let options = &mut desk.editor.preferences.tools;
    let modes = [
        (EraseMode::Partial, "Partial"),
        (EraseMode::Whole, "Whole Stroke"),
        (EraseMode::Trim, "Trim to Crossing"),
    ];
    widgets::segments(ui, &mut options.eraser_mode, &modes);
    if options.eraser_mode == EraseMode::Partial {
        size(ui, &mut options.eraser_size);
        Number::percent("Hardness", 0.0..=1.0)
            .width(NUMBER + 3.0 * GAP)
            .show(ui, &mut options.eraser_hardness);
    }
    symmetry(ui, desk);
}

fn fill(ui: &mut Ui, editor: &mut Editor) {
    let options = &mut editor.preferences.tools;
    Number::new("Close gaps", 0.0..=100.0, " px").width(NUMBER + 8.0 * GAP).show(ui, &mut options.fill_gap);
    ui.add_space(GAP);
    ui.weak("Bounded by");
    widgets::segments(
        ui,
        &mut options.fill_reads,
        &[(Reads::Layer, "This Layer"), (Reads::Above, "This and Above"), (Reads::All, "All Layers")],
    );
}

fn repair(ui: &mut Ui, editor: &mut Editor) {
    use RepairMode::*;
    let options = &mut editor.preferences.tools;
    widgets::segments(
        ui,
        &mut options.repair_mode,
        &[(Push, "Push"), (Redraw, "Redraw"), (Smooth, "Smooth"), (Thicken, "Thicken"), (Thin, "Thin")],
    );
    size(ui, &mut options.repair_size);
    if options.repair_mode == Redraw {
        ui.weak("Draw where a line should run. It is looked for within the ring.");
    } else {
        Number::percent("Strength", 0.05..=1.0)
            .width(NUMBER + 3.0 * GAP)
            .show(ui, &mut options.repair_strength);
    }
}

fn selection(ui: &mut Ui, desk: &mut Desk) {
    use OnSelection::*;
    let groups: [&[(Icon, Command)]; 3] = [
        &[
            (Icon::Scissors, Command::Selection(Cut)),
            (Icon::Copy, Command::Selection(Copy)),
            (Icon::Clipboard, Command::Paste),
            (Icon::Trash2, Command::Selection(Delete)),
        ],
        &[
            (Icon::FlipVertical2, Command::Selection(FlipAcross)),
            (Icon::FlipHorizontal2, Command::Selection(FlipOver)),
            (Icon::Palette, Command::Selection(Recolor)),
        ],
        &[
            (Icon::BringToFront, Command::Selection(Restack(Order::Front))),
            (Icon::SendToBack, Command::Selection(Restack(Order::Back))),
        ],
    ];
    ui.spacing_mut().item_spacing.x = GAP;
    for group in groups {
        group.iter().for_each(|&(icon, command)| desk.button(ui, icon, command, ROW, false));
        ui.add_space(3.0 * GAP);
    }
    ui.weak(match desk.editor.selected().len() {
        0 => "Nothing is selected.".to_owned(),
        count => format!("{count} selected"),
    });
}
