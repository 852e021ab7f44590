//! The settings of the tool in hand, in a bar above the canvas.

use egui::Ui;
use lightbox_core::animate::pose_at;

use crate::editor::tools::Tool;
use crate::editor::{Command, Editor};
use crate::gui::Desk;
use crate::gui::theme::{self, GAP, TOOL};
use crate::gui::widgets::{self, Number};

pub fn options(ui: &mut Ui, desk: &mut Desk) {
    egui::Panel::top("options").resizable(false).exact_size(TOOL + 2.0 * GAP).frame(theme::panel(3, 0)).show(
        ui,
        |ui| {
            ui.horizontal_centered(|ui| {
                widgets::heading(ui, Command::Use(desk.editor.tool).info().label);
                ui.add_space(GAP);
                match desk.editor.tool {
                    Tool::Brush => brush(ui, desk.editor),
                    Tool::Pose => pose(ui, desk.editor),
                    Tool::Hand => {}
                }
            });
        },
    );
}

fn brush(ui: &mut Ui, editor: &mut Editor) {
    let (settings, width) =
        (&mut editor.brush.settings, (ui.available_width() / 5.0 - 2.0 * GAP).min(40.0 * GAP));
    Number::new("Size", 0.5..=1000.0, " px")
        .decimals(1)
        .logarithmic()
        .width(width)
        .show(ui, &mut settings.size);
    Number::percent("Opacity", 0.01..=1.0).width(width).show(ui, &mut settings.opacity);
    Number::percent("Flow", 0.01..=1.0).width(width).show(ui, &mut settings.flow);
    Number::percent("Hard", 0.0..=1.0).width(width).show(ui, &mut settings.hardness);
    Number::percent("Grain", 0.0..=1.0).width(width).show(ui, &mut settings.grain);
}

fn pose(ui: &mut Ui, editor: &Editor) {
    let document = editor.document();
    match editor.picked_bone.as_ref().and_then(|id| document.armature.bone(id)) {
        None if document.armature.bones.is_empty() => {
            drop(ui.weak("This document has no bones yet. A script adds them."))
        }
        None => drop(ui.weak("Drag a bone to key it on this frame.")),
        Some(bone) => {
            let pose = pose_at(&document.pose_track, editor.frame()).remove(&bone.id).unwrap_or_default();
            ui.label(bone.id.as_str());
            let readings = [
                ("Turn", format!("{:.1}°", pose.rotate)),
                ("Move", format!("{:.0}, {:.0} px", pose.translate.x, pose.translate.y)),
                ("Stretch", format!("{:.0}%", pose.scale.x * 100.0)),
            ];
            for (name, value) in readings {
                ui.add_space(2.0 * GAP);
                ui.weak(name);
                ui.label(value);
            }
        }
    }
}
