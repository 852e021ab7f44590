//! A line of changing width and colour, as triangles with soft edges.

use egui::epaint::Vertex;
use egui::{Color32, Mesh, Vec2};

/// Stations nearer than this many points to the one before are passed over.
const LEAST_STEP: f32 = 4.0;
/// A wider half than this gets round ends and corners.
const ROUNDED: f32 = 2.5;

#[derive(Clone, Copy)]
pub(super) struct Station {
    pub vertex: Vertex,
    pub half_width: f32,
}

pub(super) fn add(mesh: &mut Mesh, line: &[Station]) {
    let mut kept = line.to_vec();
    kept.dedup_by(|later, earlier| {
        later.vertex.pos.distance(earlier.vertex.pos) < LEAST_STEP.min(1.0 + 2.0 * later.half_width)
    });
    kept.extend(
        line.last().filter(|last| kept.last().is_some_and(|end| end.vertex.pos != last.vertex.pos)).copied(),
    );
    let heading = |from: usize, to: usize| (kept[to].vertex.pos - kept[from].vertex.pos).normalized();
    for (at, &station) in kept.iter().enumerate() {
        let (before, after) = (heading(at.saturating_sub(1), at), heading(at, (at + 1).min(kept.len() - 1)));
        let is_sharp = before.dot(after) < 0.85;
        if is_sharp && at > 0 {
            rung(mesh, station, before, true);
        }
        if is_sharp && (station.half_width > ROUNDED || kept.len() == 1) {
            disc(mesh, station);
        }
        if at + 1 < kept.len() {
            rung(mesh, station, if is_sharp { after } else { (before + after).normalized() }, !is_sharp);
        }
    }
}

/// The vertex at the edge, and the clear one just beyond it.
fn edge(Station { vertex, half_width }: Station, outward: Vec2) -> [Vertex; 2] {
    let at = |distance: f32| vertex.pos + outward * distance;
    [
        Vertex { pos: at((half_width - 0.25).max(0.0)), ..vertex },
        Vertex { pos: at(half_width + 0.75), color: Color32::TRANSPARENT, ..vertex },
    ]
}

fn rung(mesh: &mut Mesh, station: Station, heading: Vec2, joins: bool) {
    let ([left, outer_left], first) = (edge(station, heading.rot90()), mesh.vertices.len() as u32);
    mesh.vertices.extend([outer_left, left].into_iter().chain(edge(station, -heading.rot90())));
    for at in (first..first + 3).filter(|_| joins) {
        mesh.indices.extend([at - 4, at - 3, at, at, at - 3, at + 1]);
    }
}

fn disc(mesh: &mut Mesh, station: Station) {
    let (sides, first) =
        ((station.half_width.sqrt() * 5.0).clamp(6.0, 48.0) as u32, mesh.vertices.len() as u32);
    for side in 0..sides {
        mesh.vertices.extend(edge(station, Vec2::angled(std::f32::consts::TAU * side as f32 / sides as f32)));
        let (at, next) = (first + 2 * side, first + 2 * ((side + 1) % sides));
        mesh.indices.extend([first, at, next, at, at + 1, next, next, at + 1, next + 1]);
    }
}
