//! The silhouette as triangles, and which of their corners lie on which bone.

use glam::DVec2;
use pathfinding::undirected::connected_components::connected_components;

use super::silhouette::Silhouette;
use crate::geometry::contour::{Contour, area, edges};
use crate::geometry::{Segment, SegmentIndex, Triangles};

/// About how many vertices cover a solid silhouette, and the most that lie on the border of a thin one.
const INNER_VERTICES: f64 = 1400.0;
const BORDER_VERTICES: f64 = 2000.0;
/// Near another bone, a bone lets go of the art, so that the joint bends over a stretch. That stretch is this
/// share of the distance to the border, so a thick limb bends more softly than a thin one,
const JOINT_BY_DEPTH: f64 = 0.9;
/// or this share of its length, so that a lone line bends too.
const JOINT_BY_LENGTH: f64 = 0.1;

pub(super) struct Domain {
    pub mesh: Triangles,
    /// The usual side of a triangle.
    pub side: f64,
    /// For each vertex, the bone that wholly owns it.
    pub pins: Vec<Option<usize>>,
    /// Each side of each triangle, with that triangle. The sides are drawn in a little, so that the nearest
    /// to a point belongs to the triangle that holds it.
    sides: SegmentIndex<usize>,
}

impl Domain {
    /// Nothing if the silhouette has no area.
    pub fn new(silhouette: &Silhouette, bones: &[Segment]) -> Option<Self> {
        let contours = silhouette.contours(2.0 / INNER_VERTICES);
        let border = || contours.iter().flat_map(|contour| edges(contour));
        let side = ((area(&contours) / INNER_VERTICES).sqrt())
            .max(border().map(Segment::length).sum::<f64>() / BORDER_VERTICES)
            .max(2.0 * silhouette.cell());
        let border = SegmentIndex::new(border().map(|edge| (edge, ())));
        let depth = |point: DVec2| border.nearest(point).map_or(0.0, |(edge, ())| edge.distance(point));
        let handles: Vec<Vec<DVec2>> =
            (0..bones.len()).map(|bone| handle(bones, bone, side, silhouette, depth)).collect();
        let inner: Vec<DVec2> =
            handles.iter().flatten().copied().filter(|&point| depth(point) > 0.4 * side).collect();
        let dense = |contour: &Contour| edges(contour).flat_map(|edge| edge.steps(side)).collect();
        let mesh = Triangles::new(&contours.iter().map(dense).collect::<Vec<_>>(), &inner, Some(side));

        let sides = SegmentIndex::new((0..mesh.corners.len()).flat_map(|triangle| {
            let points = mesh.triangle(triangle);
            let points = points.map(|point| point.lerp(points.iter().sum::<DVec2>() / 3.0, 1e-4));
            [0, 1, 2].map(|at| (Segment(points[at], points[(at + 1) % 3]), triangle))
        }));
        let mut domain = (!mesh.corners.is_empty()).then(|| Self {
            pins: vec![None; mesh.points.len()],
            mesh,
            side,
            sides,
        })?;
        // Every bone has its best point before any has a second.
        let firsts = handles.iter().enumerate().filter_map(|(bone, points)| Some((bone, *points.first()?)));
        let rest = handles
            .iter()
            .enumerate()
            .flat_map(|(bone, points)| points.iter().map(move |&point| (bone, point)));
        for (bone, point) in firsts.chain(rest) {
            let vertex = domain.vertex_at(point);
            domain.pins[vertex].get_or_insert(bone);
        }
        domain.pin_strays(bones);
        Some(domain)
    }

    /// The triangle that holds `point`, or else the nearest.
    pub fn triangle_at(&self, point: DVec2) -> usize {
        *self.sides.nearest(point).expect("a domain has triangles").1
    }

    fn vertex_at(&self, point: DVec2) -> usize {
        let distance = |vertex: &usize| self.mesh.points[*vertex].distance(point);
        let corners = self.mesh.corners[self.triangle_at(point)];
        corners.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(corners[0])
    }

