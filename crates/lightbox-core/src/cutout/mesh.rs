//! The triangles that carry a cut-out's texture.

use glam::{DVec2, UVec2};
use rayon::prelude::*;

use super::Cutout;
use crate::Color;
use crate::document::{Armature, Fill, Form, Mark, Paint, Row};
use crate::geometry::Rect;
use crate::rig::Skeleton;
use crate::skin::{LEAST_AREA, Posing, blended_transform};

/// Engines blend at most so many bones at a vertex.
const MOST_BONES: usize = 4;
const FAINTEST: f64 = 0.01;

pub struct Mesh {
    /// Its points are the vertices, so they are posed just as art is.
    pub mark: Mark,
    pub triangles: Vec<[usize; 3]>,
}

impl Cutout {
    /// A grid over the cells of `area` that have paint, or one cell for art that cannot bend.
    pub fn mesh(&self, armature: &Armature, area: Rect, cell: f64, has_paint: impl Fn(Rect) -> bool) -> Mesh {
        let has_lattice = armature
            .lattices
            .iter()
            .flat_map(|own| &own.bones)
            .any(|bone| self.marks.iter().any(|mark| mark.follows(bone)));
        let counts = if self.field.is_rigid() && !has_lattice {
            UVec2::ONE
        } else {
            (area.size() / cell).ceil().as_uvec2()
        };
        let place = |corner: UVec2| area.min + area.size() * corner.as_dvec2() / counts.as_dvec2();
        let (mut points, mut triangles, mut numbers) =
            (Vec::new(), Vec::new(), rustc_hash::FxHashMap::default());
        for corner in (0..counts.element_product()).map(|at| UVec2::new(at % counts.x, at / counts.x)) {
            if has_paint(Rect { min: place(corner), max: place(corner + 1) }) {
                let [a, b, c, d] = [UVec2::ZERO, UVec2::X, UVec2::ONE, UVec2::Y].map(|step| {
                    *numbers
                        .entry(corner + step)
                        .or_insert_with(|| (points.len(), points.push(place(corner + step))).0)
                });
                triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
        let samples: Vec<_> = points.par_iter().map(|&point| self.field.at(point)).collect();
        let mut mark = Mark::new(
            "mesh".into(),
            Form::Fill(Fill { contours: [points].into(), paint: Paint::Flat(Color::BLACK) }),
        );
        let stops = std::collections::BTreeSet::from_iter(
            samples.iter().flat_map(|sample| &sample.shifts.0).map(|shift| &shift.0),
        );
        stops.into_iter().for_each(|stop| {
            mark.shift_at(stop, samples.iter().map(|sample| sample.shifts.get(stop).extend(0.0)))
        });
        let rows = samples.iter().map(|sample| {
            let mut weights = Vec::from_iter(
                sample.weights.0.iter().filter(|own| own.1 >= FAINTEST).map(|(bone, weight)| (bone, *weight)),
            );
            weights.sort_by(|a, b| b.1.total_cmp(&a.1));
            weights.into_iter().take(MOST_BONES).collect::<Row>().normalized()
        });
        let mark = rows
            .collect::<Option<Vec<Row>>>()
            .filter(|rows| !rows.is_empty())
            .map_or_else(|| mark.clone(), |rows| mark.with_rows(&rows));
        Mesh { mark, triangles }
    }
}

impl Mesh {
    /// Where each vertex must lie in the bind pose, so that linear blend by `skeleton` takes it to where `posing` does.
    /// That carries fixes, lattices and kept volume.
    pub fn unskinned(&self, posing: &Posing, skeleton: &Skeleton) -> Vec<DVec2> {
        let mut linear = skeleton.clone();
        linear.keep_volume = false;
        let places = posing.form(&self.mark).positions().into_iter().zip(self.mark.form.positions());
        let back = |((shown, stored), row): ((DVec2, DVec2), Row)| {
            let (blend, alone) = (
                blended_transform(&row, &linear),
                row.strongest().map_or(1.0, |bone| linear.motion(bone).transform.matrix2.determinant()),
            );
            let can_be_undone = blend.matrix2.determinant().abs() > (LEAST_AREA * alone.abs()).max(1e-12);
            if can_be_undone { blend.inverse().transform_point2(shown) } else { stored }
        };
        places.zip(self.mark.rows()).map(back).collect()
    }
}
