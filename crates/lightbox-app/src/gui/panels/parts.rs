//! The parts of the character: their depths, what lies behind them, and their lattices.

use egui::Ui;
use lightbox_core::document::Lattice;
use lightbox_core::edit::{RemoveLattice, SetDepth};
use lucide_icons::Icon;

use crate::editor::tools::{Tool, Workspace};
use crate::editor::{Command, OnDrive};
use crate::gui::Desk;
use crate::gui::theme::{self, GAP, ROW};
use crate::gui::widgets::{self, Number};

pub(super) fn depth_field(label: &str) -> Number<'_> {
    Number::new(label, -10.0..=10.0, "").decimals(1).unbounded()
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    // An animator taps symbols all day, and a rigger sets depths first.
    let sections: [fn(&mut Ui, &mut Desk); 2] = if desk.editor.workspace == Workspace::Animate {
        [super::symbols::show, depths]
    } else {
        [depths, super::symbols::show]
    };
    sections.into_iter().for_each(|section| section(ui, desk));
    lattices(ui, desk);
}

fn depths(ui: &mut Ui, desk: &mut Desk) {
    widgets::header(ui, "Depth", |ui| {
        desk.button(ui, Icon::SendToBack, Command::Drive(OnDrive::Farther), ROW, false);
        desk.button(ui, Icon::BringToFront, Command::Drive(OnDrive::Nearer), ROW, false);
    });
    let (armature, editor) = (desk.editor.document().armature.clone(), &mut *desk.editor);
    let showing = editor.posed().showing;
    match editor.bone() {
        None => {
            drop(ui.weak("Pick a bone to bring its part nearer, or to draw what hides behind the others."))
        }
        Some(bone) => {
            let (id, is_keying) = (bone.id.clone(), editor.workspace == Workspace::Animate);
            let (mut depth, has_own) = (
                if is_keying { None } else { bone.depth }.unwrap_or(showing.depth(&id)),
                bone.depth.is_some(),
            );
            ui.horizontal(|ui| {
                let field = depth_field(id.as_str())
                    .width(ui.available_width() - if is_keying { 0.0 } else { 20.0 * GAP });
                field.show(ui, &mut depth).edit(
                    editor,
                    if is_keying { "Key Depth" } else { "Depth" },
                    editor.depth_edit(&id, depth),
                );
                if !is_keying && widgets::switch(ui, "Inherit", !has_own).clicked() {
                    editor.apply(
                        "Depth",
                        &[SetDepth { bone: id.clone(), depth: (!has_own).then_some(depth) }.into()],
                    );
                }
            });
        }
    }
    let differs = |bone: &&lightbox_core::document::Bone| {
        showing.depth(&bone.id) != bone.parent.as_ref().map_or(0.0, |parent| showing.depth(parent))
    };
    let mut order =
        Vec::from_iter(armature.bones.iter().filter(|bone| bone.depth.is_some() || differs(bone)));
    order.sort_by(|a, b| showing.depth(&b.id).total_cmp(&showing.depth(&a.id)));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for bone in order {
            let is_driven = armature.drivers.iter().any(|driver| driver.depths.contains_key(&bone.id));
            let note = format!("{}{}", if is_driven { "driven   " } else { "" }, showing.depth(&bone.id));
            if widgets::text_row(ui, bone.id.as_str(), &note, editor.picked_bone.as_ref() == Some(&bone.id))
                .clicked()
            {
                editor.picked_bone = Some(bone.id.clone());
            }
        }
    });
    desk.text_button(
        ui,
        "Isolate Part to Draw Behind",
        Command::Drive(OnDrive::Isolate),
        ui.available_width(),
    );
}

fn lattices(ui: &mut Ui, desk: &mut Desk) {
    widgets::header(ui, "Lattices", |ui| {
        desk.button(ui, Icon::Plus, Command::Drive(OnDrive::Lattice), ROW, false)
    });
    let (editor, half) = (&mut *desk.editor, ui.available_width() / 2.0 - GAP);
    ui.horizontal(|ui| {
        for (label, count) in ["Columns", "Rows"].into_iter().zip(&mut editor.preferences.tools.lattice) {
            let mut value = *count as f64;
            Number::new(label, *Lattice::SIDES.start() as f64..=*Lattice::SIDES.end() as f64, "")
                .width(half)
                .show(ui, &mut value);
            *count = value as usize;
        }
    });
    let armature = editor.document().armature.clone();
    for lattice in &armature.lattices {
        let is_shown = armature.bone(&lattice.points[0][0]).is_some_and(|point| editor.offers(point));
        let (row, mut inside) = widgets::list_row(ui, lattice.id.as_str(), ROW, is_shown);
        inside.add_space(2.0 * GAP);
        inside.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if widgets::tool_button(ui, Icon::Trash2, "Delete Lattice") {
                editor.apply("Delete Lattice", &[RemoveLattice { id: lattice.id.clone() }.into()]);
            }
            widgets::paint_name(ui, lattice.id.as_str(), theme::TEXT);
        });
        if row.clicked() {
            editor.picked_bone = Some(lattice.bones[0].clone());
            editor.use_tool(Tool::Pose);
        }
    }
}
