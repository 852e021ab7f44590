//! Our own rig format, which the converters for engines read too.

pub(super) mod keys;
mod losses;
mod model;
mod pieces;
mod sampling;

use lightbox_core::Progress;
use lightbox_core::cutout::Mesh;
use lightbox_core::evaluate::{Frame, Stage};
use lightbox_render::{Image, View};
pub use model::*;
use pieces::{Piece, Pieces};
use rayon::prelude::*;
use sampling::{Sampler, local, opacity, order, world};

use super::names::{distinct, file_stem};
use super::{Options, Report, Source, Staging, advance};
use crate::Problem;

/// The cells of a mesh along the canvas's diagonal, and the least pixels in one.
const CELLS: f64 = 110.0;
const LEAST_CELL: f64 = 3.0;
/// In pixels.
const TOLERANCE: f64 = 0.25;
/// How often meshes are coarsened to fit a format, and by how much their cells and their tolerance grow each time.
const MOST_COARSENINGS: i32 = 24;
const COARSENING: [f64; 2] = [1.2, 1.3];

pub fn schema() -> schemars::Schema {
    schemars::schema_for!(Rig)
}

pub(super) fn write(
    source: Source,
    options: &Options,
    staging: &mut Staging,
    progress: &Progress,
) -> Result<Report, Problem> {
    let (rig, atlas) = build(source, options, ".rig.png", progress, |_| Ok(()))?;
    staging.json(&format!("{}.rig.json", file_stem(&rig.name)), &rig)?;
    finish(rig, &atlas, staging)
}

/// Writes the atlas.
pub(super) fn finish(rig: Rig, atlas: &Image, staging: &Staging) -> Result<Report, Problem> {
    staging.write(&rig.atlas.image, |file| super::png::encode(atlas, file))?;
    Ok(Report {
        summary: format!(
            "a rig (bones: {}, parts: {}, clips: {})",
            rig.bones.len(),
            rig.parts.len(),
            rig.clips.len()
        ),
        notes: rig.notes,
    })
}

/// The rig, and its atlas, whose name ends in `ending`. Meshes are coarsened until the rig `fits`, which otherwise says why not.
pub(super) fn build(
    source: Source,
    options: &Options,
    ending: &str,
    progress: &Progress,
    fits: impl Fn(&Rig) -> Result<(), String>,
) -> Result<(Rig, Image), Problem> {
    let (document, scale) = (source.document, options.scale);
    let size = View::whole(document.canvas.size(), scale)?.size;
    let takes = options.takes(document)?.into_iter().map(|take| {
        let frames = Vec::from_iter(take.frames.clone().map(|frame| Frame::new(document, frame)));
        (take, frames)
    });
    let takes = Vec::from_iter(takes);
    let rest = Frame::staged(document, takes[0].0.frames.start, &Stage::bind_pose());
    let cell = (document.canvas.size().as_dvec2().length() / CELLS).max(LEAST_CELL);
    let pieces =
        Pieces::new(&rest, &Vec::from_iter(takes.iter().flat_map(|own| &own.1)), cell, options, progress)?;
    let ranked = Vec::from_iter(pieces.all.iter().zip(0..));
    let mut rig = Rig {
        format: "lightbox-rig".to_owned(),
        version: 1,
        name: source.name.to_owned(),
        size: size.into(),
        fps: document.timing.fps,
        stepped: document.pose_track.step.is_some_and(|step| step > 1),
        atlas: Atlas { image: file_stem(source.name) + ending, size: pieces.atlas.size.into() },
        bones: bones(&rest, scale),
        parts: Vec::new(),
        swaps: document
            .armature
            .swaps
            .iter()
            .map(|own| Swap {
                name: own.id.to_string(),
                symbols: own.symbols.iter().map(ToString::to_string).collect(),
            })
            .collect(),
        anchors: anchors(&rest, scale),
        clips: Vec::new(),
        notes: losses::notes(document, &pieces, scale),
    };
    for round in 0.. {
        let [cell, tolerance] = [cell * COARSENING[0].powi(round), TOLERANCE * COARSENING[1].powi(round)];
        let meshed = order(&rest, &ranked)
            .into_par_iter()
            .map(|at| (ranked[at], pieces.mesh(ranked[at].0, &rest, cell)));
        let (painted, meshes): (Vec<_>, Vec<Mesh>) =
            meshed.filter(|(_, mesh)| !mesh.triangles.is_empty()).unzip();
        let sampler = Sampler {
            rest: &rest,
            takes: &takes,
            pieces: &painted,
            meshes: &meshes,
            scale,
            is_stepped: rig.stepped,
            tolerance,
        };
        let names = Vec::from_iter(painted.iter().map(|(piece, _)| name_of(&rest, piece)));
        let names = distinct(names.iter().map(String::as_str), "", &[]).into_iter().enumerate();
        (rig.parts, rig.clips) =
            (names.map(|(place, name)| part(&sampler, &pieces, place, name)).collect(), sampler.clips());
        advance(progress, 0.3 / 2f64.powi(round + 1))?;
        match fits(&rig) {
            Err(reason) if round == MOST_COARSENINGS => return Err(Problem::Export(reason)),
            Err(_) => continue,
            Ok(()) if round > 0 => rig.notes.push(format!(
                "To fit the format's limits, meshes have cells of {:.0} px, and their keys are within {tolerance:.1} px.",
                cell * scale
            )),
            Ok(()) => {}
        }
        break;
    }
    Ok((rig, pieces.atlas))
}

