//! The weights of the picked layer, painted over its art. They are never part of the picture.

use std::collections::HashMap;
use std::sync::Arc;

use egui::epaint::{Vertex, WHITE_UV};
use egui::{
    Color32, ColorImage, Context, Mesh, Pos2, Shape, TextureHandle, TextureId, TextureOptions, Vec2, pos2,
};
use glam::{DAffine2, DVec2};
use lightbox_core::document::{Armature, Fill, Form, Mark, Row, Stroke};
use lightbox_core::geometry::contour::{self, Contour};
use lightbox_core::geometry::{Segment, SegmentIndex, Triangles};
use lightbox_core::query::Ink;
use lightbox_core::{Id, skin};
use rayon::prelude::*;

use super::ribbon::{self, Station};
use crate::editor::Editor;
use crate::editor::tools::Heat;
use crate::gui::theme;

/// The width of one stripe and one gap on unbound art, in points.
const STRIPES: f32 = 9.0;

/// All besides a mark that its mesh depends on.
#[derive(PartialEq)]
struct Look {
    posing: skin::Posing,
    to_points: DAffine2,
    armature: Arc<Armature>,
    /// Nothing for all bones, each in its colour.
    bone: Option<Id>,
    ramp: TextureId,
    stripes: TextureId,
}

/// A fill's triangles, as indices of its control points.
type Cover = Arc<(Arc<[Contour]>, Vec<u32>)>;

struct Tinted {
    mark: Arc<Mark>,
    mesh: Arc<Mesh>,
    cover: Option<Cover>,
}

pub struct HeatMap {
    /// Blue to red, the ramp for colour-blind eyes, and the stripes.
    textures: [TextureHandle; 3],
    look: Option<Look>,
    marks: Vec<Tinted>,
}

impl HeatMap {
    pub fn new(context: &Context) -> Self {
        let ramp = |is_plain| {
            let pixels = (0..=255u8).map(|step| theme::heat(f32::from(step) / 255.0, is_plain)).collect();
            context.load_texture("heat", ColorImage::new([256, 1], pixels), TextureOptions::LINEAR)
        };
        let stripes = ColorImage::new([8, 1], theme::UNBOUND.iter().flat_map(|&color| [color; 4]).collect());
        let stripes = context.load_texture("unbound", stripes, TextureOptions::LINEAR_REPEAT);
        Self { textures: [ramp(false), ramp(true), stripes], look: None, marks: Vec::new() }
    }

    /// One mesh for each mark, bottom first. Only those that have changed are made again.
    pub fn shapes(&mut self, editor: &Editor, to_points: DAffine2) -> Vec<Shape> {
        let Some(drawing) = editor.drawing().filter(|_| editor.heat() != Heat::Off) else {
            return Vec::new();
        };
        let look = Look {
            posing: editor.posing(),
            to_points,
            armature: editor.document().armature.clone(),
            bone: editor.bone().filter(|_| editor.heat() == Heat::Bone).map(|bone| bone.id.clone()),
            ramp: self.textures[usize::from(editor.preferences.tools.colour_blind)].id(),
            stripes: self.textures[2].id(),
        };
        let is_same = self.look.as_ref() == Some(&look);
        let earlier: HashMap<&Id, &Tinted> = self.marks.iter().map(|old| (&old.mark.id, old)).collect();
        let tint = |mark: &Arc<Mark>| {
            let old = earlier.get(&mark.id);
            let cover = match (&mark.form, old.and_then(|old| old.cover.as_ref())) {
                (Form::Fill(fill), Some(old)) if Arc::ptr_eq(&old.0, &fill.contours) => Some(old.clone()),
                (Form::Fill(fill), _) => Some(cover(fill)),
                (Form::Stroke(_), _) => None,
            };
            let mesh = old.filter(|old| is_same && Arc::ptr_eq(&old.mark, mark)).map(|old| old.mesh.clone());
            let mesh = mesh
                .unwrap_or_else(|| Arc::new(look.mesh(mark, cover.as_ref().map_or(&[], |cover| &cover.1))));
            Tinted { mark: mark.clone(), mesh, cover }
        };
        let mut marks: Vec<Tinted> =
            drawing.marks.par_iter().filter(|mark| look.posing.reaches(mark)).map(tint).collect();
        if !look.posing.is_flat() {
            marks.sort_by(|a, b| look.posing.depth(&a.mark).total_cmp(&look.posing.depth(&b.mark)));
        }
        self.marks = marks;
        self.look = Some(look);
        self.marks.iter().map(|tinted| Shape::Mesh(tinted.mesh.clone())).collect()
    }
}

