//! Copying and pasting poses, and the pose library.

use egui::{Rect, Stroke, Ui};
use lightbox_core::document::{Armature, Pose};
use lightbox_core::edit::{Flip, PastePose, RemovePose, SavePose};
use lightbox_core::geometry;
use lightbox_core::rig::Skeleton;
use lucide_icons::Icon;

use crate::editor::{Command, OnTime};
use crate::gui::Desk;
use crate::gui::theme::{self, GAP, ROW};
use crate::gui::widgets;

const ACROSS: usize = 3;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    widgets::header(ui, "Poses", |ui| {
        for (icon, action) in [
            (Icon::Plus, OnTime::SavePose),
            (Icon::ArrowLeftRight, OnTime::PastePose(Flip::Swap)),
            (Icon::FlipVertical2, OnTime::PastePose(Flip::Mirror)),
            (Icon::ClipboardPaste, OnTime::PastePose(Flip::None)),
            (Icon::Copy, OnTime::CopyPose),
        ] {
            desk.button(ui, icon, Command::Time(action), ROW, false);
        }
    });
    let (editor, side) = (&mut *desk.editor, (ui.available_width() + GAP) / ACROSS as f32 - GAP);
    let document = editor.document().clone();
    if document.poses.is_empty() {
        ui.weak("Press + to keep this pose. Tap a kept pose to key it.");
    }
    for poses in Vec::from_iter(document.poses.iter()).chunks(ACROSS) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            for &(id, pose) in poses {
                let (response, painter, inside) =
                    widgets::tile(ui, id.as_str(), side, editor.picked_pose.as_ref() == Some(id));
                painter.extend(figure(&document.armature, pose, inside.shrink(GAP / 2.0)));
                if response.clicked() {
                    editor.paste_pose(
                        "Key Kept Pose",
                        PastePose { pose: Some(id.clone()), ..PastePose::at(editor.frame()) },
                    );
                    editor.picked_pose = Some(id.clone());
                }
            }
        });
    }
    let Some(id) = editor.picked_pose.clone().filter(|id| document.poses.contains_key(id)) else { return };
    match widgets::named_row(ui, "Pose", &id) {
        Some(Some(name)) => {
            editor.apply("Rename Pose", &[SavePose { id, frame: None, name: Some(name.clone()) }.into()]);
            editor.picked_pose = Some(name);
        }
        Some(None) => editor.apply("Delete Pose", &[RemovePose { id }.into()]),
        None => {}
    }
}

/// The armature as a stick figure that fits `rect`.
fn figure(armature: &Armature, pose: &Pose, rect: Rect) -> Vec<egui::Shape> {
    let skeleton = Skeleton::solve(armature, pose);
    let bones = Vec::from_iter(armature.bones.iter().map(|bone| skeleton.segment(bone)));
    let bounds = geometry::Rect::around(bones.iter().flat_map(|bone| [bone.0, bone.1]));
    let scale = (rect.width() / bounds.size().x as f32).min(rect.height() / bounds.size().y as f32).min(1.0);
    let at = |point: glam::DVec2| {
        rect.center() + egui::Vec2::from((point - bounds.center()).as_vec2().to_array()) * scale
    };
    let line = |(index, bone): (usize, &geometry::Segment)| {
        egui::Shape::line_segment(
            [at(bone.0), at(bone.1)],
            Stroke::new(2.0, theme::bone(index, &armature.bones[index])),
        )
    };
    bones.iter().enumerate().map(line).collect()
}
