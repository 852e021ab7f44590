//! The tools that act along the pen's path: brush, eraser, lasso fill and line repair.

use std::collections::BTreeMap;

use glam::DVec2;
use lightbox_core::brush::Brush;
use lightbox_core::document::PenPoint;
use lightbox_core::edit::{AddBrush, AddFill, AddStroke, AddTexture, Edit, Erase, EraseMode, Repair};
use lightbox_core::geometry::{contour, degrees_of, turn};
use lightbox_core::{Color, Id};

use super::trail::Trail;
use super::{Options, Stabiliser, Target, Tool, stabilise};
use crate::editor::{Command, Editor};
use crate::pen::Sample;

/// The preset through which the window's brush reaches the document.
const PRESET: &str = "brush in hand";
/// A straight line that is this near a multiple of 45 degrees snaps to it.
const SNAP: f64 = 2.0;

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
}

impl Sweep {
    pub(super) fn begin(tool: Tool, editor: &Editor, sample: Sample) -> Result<Self, String> {
        let options = editor.preferences.tools.clone();
        Ok(Self {
            tool,
            trail: Trail::new(sample, &editor.viewport),
            target: Target::of(editor)?,
            steadiness: editor.viewport.canvas_length(options.steadiness),
            options,
            brush: editor.brush.clone(),
            paint: editor.paint(),
            symmetry: editor.symmetry,
            selected: Some(editor.selected()).filter(|selected| !selected.is_empty()),
            is_straight: false,
        })
    }

    pub(super) fn add(&mut self, sample: Sample, editor: &Editor) {
        self.trail.add(sample, &editor.viewport);
        let can_be_straight = matches!(self.tool, Tool::Brush | Tool::Eraser);
        self.is_straight =
            can_be_straight && (editor.held.shift || editor.straight_lines && self.tool == Tool::Brush);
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

    pub(super) fn label(&self) -> &'static str {
        match (self.tool, self.options.eraser_mode) {
            (Tool::Eraser, EraseMode::Whole) => "Erase Strokes",
            (Tool::Eraser, EraseMode::Trim) => "Trim",
            (tool, _) => Command::Use(tool).info().label,
        }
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
            return self.trail.curve_through(&[from, to].map(|end| PenPoint { pressure, ..end }));
        }
        match self.options.stabiliser {
            Stabiliser::Average if self.tool == Tool::Brush => {
                self.trail.curve_through(&stabilise::averaged(samples, self.steadiness))
            }
            Stabiliser::String if self.tool == Tool::Brush => {
                self.trail.curve_through(&stabilise::pulled(samples, self.steadiness))
            }
            _ => self.trail.curve_through(samples),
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
                let path = triples(&stabilise::thinned(path, radius / 8.0));
                Repair { layer, frame, marks, mode, path, radius, strength: options.repair_strength }.into()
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
