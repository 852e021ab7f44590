//! The rows of the sheet, and what lies in each.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use lightbox_core::document::{Channel, CurveId, Key, Layer, Sound};
use lightbox_core::edit::DrawingAt;
use lightbox_core::{Document, Id};

use crate::editor::tools::{Tool, Workspace};
use crate::editor::{Cells, Editor};

pub(super) enum Row<'a> {
    Layer(&'a Arc<Layer>),
    /// The keys of every bone.
    Pose,
    /// Those of one bone, or of the camera.
    Subject(Option<&'a Id>),
    Curve(&'a CurveId),
    Sound(&'a Sound),
}

pub(super) fn channel_name(channel: Channel) -> &'static str {
    [
        "Turn", "X", "Y", "Length", "Width", "Pan X", "Pan Y", "Zoom", "Roll", "Mix", "Bend", "Parent",
        "Value", "Value Y", "Depth", "Symbol",
    ][channel as usize]
}

/// The camera, the swaps, the dials, the bones in the order of their tree, and the constraints: those with keys, or in hand.
pub(super) fn subjects<'a>(document: &'a Document, editor: &Editor) -> Vec<Option<&'a Id>> {
    let is_in_hand = |of: Option<&Id>| {
        if of.is_some() { of == editor.picked_bone.as_ref() } else { editor.tool == Tool::Camera }
    };
    let armature = &document.armature;
    let (mut listed, swaps) = (BTreeSet::new(), armature.swaps.iter().map(|swap| &swap.id));
    let others = swaps.chain(armature.drivers.iter().map(|driver| &driver.id)).map(Some);
    let all =
        [None].into_iter().chain(others).chain(armature.tree().into_iter().map(|(_, bone)| Some(&bone.id)));
    all.chain(armature.constraints.iter().map(|own| Some(own.id())))
        .filter(|&of| listed.insert(of))
        .filter(|&of| is_in_hand(of) || document.pose_track.curves_of(of).next().is_some())
        .collect()
}

/// `open` has the subjects whose channels show.
pub(super) fn rows<'a>(document: &'a Document, editor: &Editor, open: &BTreeSet<Option<Id>>) -> Vec<Row<'a>> {
    let mut rows: Vec<Row> = document.art_layers().iter().rev().map(Row::Layer).collect();
    rows.extend(document.sound.as_ref().map(Row::Sound));
    let mut summary = (!document.armature.bones.is_empty()).then_some(Row::Pose);
    for of in subjects(document, editor).into_iter().filter(|_| editor.workspace == Workspace::Animate) {
        rows.extend(summary.take_if(|_| of.is_some()).into_iter().chain([Row::Subject(of)]));
        rows.extend(
            document
                .pose_track
                .curves_of(of)
                .filter(|_| open.contains(&of.cloned()))
                .map(|(id, _)| Row::Curve(id)),
        );
    }
    rows.extend(summary);
    rows
}

impl<'a> Row<'a> {
    pub fn name(&self) -> &'a str {
        match *self {
            Self::Layer(layer) => layer.name(),
            Self::Pose => "All Bones",
            Self::Sound(sound) => &sound.name,
            Self::Subject(of) => of.map_or("Camera", Id::as_str),
            Self::Curve(id) => channel_name(id.channel),
        }
    }

    pub fn keys(
        &self,
        document: &'a Document,
        frames: Range<u32>,
    ) -> impl Iterator<Item = (&'a CurveId, &'a Key)> + use<'a> {
        let track = &document.pose_track;
        let curves: Vec<_> = match *self {
            Self::Layer(_) | Self::Sound(_) => Vec::new(),
            // Mouths stay with their sound when the acting is retimed.
            Self::Pose => track
                .bone_curves()
                .filter(|(id, _)| id.channel != Channel::Symbol || document.sound.is_none())
                .collect(),
            Self::Subject(of) => track.curves_of(of).collect(),
            Self::Curve(id) => Vec::from_iter(track.curves.get_key_value(id)),
        };
        curves.into_iter().flat_map(move |(id, keys)| {
            let [from, to] = [frames.start, frames.end.max(frames.start)]
                .map(|end| keys.partition_point(|key| key.frame < end));
            keys[from..to].iter().map(move |key| (id, key))
        })
    }

    /// Its keys, or the drawings that start, on some frames.
    pub fn cells(&self, document: &'a Document, frames: Range<u32>) -> Cells {
        let mut cells = Cells {
            keys: self.keys(document, frames.clone()).map(|(id, key)| (id.clone(), key.frame)).collect(),
            ..Cells::default()
        };
        if let (Self::Layer(layer), false) = (self, frames.is_empty()) {
            cells.drawings = layer
                .drawings
                .range(frames)
                .map(|(&frame, _)| DrawingAt { layer: layer.id.clone(), frame })
                .collect();
        }
        cells
    }

    pub fn is_picked(&self, editor: &Editor) -> bool {
        match self {
            Self::Layer(layer) => editor.layer().is_some_and(|picked| picked.id == layer.id),
            Self::Subject(Some(bone)) => editor.picked_bone.as_ref() == Some(bone),
            _ => false,
        }
    }

    pub fn pick(&self, editor: &mut Editor) {
        match *self {
            Self::Layer(layer) => editor.pick_layer(layer.id.clone()),
            Self::Subject(Some(bone)) | Self::Curve(CurveId { of: Some(bone), .. }) => {
                let armature = editor.document().armature.clone();
                *match () {
                    () if armature.bone(bone).is_some() => &mut editor.picked_bone,
                    () if armature.swap(bone).is_some() => &mut editor.picked_swap,
                    () if armature.driver(bone).is_some() => &mut editor.picked_driver,
                    () => &mut editor.picked_constraint,
                } = Some(bone.clone())
            }
            _ => {}
        }
    }
}