    /// A bone that touches no art takes the art nearest to it, if no bone is nearer to that. It must lie within
    /// its own length, unless no bone does.
    fn pin_strays(&mut self, bones: &[Segment]) {
        for is_last_resort in [false, true] {
            if is_last_resort && self.pins.iter().any(Option::is_some) {
                return;
            }
            let strays: Vec<usize> =
                (0..bones.len()).filter(|&bone| !self.pins.contains(&Some(bone))).collect();
            for (bone, step) in strays.into_iter().flat_map(|bone| (1..8).map(move |step| (bone, step))) {
                let vertex = self.vertex_at(bones[bone].at(f64::from(step) / 8.0));
                let distance = |bone: &Segment| bone.distance(self.mesh.points[vertex]);
                let own = distance(&bones[bone]);
                if bones.iter().all(|other| distance(other) >= own)
                    && (is_last_resort || own <= bones[bone].length())
                {
                    self.pins[vertex].get_or_insert(bone);
                }
            }
        }
        if self.pins.iter().all(Option::is_none) {
            let vertex = self.mesh.corners[0][0];
            let distance = |bone: &usize| bones[*bone].distance(self.mesh.points[vertex]);
            self.pins[vertex] = (0..bones.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        }
    }

    /// For each vertex of a loose piece, which has no bone of its own, the vertex that it follows: the one
    /// nearest to that piece of all that bones reach.
    pub fn leaders(&self) -> Vec<Option<usize>> {
        let (points, mut around) = (&self.mesh.points, vec![Vec::new(); self.mesh.points.len()]);
        self.mesh
            .corners
            .iter()
            .for_each(|corners| corners.iter().for_each(|&corner| around[corner].extend(*corners)));
        let pieces = connected_components(&Vec::from_iter(0..points.len()), |&vertex| around[vertex].clone());
        let sorted = |piece: std::collections::HashSet<usize>| std::collections::BTreeSet::from_iter(piece);
        let (held, loose): (Vec<_>, Vec<_>) = pieces
            .into_iter()
            .map(sorted)
            .partition(|piece| piece.iter().any(|&vertex| self.pins[vertex].is_some()));
        let held: std::collections::BTreeSet<usize> = held.into_iter().flatten().collect();
        let held = SegmentIndex::new(
            held.into_iter().map(|vertex| (Segment(points[vertex], points[vertex]), vertex)),
        );
        let mut leaders = vec![None; points.len()];
        for piece in loose {
            let nearest = |&vertex: &usize| {
                held.nearest(points[vertex])
                    .map(|(place, &leader)| (place.0.distance(points[vertex]), leader))
            };
            let leader =
                piece.iter().filter_map(nearest).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, leader)| leader);
            piece.into_iter().for_each(|vertex| leaders[vertex] = leader);
        }
        leaders
    }
}

/// The points of a bone that own the art there, the clearest of other bones first.
fn handle(
    bones: &[Segment],
    own: usize,
    side: f64,
    silhouette: &Silhouette,
    depth: impl Fn(DVec2) -> f64,
) -> Vec<DVec2> {
    let bone = bones[own];
    let steps = ((bone.length() / side / 2.0).ceil() * 2.0).clamp(2.0, 4096.0);
    let points = (0..=steps as u32)
        .map(|step| bone.at(f64::from(step) / steps))
        .filter(|&point| silhouette.holds(point));
    let clearance = |point: DVec2| {
        let others = bones.iter().enumerate().filter(|&(other, _)| other != own);
        let nearest = others.map(|(_, other)| other.distance(point)).fold(f64::INFINITY, f64::min);
        nearest / (depth(point) * JOINT_BY_DEPTH).max(bone.length() * JOINT_BY_LENGTH).max(0.7 * side)
    };
    let mut points: Vec<(f64, DVec2)> = points.map(|point| (clearance(point), point)).collect();
    points.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = points.first().map_or(0.0, |best| best.0);
    points.into_iter().filter(|point| point.0 >= best.min(1.0)).map(|point| point.1).collect()
}
