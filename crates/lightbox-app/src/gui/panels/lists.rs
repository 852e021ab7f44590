//! The lists of bones and of history.

use std::collections::{BTreeMap, BTreeSet};

use egui::Ui;
use lightbox_core::Id;

use crate::editor::Editor;
use crate::gui::theme::ROW;
use crate::gui::widgets;

pub(super) fn bones(ui: &mut Ui, editor: &mut Editor) {
    widgets::header(ui, "Bones", |_| {});
    let armature = editor.document().armature.clone();
    if armature.bones.is_empty() {
        ui.weak("There are no bones yet. A script adds them; the waving cactus among the samples has some to try.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    // Sorting by the way down from the root puts each bone under its parent.
    let mut ways: BTreeMap<&Id, Vec<usize>> = BTreeMap::new();
    for (index, bone) in armature.bones.iter().enumerate() {
        let above = bone.parent.as_ref().and_then(|parent| ways.get(parent)).into_iter().flatten().copied();
        ways.insert(&bone.id, above.chain([index]).collect());
    }
    for way in ways.into_values().collect::<BTreeSet<_>>() {
        let bone = &armature.bones[way[way.len() - 1]];
        let name = format!("{}{}", "    ".repeat(way.len().min(9) - 1), bone.id);
        if widgets::text_row(ui, &name, "", editor.picked_bone.as_ref() == Some(&bone.id)).clicked() {
            editor.picked_bone = Some(bone.id.clone());
        }
    }
}

/// Newest first. Tapping a step goes back or forward to it.
pub(super) fn history(ui: &mut Ui, editor: &mut Editor) {
    let ((labels, present), mut tapped) = (editor.session.history.labels(), None);
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, labels.len(), |ui, rows| {
        for index in rows.map(|row| labels.len() - 1 - row) {
            if widgets::text_row(
                ui,
                labels[index],
                if index > present { "undone" } else { "" },
                index == present,
            )
            .clicked()
            {
                tapped = Some(index);
            }
        }
    });
    if let Some(index) = tapped {
        editor.session.history.go_to(index);
    }
}
