//! Reads bones, depths, opacities and bends off posed frames, as the rig format holds them.

use glam::{DAffine2, DVec2};
use lightbox_core::cutout::Mesh;
use lightbox_core::document::Bone;
use lightbox_core::evaluate::Frame;
use rayon::prelude::*;

use super::keys::{changes, simplified, without_holds};
use super::model::{Clip, Keys, Transform, rounded};
use super::pieces::Piece;
use crate::export::options::Take;

/// A bone that is squashed flat keeps this much, so that its children can still be placed from it.
const FLATTEST: f64 = 1e-3;

/// From the bone's own space to the canvas, which is `scale` times as large.
pub(super) fn world(frame: &Frame, bone: &Bone, scale: f64) -> DAffine2 {
    let motion = frame.skeleton.motion(&bone.id);
    let axis = |along: DVec2| {
        Some(motion.transform.matrix2 * along)
            .filter(|own| own.length() >= FLATTEST)
            .unwrap_or(motion.turn * along * FLATTEST)
    };
    DAffine2::from_cols(
        axis(bone.direction()),
        axis(bone.direction().perp()),
        motion.transform.transform_point2(bone.head) * scale,
    )
}

pub(super) fn local(frame: &Frame, bone: &Bone, scale: f64, near: f64) -> Transform {
    let parent = bone.parent.as_ref().and_then(|parent| frame.document.armature.bone(parent));
    Transform::of(
        parent.map_or(DAffine2::IDENTITY, |parent| world(frame, parent, scale).inverse())
            * world(frame, bone, scale),
        near,
    )
}

pub(super) fn opacity(frame: &Frame, piece: &Piece) -> f64 {
    let shows = frame.drawing(piece.layer).is_some_and(|drawing| drawing.id == piece.drawing.id);
    if shows {
        rounded(piece.layer.style.opacity * frame.posing(piece.drawing).opacity(&piece.cutout.marks[0]), 3)
    } else {
        0.0
    }
}

/// The places of the pieces in their list, from the back to the front. Those at one depth keep the order of `ranks`.
pub(super) fn order(frame: &Frame, pieces: &[(&Piece, usize)]) -> Vec<usize> {
    let key = |&(piece, rank): &(&Piece, usize)| {
        (piece.place, piece.cutout.bone.as_ref().map_or(0.0, |bone| frame.showing.depth(bone)), rank)
    };
    let mut order = Vec::from_iter(0..pieces.len());
    order.sort_by(|&a, &b| key(&pieces[a]).partial_cmp(&key(&pieces[b])).expect("depths are numbers"));
    order
}

pub(super) struct Sampler<'a> {
    pub rest: &'a Frame<'a>,
    pub takes: &'a [(Take, Vec<Frame<'a>>)],
    /// In the order of the rig's parts, each with its rank among those at one depth.
    pub pieces: &'a [(&'a Piece<'a>, usize)],
    pub meshes: &'a [Mesh],
    pub scale: f64,
    pub is_stepped: bool,
    /// How far a vertex may lie from its place, in the result's pixels.
    pub tolerance: f64,
}

impl Sampler<'_> {
    pub fn vertices(&self, frame: &Frame, part: usize) -> Vec<DVec2> {
        let points = self.meshes[part].unskinned(&frame.posing(self.pieces[part].0.drawing), &frame.skeleton);
        points.into_iter().map(|point| point * self.scale).collect()
    }

    /// For each take, the keys that `keys` makes of its frames, which in a loop end with the first again. Nothing if all
    /// of them are `rest`.
    fn track<T: PartialEq>(&self, rest: &T, keys: impl Fn(&[&Frame]) -> Keys<T>) -> Option<Vec<Keys<T>>> {
        let all = self.takes.iter().map(|(take, frames)| {
            keys(&Vec::from_iter(frames.iter().chain(frames.first().filter(|_| take.loops))))
        });
        Some(Vec::from_iter(all)).filter(|all| all.iter().flatten().any(|key| key.1 != *rest))
    }

    fn transforms(&self, bone: &Bone) -> Option<Vec<Keys<Transform>>> {
        let rest = local(self.rest, bone, self.scale, 0.0);
        self.track(&rest, |frames| {
            let next = |near: &mut f64, frame: &&Frame| {
                Some(local(frame, bone, self.scale, *near)).inspect(|own| *near = own.rotation)
            };
            without_holds((0..).zip(frames.iter().scan(rest.rotation, next)).collect())
        })
    }

    fn offsets(&self, part: usize) -> Option<Vec<Keys<Vec<[f64; 2]>>>> {
        let (piece, rest) = (self.pieces[part].0, self.vertices(self.rest, part));
        let at = |frame: &&Frame| {
            Vec::from_iter(
                self.vertices(frame, part)
                    .into_iter()
                    .zip(&rest)
                    .map(|(own, rest)| (own - rest).to_array().map(|own| rounded(own, 2))),
            )
        };
        let none = vec![[0.0; 2]; rest.len()];
        let track = self.track(&none, |frames| {
            // A part that never shows in this take needs only one key.
            let count = if frames.iter().any(|frame| opacity(frame, piece) > 0.0) { frames.len() } else { 1 };
            let frames = Vec::from_iter(frames[..count].iter().map(at));
            if self.is_stepped { changes((0..).zip(frames)) } else { simplified(frames, self.tolerance) }
        });
        track.filter(|all| {
            all.iter()
                .flatten()
                .flat_map(|key| &key.1)
                .any(|&offset| DVec2::from(offset).length() > self.tolerance)
        })
    }

    pub fn clips(&self) -> Vec<Clip> {
        let held = |part: usize| {
            let piece = self.pieces[part].0;
            self.track(&opacity(self.rest, piece), |frames| {
                changes((0..).zip(frames.iter().map(|frame| opacity(frame, piece))))
            })
        };
        let bones: Vec<_> =
            self.rest.document.armature.bones.par_iter().map(|bone| self.transforms(bone)).collect();
        let (opacities, offsets): (Vec<_>, Vec<_>) =
            (0..self.pieces.len()).into_par_iter().map(|part| (held(part), self.offsets(part))).unzip();
        let orders = self.track(&Vec::from_iter(0..self.pieces.len()), |frames| {
            changes((0..).zip(frames.iter().map(|frame| order(frame, self.pieces))))
        });
        let clip = |(place, (take, frames)): (usize, &(Take, Vec<Frame>))| {
            let count = frames.len() as u32;
            let mut clip = Clip {
                name: take.name.clone(),
                frames: count,
                loops: take.loops,
                bones: of_take(&bones, place),
                order: orders.as_ref().map(|all| all[place].clone()).unwrap_or_default(),
                opacities: of_take(&opacities, place),
                offsets: of_take(&offsets, place),
            };
            // Keys that hold need none to lead back.
            clip.order.retain(|key| key.0 < count);
            clip.opacities.iter_mut().for_each(|(_, keys)| keys.retain(|key| key.0 < count));
            clip
        };
        self.takes.iter().enumerate().map(clip).collect()
    }
}

fn of_take<T: Clone>(tracks: &[Option<Vec<Keys<T>>>], take: usize) -> Vec<(usize, Keys<T>)> {
    tracks
        .iter()
        .enumerate()
        .filter_map(|(place, track)| Some((place, track.as_ref()?[take].clone())))
        .collect()
}
