//! The tools that act along the pen's path: brush, eraser, lasso fill, line repair and weight brush.

use std::collections::BTreeMap;

use glam::DVec2;
use lightbox_core::brush::Brush;
use lightbox_core::document::PenPoint;
use lightbox_core::edit::{
    AddBrush, AddFill, AddStroke, AddTexture, AttachMarks, Edit, Erase, EraseMode, PaintMode, PaintWeights,
    Reads, Repair, RepairMode,
};
use lightbox_core::geometry::{contour, degrees_of, turn};
use lightbox_core::{Color, Id};

use super::trail::{Trail, curve_through};
use super::{Options, Stabiliser, Target, Tool, new_marks, stabilise};
use crate::editor::{Command, Editor, Held, Notice};
use crate::pen::Sample;

/// The preset through which the window's brush reaches the document.
const PRESET: &str = "brush in hand";
/// A straight line that is this near a multiple of 45 degrees snaps to it.
const SNAP: f64 = 2.0;
/// The fewest samples in a stretch of an eraser's path.
const STRETCH: usize = 12;

pub struct Sweep {
    tool: Tool,
    trail: Trail,
    target: Target,
    options: Options,
    brush: Brush,
    paint: (Option<Color>, Option<Id>),
    symmetry: Option<f64>,
    selected: Option<Vec<Id>>,
    /// The stabiliser's length on the canvas.
    steadiness: f64,
    is_straight: bool,
    /// The weight brush's bone, and the line that it is mirrored about.
    bone: Option<(Id, Option<f64>)>,
}

impl Sweep {
    pub(super) fn begin(tool: Tool, editor: &Editor, sample: Sample) -> Result<Self, String> {
        let mut options = editor.preferences.tools.clone();
        let bone = editor.bone().map(|bone| (bone.id.clone(), options.rig_mirror.then(|| editor.rig_axis())));
        if tool == Tool::Weights && bone.is_none() {
            return Err("Pick a bone to paint: tap it in the list, or on the canvas with Alt.".to_owned());
        }
        options.weight_mode = match editor.held {
            Held { shift: true, .. } => PaintMode::Smooth,
            Held { ctrl: true, .. } => PaintMode::Subtract,
            _ => options.weight_mode,
        };
        Ok(Self {
            tool,
            trail: Trail::new(sample, &editor.viewport),
            target: Target::of(editor)?,
            steadiness: editor.viewport.canvas_length(options.steadiness),
            options,
            brush: editor.brush.clone(),
            paint: editor.paint(),
            symmetry: editor.symmetry.filter(|_| tool != Tool::Weights),
            bone,
            selected: editor
                .marks_meant()
                .or_else(|| editor.marks_at_joint().filter(|_| tool == Tool::Repair)),
            is_straight: false,
        })
    }

    pub(super) fn add(&mut self, sample: Sample, editor: &mut Editor) {
        self.settle(editor);
        self.trail.add(sample, &editor.viewport);
        let can_be_straight = matches!(self.tool, Tool::Brush | Tool::Eraser);
        self.is_straight =
            can_be_straight && (editor.held.shift || editor.straight_lines && self.tool == Tool::Brush);
    }

    /// Erasing along a path is erasing along each stretch of it, so the eraser need not go over all of a long one at every sample.
    fn settle(&mut self, editor: &mut Editor) {
        let adds_up = self.tool == Tool::Eraser
            && self.options.eraser_mode == EraseMode::Partial
            && !self.is_straight
            && editor.focus().is_none();
        let samples = &self.trail.samples;
        let length =
            || samples.array_windows().map(|[from, to]| from.position.distance(to.position)).sum::<f64>();
        if adds_up && samples.len() > STRETCH && length() > self.options.eraser_size {
            editor.preview(&self.edits());
            editor.session.settle();
            self.trail.samples.drain(..self.trail.samples.len() - 1);
        }
    }

