//! The tree of bones, and the settings of the picked one.

use egui::{Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};
use glam::DVec2;
use lightbox_core::Id;
use lightbox_core::document::{Armature, Bone};
use lightbox_core::edit::SetBone;
use lucide_icons::Icon;

use crate::editor::{Command, Editor, Notice, OnRig};
use crate::gui::Desk;
use crate::gui::theme::{self, GAP, RADIUS, ROW};
use crate::gui::widgets::{self, Number};

const INSPECTOR: f32 = 6.0 * (ROW + GAP) + 2.0 * GAP;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    widgets::header(ui, "Bones", |ui| {
        desk.button(ui, Icon::Trash2, Command::Rig(OnRig::DeleteBone), ROW, false);
        desk.button(ui, Icon::FlipVertical2, Command::Rig(OnRig::MirrorBones), ROW, false);
        desk.button(ui, Icon::GitCommitHorizontal, Command::Rig(OnRig::SplitBone), ROW, false);
    });
    let armature = desk.editor.document().armature.clone();
    if armature.bones.is_empty() {
        ui.weak("With Add Bone, press at the hips and drag to the chest. Start the next bone on that tip.");
        return;
    }
    let id = ui.scope_id().with("search");
    let mut search: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    ui.add_sized([ui.available_width(), ROW], widgets::text_field(&mut search).hint_text("Find a bone"))
        .accessible_name("Find a bone");
    ui.data_mut(|data| data.insert_temp(id, search.clone()));
    let search = search.trim().to_lowercase();
    let mut rows = armature.tree();
    rows.retain(|(_, bone)| {
        armature.lattice_of(&bone.id).is_none() && bone.id.as_str().to_lowercase().contains(&search)
    });
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area =
            egui::ScrollArea::vertical().auto_shrink(false).max_height(ui.available_height() - INSPECTOR);
        // A bone that is picked on the canvas comes into view.
        let (picked, last) = (
            desk.editor.picked_bone.clone(),
            ui.data(|data| data.get_temp::<(Option<Id>, f32)>(id)).unwrap_or_default(),
        );
        if let Some(place) =
            rows.iter().position(|(_, bone)| Some(&bone.id) == picked.as_ref()).filter(|_| picked != last.0)
        {
            let top = place as f32 * ROW;
            area = area
                .vertical_scroll_offset(last.1.min(top).max(top + ROW + INSPECTOR - ui.available_height()));
        }
        let shown = area.show_rows(ui, ROW, rows.len(), |ui, range| {
            rows[range].iter().for_each(|&(depth, bone)| {
                row(ui, desk.editor, &armature, bone, if search.is_empty() { depth } else { 0 })
            });
            if rows.is_empty() {
                ui.weak("No bone has that in its name.");
            }
        });
        ui.data_mut(|data| data.insert_temp(id, (picked, shown.state.clamped_offset().y)));
    });
    ui.separator();
    match desk.editor.bone().filter(|bone| armature.lattice_of(&bone.id).is_none()).cloned() {
        Some(bone) => inspector(ui, desk.editor, &armature, &bone),
        None => drop(ui.weak("Tap a bone to change it. Tick bones to bind or cut to those alone.")),
    }
}

fn row(ui: &mut Ui, editor: &mut Editor, armature: &Armature, bone: &Bone, depth: usize) {
    let (response, mut ui) =
        widgets::list_row(ui, bone.id.as_str(), ROW, editor.picked_bone.as_ref() == Some(&bone.id));
    if response.clicked() {
        editor.picked_bone = Some(bone.id.clone());
    }
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.add_space(3.0 * GAP * depth.min(7) as f32);
    let ((rect, tick), is_ticked) =
        (ui.allocate_exact_size(Vec2::splat(ROW), Sense::CLICK), editor.ticked_bones.contains(&bone.id));
    tick.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_ticked, format!("Tick {}", bone.id)));
    let color = theme::bone(armature.bones.iter().position(|other| other.id == bone.id).unwrap_or(0), bone);
    let fill = if is_ticked { color } else { color.gamma_multiply(0.25) };
    ui.painter().rect(rect.shrink(7.0), 3, fill, Stroke::new(1.5, color), StrokeKind::Inside);
    if is_ticked {
        widgets::paint_icon(&ui, rect.center(), Icon::Check, 12.0, theme::WELL);
    }
    if tick.on_hover_text("Tick bones to bind, cut or mirror those alone").clicked()
        && !editor.ticked_bones.remove(&bone.id)
    {
        editor.ticked_bones.insert(bone.id.clone());
    }
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        let (icon, label) =
            if bone.locked { (Icon::Lock, "Unlock Weights") } else { (Icon::LockOpen, "Lock Weights") };
        if bone.control {
            ui.add_space(2.0 * GAP);
            ui.weak("control");
        } else if (bone.locked
            || response.contains_pointer()
            || editor.picked_bone.as_ref() == Some(&bone.id))
            && widgets::icon_button(ui, icon, label, ROW, bone.locked).on_hover_text(label).clicked()
        {
            editor.apply(
                label,
                &[SetBone { locked: Some(!bone.locked), ..SetBone::of(bone.id.clone()) }.into()],
            );
        }
        widgets::paint_name(ui, bone.id.as_str(), theme::TEXT);
    });
}

