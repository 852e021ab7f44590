//! Placing anchors on bones in Rig, and pinning them to a drawing elsewhere.

use glam::DVec2;
use lightbox_core::Id;
use lightbox_core::document::{Anchor, Armature};
use lightbox_core::edit::{Edit, PinAnchor, SetAnchor};

use super::pose::{TAP, grip_at};
use super::{Target, Workspace};
use crate::editor::Editor;

/// How near a press must be to an anchor, in points.
const REACH: f64 = 12.0;

/// Every anchor, and where it shows.
pub fn anchors(editor: &Editor) -> Vec<(&Anchor, DVec2)> {
    let (frame, drawing) = (editor.posed(), editor.drawing().filter(|_| editor.workspace != Workspace::Rig));
    let anchors = editor.document().armature.anchors.iter();
    anchors.map(|anchor| (anchor, frame.anchor(anchor, drawing.map(|drawing| &**drawing)))).collect()
}

/// An anchor on each end of each bone that moves art, unless one is there, with a limb along the bone.
pub(in crate::editor) fn anchors_at_joints(armature: &Armature) -> Vec<Edit> {
    let mut known: Vec<(Id, DVec2)> =
        armature.anchors.iter().map(|anchor| (anchor.id.clone(), anchor.at)).collect();
    let mut edits = Vec::new();
    for bone in armature.bones.iter().filter(|bone| !bone.control) {
        let mut limb_from = None;
        for (end, at) in [(" head", bone.head), (" tip", bone.tip)] {
            let id = known.iter().find(|own| own.1 == at).map(|own| own.0.clone()).unwrap_or_else(|| {
                let id = bone.id.with_suffix(end);
                let (bone, limb_from) = (Some(bone.id.clone()), Some(limb_from.clone()));
                edits.push(SetAnchor { bone, at: Some(at), limb_from, ..SetAnchor::of(id.clone()) }.into());
                id
            });
            known.push((id.clone(), at));
            limb_from = Some(id);
        }
    }
    edits
}

pub struct AnchorDrag {
    edit: Edit,
    start: DVec2,
    /// How far the pointer must move before the drag counts; 0 once it has.
    slack: f64,
}

impl AnchorDrag {
    pub(super) fn begin(editor: &mut Editor, start: DVec2) -> Result<Self, String> {
        let nearest =
            anchors(editor).into_iter().min_by(|a, b| a.1.distance(start).total_cmp(&b.1.distance(start)));
        let held = nearest
            .filter(|(_, at)| at.distance(start) <= editor.viewport.canvas_length(REACH))
            .map(|(anchor, _)| anchor.id.clone());
        let (armature, at) = (&editor.document().armature, Some(start));
        let id = held.clone().unwrap_or_else(|| {
            Id::fresh("Anchor ", armature.anchors.len() + 1, |id| armature.anchor(id).is_some())
        });
        let edit = match (editor.workspace, &held) {
            (Workspace::Rig, Some(_)) => SetAnchor { at, ..SetAnchor::of(id.clone()) }.into(),
            (Workspace::Rig, None) => {
                let bone = grip_at(editor, start).map(|(bone, _)| bone).or(editor.bone());
                let bone =
                    bone.ok_or("Tap a bone or its art, or pick the anchor's bone in the list.")?.id.clone();
                SetAnchor { bone: Some(bone), at, ..SetAnchor::of(id.clone()) }.into()
            }
            (_, Some(_)) => Target::of(editor)
                .map(|Target { layer, frame, .. }| PinAnchor { layer, frame, anchor: id.clone(), at })?
                .into(),
            (_, None) => return Err("Drag an anchor. New ones are added in Rig.".to_owned()),
        };
        editor.picked_anchor = Some(id);
        Ok(Self { edit, start, slack: held.map_or(0.0, |_| editor.viewport.canvas_length(TAP)) })
    }

    pub(super) fn move_to(&mut self, point: DVec2) {
        if let (Edit::SetAnchor(SetAnchor { at, .. }) | Edit::PinAnchor(PinAnchor { at, .. }), true) =
            (&mut self.edit, point.distance(self.start) >= self.slack)
        {
            (*at, self.slack) = (Some(point), 0.0);
        }
    }

    pub(super) fn edits(&self) -> Vec<Edit> {
        Vec::from_iter((self.slack == 0.0).then(|| self.edit.clone()))
    }
}