    pub(super) fn edits(&self) -> Vec<Edit> {
        let path = self.path();
        let mirror = |axis: f64| {
            let flip = DVec2::new(-1.0, 1.0);
            path.iter()
                .map(|point| PenPoint {
                    position: point.position * flip + DVec2::X * 2.0 * axis,
                    tilt: point.tilt * flip,
                    ..*point
                })
                .collect()
        };
        let mirrored: Option<Vec<PenPoint>> = self.symmetry.map(mirror);
        let edits: Vec<Edit> =
            [&path].into_iter().chain(&mirrored).filter_map(|path| self.edit_along(path)).collect();
        if edits.is_empty() {
            return edits;
        }
        self.target.edits(
            if self.tool == Tool::Brush { preset_edits(&self.brush) } else { Vec::new() }
                .into_iter()
                .chain(edits),
        )
    }

    /// New marks take the weights of the art beneath, which changes no pixel. Gives the name of the step.
    pub(super) fn finish(&self, editor: &mut Editor) -> &'static str {
        let is_bound =
            editor.drawing().is_some_and(|drawing| drawing.marks.iter().any(|mark| mark.is_rigged()));
        // On a test pose, the artist is drawing on the character, whatever the layer.
        let reads = if editor.has_test_pose() { Reads::All } else { Reads::Layer };
        if self.draws() && editor.focus().is_some() {
            // If the focus refuses the mark, it must not stay as an ordinary one.
            editor.session.discard_preview();
            editor.preview(&self.edits());
        } else if self.draws() && (is_bound || reads == Reads::All) {
            let (Target { layer, frame, .. }, mut edits) = (self.target.clone(), self.edits());
            let marks = Some(new_marks(editor).into_iter().map(|mark| mark.id.clone()).collect());
            edits.push(AttachMarks { layer, frame, marks, reads }.into());
            editor.preview(&edits);
        } else if self.draws() && is_first_beside_a_rig(editor) {
            let text =
                "This layer does not follow the bones. Bones > Attach to the Art Beneath makes it follow.";
            editor.notice = Some(Notice::Info(text.to_owned()));
        }
        match (self.tool, self.options.eraser_mode) {
            (Tool::Eraser, EraseMode::Whole) => "Erase Strokes",
            (Tool::Eraser, EraseMode::Trim) => "Trim",
            (tool, _) => Command::Use(tool).info().label,
        }
    }

    pub(crate) fn draws(&self) -> bool {
        matches!(self.tool, Tool::Brush | Tool::LassoFill)
    }

    fn path(&self) -> Vec<PenPoint> {
        let samples = &self.trail.samples;
        if self.is_straight {
            // An even line, as firm as the pen has pressed.
            let (from, mut to) = (samples[0], samples[samples.len() - 1]);
            let (along, pressure) =
                (to.position - from.position, samples.iter().map(|point| point.pressure).fold(0.0, f64::max));
            let square = (degrees_of(along) / 45.0).round() * 45.0;
            if (degrees_of(along) - square).abs() < SNAP {
                to.position = from.position + turn(square) * along.length();
            }
            return curve_through(&[from, to].map(|end| PenPoint { pressure, ..end }), self.trail.pixel);
        }
        match self.options.stabiliser {
            Stabiliser::Average if self.tool == Tool::Brush => {
                curve_through(&stabilise::averaged(samples, self.steadiness), self.trail.pixel)
            }
            Stabiliser::String if self.tool == Tool::Brush => {
                curve_through(&stabilise::pulled(samples, self.steadiness), self.trail.pixel)
            }
            _ => curve_through(samples, self.trail.pixel),
        }
    }

    fn edit_along(&self, path: &[PenPoint]) -> Option<Edit> {
        let (Target { layer, frame, start, .. }, (color, swatch), options) =
            (self.target.clone(), self.paint.clone(), &self.options);
        let triples = |path: &[PenPoint]| {
            path.iter().map(|point| [point.position.x, point.position.y, point.pressure]).collect::<Vec<_>>()
        };
        if path.iter().all(|point| point.pressure == 0.0) {
            return None;
        }
        Some(match self.tool {
            Tool::Eraser => {
                // An eraser keeps most of its width at a light touch, so that it takes what its outline shows.
                let (size, hardness, mode) =
                    (options.eraser_size, options.eraser_hardness, options.eraser_mode);
                let mut path = triples(&stabilise::thinned(path, size / 8.0));
                path.iter_mut().for_each(|point| point[2] = (0.5 + point[2]).min(1.0));
                let size = if mode == EraseMode::Partial { size } else { size.min(LINE_ERASER) };
                Erase { layer, frame, path, size, hardness, mode }.into()
            }
            Tool::Repair => {
                let (marks, mode, radius) =
                    (self.selected.clone(), options.repair_mode, (options.repair_size / 2.0).max(1.0));
                let path = triples(&stabilise::thinned(
                    path,
                    if mode == RepairMode::Redraw { 1.0 } else { radius / 8.0 },
                ));
                Repair { layer, frame, marks, mode, path, radius, strength: options.repair_strength }.into()
            }
            Tool::Weights => {
                let ((bone, mirror), radius) = (self.bone.clone()?, options.weight_size / 2.0);
                PaintWeights {
                    layer,
                    frame,
                    bone,
                    mode: options.weight_mode,
                    path: triples(&stabilise::thinned(path, radius / 4.0)),
                    radius,
                    strength: options.weight_strength,
                    value: options.weight_value,
                    locked: Vec::new(),
                    marks: self.selected.clone(),
                    mirror,
                    spacing: Some((radius / 4.0).clamp(1.0, 8.0)),
                }
                .into()
            }
            Tool::LassoFill => {
                let outline: Vec<DVec2> = path.iter().map(|point| point.position).collect();
                contour::nonzero(std::slice::from_ref(&outline)).first()?;
                AddFill {
                    id: None,
                    layer,
                    frame: start,
                    color,
                    swatch,
                    gradient: None,
                    contours: vec![outline],
                    weights: BTreeMap::new(),
                }
                .into()
            }
            _ => {
                let leans = path.iter().any(|point| point.tilt != DVec2::ZERO);
                let tilt = path.iter().filter(|_| leans).map(|point| point.tilt).collect();
                AddStroke {
                    id: None,
                    layer,
                    frame: start,
                    brush: PRESET.into(),
                    color,
                    swatch,
                    points: triples(path),
                    tilt,
                    weights: BTreeMap::new(),
                }
                .into()
            }
        })
    }
}

/// The width of the erasers that take whole lines, which must be fine enough to choose between neighbours.
pub const LINE_ERASER: f64 = 6.0;

/// The edits that give a document the preset which the brush tool draws with.
fn preset_edits(brush: &Brush) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Vec::new();
    let [tip, paper] = [("tip in hand", &brush.tip), ("paper in hand", &brush.paper)].map(|(id, image)| {
        edits.push(AddTexture { id: id.into(), file: None, image: Some(image.clone()?) }.into());
        Some(id.into())
    });
    edits.push(AddBrush { id: PRESET.into(), tip, paper, settings: Box::new(brush.settings.clone()) }.into());
    edits
}

/// Whether the gesture has made a layer's first marks, while another layer shows bound art.
fn is_first_beside_a_rig(editor: &Editor) -> bool {
    let is_first = editor.layer().is_some_and(|layer| layer.drawings.len() == 1)
        && editor.drawing().is_some_and(|drawing| drawing.marks.len() == new_marks(editor).len());
    let shown = editor.document().layers.iter().filter(|layer| editor.shows(layer));
    is_first
        && shown
            .filter_map(|layer| layer.drawing_at(editor.frame()))
            .any(|(_, own)| !own.frozen && own.is_bound())
}