fn inspector(ui: &mut Ui, editor: &mut Editor, armature: &Armature, bone: &Bone) {
    let (same, width) = (|| SetBone::of(bone.id.clone()), ui.available_width());
    if let Some(name) =
        widgets::name_field(ui, "Bone name", bone.id.as_str(), width).and_then(|name| Id::try_from(name).ok())
    {
        editor.rename_bone(bone.id.clone(), name);
    }
    ui.horizontal(|ui| {
        ui.weak("Parent");
        let is_below = |other: &Bone| armature.lineage(&other.id).any(|above| above.id == bone.id);
        let choices = || {
            armature
                .tree()
                .into_iter()
                .filter(|(_, other)| !is_below(other))
                .map(|(_, other)| (Some(other.id.clone()), other.id.to_string()))
        };
        let now = bone.parent.as_ref().map_or("None", Id::as_str);
        if let Some(parent) = widgets::choice(ui, "Parent bone", now, ui.available_width(), || {
            [(None, "None".to_owned())].into_iter().chain(choices())
        }) {
            editor.apply("Change Parent", &[SetBone { parent: Some(parent), ..same() }.into()]);
        }
    });
    let (canvas, mut ends) = (editor.document().canvas.size().as_dvec2(), [bone.head, bone.tip]);
    let number = |ui: &mut Ui, label: &str, value: &mut f64, side: f64| {
        Number::new(label, -side..=2.0 * side, "").width(width / 2.0 - GAP).show(ui, value)
    };
    let point = |ui: &mut Ui, name: &str, end: &mut DVec2| {
        ui.horizontal(|ui| {
            number(ui, &format!("{name} x"), &mut end.x, canvas.x)
                | number(ui, &format!("{name} y"), &mut end.y, canvas.y)
        })
        .inner
    };
    let change = point(ui, "Head", &mut ends[0]) | point(ui, "Tip", &mut ends[1]);
    change.edit(editor, "Move Joint", SetBone { head: Some(ends[0]), tip: Some(ends[1]), ..same() });
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for (color, name) in theme::BONES {
            let (rect, response) =
                ui.allocate_exact_size(Vec2::new(width / theme::BONES.len() as f32, ROW), Sense::CLICK);
            response
                .widget_info(|| WidgetInfo::selected(Role::Button, true, bone.color == Some(color), name));
            let edge = Stroke::new(2.0, if bone.color == Some(color) { theme::TEXT } else { theme::PANEL });
            ui.painter().rect(
                rect.shrink2(Vec2::new(0.0, GAP)),
                RADIUS,
                theme::to_egui(color),
                edge,
                StrokeKind::Inside,
            );
            if response.on_hover_text(name).clicked() {
                editor.apply("Bone Colour", &[SetBone { color: Some(color), ..same() }.into()]);
            }
        }
    });
    if widgets::switch(ui, "Control: moves bones, not art", bone.control).clicked() {
        editor.apply("Control Bone", &[SetBone { control: Some(!bone.control), ..same() }.into()]);
        let text = if bone.control {
            "It has no weights yet. Bind or paint some."
        } else {
            "Its weights went to the bone above. Undo brings them back."
        };
        editor.notice.get_or_insert(Notice::Info(text.to_owned()));
    }
}
