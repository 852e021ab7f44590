//! What a document has that a rig of meshes cannot hold as it is.

use lightbox_core::Document;
use lightbox_core::document::Form;

use super::pieces::Pieces;

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    Some(Vec::from_iter(names.map(|name| format!("“{name}”"))).join(", ")).filter(|list| !list.is_empty())
}

pub(super) fn notes(document: &Document, pieces: &Pieces, scale: f64) -> Vec<String> {
    let (armature, marks) = (&document.armature, || pieces.all.iter().flat_map(|piece| &piece.cutout.marks));
    let layers = || document.layers.iter().filter(|layer| !layer.style.hidden);
    let note = |holds: bool, text: &str| holds.then(|| text.to_owned());
    let notes = [
        note(
            marks().any(|mark| mark.is_rigged() && matches!(mark.form, Form::Stroke(_))),
            "Strokes are textures, so they stretch and squeeze where they bend.",
        ),
        listed(armature.constraints.iter().map(|own| own.id().as_str()))
            .map(|list| format!("Constraints and springs are sampled into keys: {list}.")),
        listed(
            armature
                .drivers
                .iter()
                .map(|own| own.id.as_str())
                .chain(armature.lattices.iter().map(|own| own.id.as_str())),
        )
        .map(|list| {
            format!(
                "Drivers and lattices are sampled into keys, so they act only as the clips have them: {list}."
            )
        }),
        note(
            armature.keep_volume,
            "Kept volume is sampled into keys of the vertices. A pose that is made in the engine blends linearly.",
        ),
        note(
            marks().flat_map(|mark| &mark.fixes).any(|fix| fix.tint.is_some()),
            "Colours do not change at stops.",
        ),
        note(
            marks()
                .flat_map(|mark| &mark.fixes)
                .any(|fix| fix.shifts.iter().any(|shift| shift.z.abs() > 0.1)),
            "Lines do not change their weight at stops.",
        ),
        note(
            pieces.all.iter().any(|piece| piece.cutout.is_crowded),
            "Marks of different bones are interleaved at one depth, and some were reordered. Giving the parts depths avoids that.",
        ),
        listed(layers().filter(|layer| layer.drawings.values().any(|own| own.frozen)).map(|layer| layer.name()))
            .map(|list| format!("Baked drawings are pictures that no bone moves: {list}. For a live rig, show the rigged layer instead.")),
        listed(layers().filter(|layer| layer.style.clip).map(|layer| layer.name()))
            .map(|list| format!("Layers are not clipped: {list}.")),
        listed(layers().filter(|layer| layer.style.opacity < 1.0).map(|layer| layer.name())).map(|list| {
            format!("Each part of a layer has its opacity, so they show through one another: {list}.")
        }),
        note(
            pieces.all.iter().any(|piece| !piece.drawing.anchors.is_empty()),
            "Anchors ride their bones, wherever drawings have pinned them.",
        ),
        (pieces.scale < scale).then(|| {
            format!(
                "Textures are at {:.0}% of their size, to fit the atlas. A larger page keeps them sharp.",
                pieces.scale / scale * 100.0
            )
        }),
        note(document.lens(0).is_some(), "The camera is left out."),
        note(document.sound.is_some(), "The sound is left out."),
    ];
    notes.into_iter().flatten().collect()
}
