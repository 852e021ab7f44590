//! Covers a region with triangles.

use glam::DVec2;
use spade::{AngleLimit, ConstrainedDelaunayTriangulation, Point2, RefinementParameters, Triangulation};

use super::contour::Contour;

/// The most points that refining adds.
const MOST_ADDED: usize = 20_000;

pub struct Triangles {
    /// Some may belong to no triangle.
    pub points: Vec<DVec2>,
    /// Clockwise on screen.
    pub corners: Vec<[usize; 3]>,
}

impl Triangles {
    /// Covers what `contours` bound under the even-odd rule, with the `inner` points among the corners. With a
    /// `side`, points are added until the triangles are well shaped and about that large or smaller.
    pub fn new(contours: &[Contour], inner: &[DVec2], side: Option<f64>) -> Self {
        let mut mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
        let spade = |point: &DVec2| spade::mitigate_underflow(Point2::new(point.x, point.y));
        let mut insert = |points: &[DVec2]| -> Vec<_> {
            points.iter().filter_map(|point| mesh.insert(spade(point)).ok()).collect()
        };
        let rings: Vec<_> = contours.iter().map(|contour| insert(contour)).collect();
        insert(inner);
        for ring in rings {
            for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)).filter(|(from, to)| from != to) {
                mesh.add_constraint_and_split(from, to, |point| point);
            }
        }
        let shape = RefinementParameters::new().exclude_outer_faces(true);
        let outer = mesh.refine(match side {
            Some(side) => shape
                .with_angle_limit(AngleLimit::from_radius_to_shortest_edge_ratio(1.25))
                .with_max_allowed_area(side * side * 0.6)
                .with_min_required_area(side * side * 0.03)
                .with_max_additional_vertices(MOST_ADDED),
            None => shape.with_max_additional_vertices(0),
        });
        let mut is_outer = vec![false; mesh.num_all_faces()];
        outer.excluded_faces.iter().for_each(|face| is_outer[face.index()] = true);
        let faces = mesh.inner_faces().filter(|face| !is_outer[face.fix().index()]);
        Self {
            points: mesh
                .vertices()
                .map(|vertex| DVec2::new(vertex.position().x, vertex.position().y))
                .collect(),
            corners: faces.map(|face| face.vertices().map(|vertex| vertex.fix().index())).collect(),
        }
    }

    pub fn triangle(&self, index: usize) -> [DVec2; 3] {
        self.corners[index].map(|corner| self.points[corner])
    }
}