fn cover(fill: &Fill) -> Cover {
    let triangles = Triangles::new(&contour::intersection(&fill.contours, &fill.contours), &[], None);
    let own = SegmentIndex::new(fill.contours.iter().flatten().map(|&point| Segment(point, point)).zip(0..));
    let nearest = |&corner: &usize| own.nearest(triangles.points[corner]).map_or(0, |(_, &index)| index);
    Arc::new((fill.contours.clone(), triangles.corners.iter().flatten().map(nearest).collect()))
}

impl Look {
    fn mesh(&self, mark: &Mark, cover: &[u32]) -> Mesh {
        let form = self.posing.form(mark);
        // Dark marks stay darker, so that the drawing can still be read.
        let light = form.color().map_or(1.0, |color| color.to_hsv().z);
        let shade = theme::PAPER.lerp_to_gamma(Color32::BLACK, 0.42 * (1.0 - 3.0 * light).max(0.0));
        let vertex = |(row, point): (Row, DVec2)| {
            let pos = self.at(point);
            match &self.bone {
                _ if mark.weights.is_none() => Vertex { pos, uv: stripe(pos), color: shade },
                Some(bone) => Vertex {
                    pos,
                    uv: pos2((0.5 + 255.0 * row.weight(bone) as f32) / 256.0, 0.5),
                    color: shade,
                },
                None => Vertex { pos, uv: WHITE_UV, color: self.mixed(&row) * shade },
            }
        };
        let vertices: Vec<Vertex> = mark.rows().zip(form.positions()).map(vertex).collect();
        let texture =
            if mark.weights.is_none() { Some(self.stripes) } else { self.bone.as_ref().map(|_| self.ramp) };
        let mut mesh = Mesh::with_texture(texture.unwrap_or_default());
        match &form {
            Form::Stroke(stroke) => {
                self.stations(stroke, &vertices).iter().for_each(|line| ribbon::add(&mut mesh, line))
            }
            Form::Fill(_) => {
                (mesh.vertices, mesh.indices) = (vertices.clone(), cover.to_vec());
                // A mesh has no antialiasing, and these lines hide its edges.
                let mut rest = vertices.iter().map(|&vertex| Station { vertex, half_width: 0.0 });
                for length in form.run_lengths() {
                    let ring: Vec<Station> = rest.by_ref().take(length).collect();
                    ribbon::add(&mut mesh, &[&ring[..], &ring[..1]].concat());
                }
            }
        }
        if mark.weights.is_none() {
            mesh.vertices.iter_mut().for_each(|vertex| vertex.uv = stripe(vertex.pos));
        }
        mesh
    }

    /// One line for each stretch that is not erased.
    fn stations(&self, stroke: &Stroke, vertices: &[Vertex]) -> Vec<Vec<Station>> {
        let zoom = self.to_points.matrix2.x_axis.length();
        let station =
            |vertex: Vertex, radius: f64| Station { vertex, half_width: (radius * zoom).max(1.0) as f32 };
        if stroke.erasures.is_empty() {
            return vec![
                vertices
                    .iter()
                    .enumerate()
                    .map(|(at, &vertex)| station(vertex, stroke.half_width(at)))
                    .collect(),
            ];
        }
        let ink = Ink::of(stroke);
        let lines = ink.0.split(|spot| spot.erased_by >= 0.0).map(|spots| {
            spots
                .iter()
                .map(|spot| {
                    station(
                        Vertex { pos: self.at(spot.position), ..vertices[spot.along as usize] },
                        spot.radius,
                    )
                })
                .collect()
        });
        lines.collect()
    }

    fn at(&self, point: DVec2) -> Pos2 {
        self.to_points.transform_point2(point).as_vec2().to_array().into()
    }

    fn mixed(&self, row: &Row) -> Color32 {
        let (mut color, mut total) = (Color32::BLACK, 0.0);
        for (id, weight) in row.iter() {
            let bones = self.armature.bones.iter().enumerate();
            let own =
                bones.filter(|(_, bone)| bone.id == *id).map(|(index, bone)| theme::bone(index, bone)).next();
            total += weight;
            color = color.lerp_to_gamma(own.unwrap_or(color), (weight / total) as f32);
        }
        color
    }
}

fn stripe(place: Pos2) -> Pos2 {
    pos2(place.to_vec2().dot(Vec2::splat(1.0)) / STRIPES, 0.5)
}