fn place_of(rest: &Frame, bone: &lightbox_core::Id) -> usize {
    rest.document
        .armature
        .bones
        .iter()
        .position(|own| own.id == *bone)
        .expect("a document names only its own bones")
}

fn bones(rest: &Frame, scale: f64) -> Vec<Bone> {
    let bones = rest.document.armature.bones.iter().map(|bone| Bone {
        name: bone.id.to_string(),
        parent: bone.parent.as_ref().map(|parent| place_of(rest, parent)),
        length: rounded(bone.segment().length() * scale, 4),
        rest: local(rest, bone, scale, 0.0),
    });
    bones.collect()
}

fn anchors(rest: &Frame, scale: f64) -> Vec<Anchor> {
    let armature = &rest.document.armature;
    let anchors = armature.anchors.iter().map(|anchor| {
        let bone = place_of(rest, &anchor.bone);
        let position =
            world(rest, &armature.bones[bone], scale).inverse().transform_point2(anchor.at * scale);
        Anchor { name: anchor.id.to_string(), bone, position: position.to_array().map(|own| rounded(own, 4)) }
    });
    anchors.collect()
}

/// A mesh may span several bones, and is called after the one of them that is nearest the root.
fn name_of(rest: &Frame, piece: &Piece) -> String {
    let marks = &piece.cutout.marks;
    let symbol = marks[0].symbol.as_ref().map(|own| format!("{} {}", own.swap, own.symbol));
    let bone = marks.iter().filter_map(|mark| mark.part()).min_by_key(|bone| place_of(rest, bone));
    symbol.or(bone.map(|bone| format!("{bone} art"))).unwrap_or_else(|| piece.layer.name().to_owned())
}

fn part(sampler: &Sampler, pieces: &Pieces, place: usize, name: String) -> Part {
    let ((piece, _), mesh, rest) = (sampler.pieces[place], &sampler.meshes[place], sampler.rest);
    let tidy = |point: glam::DVec2| point.to_array().map(|own| rounded(own, 2));
    let weights = mesh.mark.rows().filter(|_| mesh.mark.weights.is_some()).map(|row| {
        let mut row =
            Vec::from_iter(row.iter().map(|(bone, weight)| (place_of(rest, bone), rounded(weight, 4))));
        // A sum that is not quite 1 would move a vertex by that share of its distance from the origin.
        row[0].1 = rounded(1.0 - row[1..].iter().map(|own| own.1).sum::<f64>(), 4);
        row
    });
    Part {
        name,
        layer: piece.layer.name().to_owned(),
        blend: piece.layer.style.blend,
        opacity: opacity(rest, piece),
        symbol: piece.cutout.marks[0].symbol.clone(),
        region: [piece.region.corner.x, piece.region.corner.y, piece.region.size.x, piece.region.size.y],
        vertices: sampler.vertices(rest, place).into_iter().map(tidy).collect(),
        uvs: mesh.mark.form.positions().into_iter().map(|point| tidy(pieces.uv(piece, point))).collect(),
        triangles: mesh.triangles.clone(),
        weights: weights.collect(),
    }
}
