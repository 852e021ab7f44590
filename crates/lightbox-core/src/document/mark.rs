use glam::DVec2;

use super::{Armature, Fill, Paint, Row, Stroke, Weights};
use crate::geometry::Rect;
use crate::{Color, Id, Invalid};

/// A stroke or a fill.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    /// Unique in its drawing. A baked copy has the id of its source.
    pub id: Id,
    /// Pieces cut from one mark share this name, and composite together as that mark did.
    pub piece_of: Option<Id>,
    /// The swatch whose colour it has, and follows.
    pub swatch: Option<Id>,
    /// Absent when no bone moves the mark.
    pub weights: Option<Weights>,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Stroke(Stroke),
    Fill(Fill),
}

impl Form {
    /// Nothing for a gradient.
    pub fn color(&self) -> Option<Color> {
        match self {
            Self::Stroke(Stroke { color, .. }) | Self::Fill(Fill { paint: Paint::Flat(color), .. }) => {
                Some(*color)
            }
            Self::Fill(_) => None,
        }
    }

    pub(crate) fn set_color(&mut self, color: Color) {
        match self {
            Self::Stroke(stroke) => stroke.color = color,
            Self::Fill(fill) => fill.paint = Paint::Flat(color),
        }
    }

    /// A quick test that is true of every form which paints in `area`, and of some near it.
    pub(crate) fn may_reach(&self, area: Rect) -> bool {
        let Self::Stroke(stroke) = self else { return self.bounds().overlaps(area) };
        let (points, settings) = (stroke.points(), &stroke.brush.settings);
        let width = points.iter().map(|point| point.width.abs()).fold(0.0, f32::max);
        let reach = (settings.widest() / 2.0 * f64::from(stroke.brush.reach())
            + settings.scatter * settings.size)
            * f64::from(width);
        Rect::around(points.iter().map(|point| point.position)).grown(reach).overlaps(area)
    }

    /// The box round all that it paints as it lies now, erased or not.
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Stroke(stroke) => (stroke.points().iter().enumerate())
                .map(|(index, point)| Rect::around([point.position]).grown(stroke.half_width(index)))
                .fold(Rect::EMPTY, Rect::union),
            Self::Fill(fill) => Rect::around(fill.contours.iter().flatten().copied()),
        }
    }

    /// How many control points there are, and so how many rows of weights.
    pub fn point_count(&self) -> usize {
        match self {
            Self::Stroke(stroke) => stroke.len(),
            Self::Fill(fill) => fill.contours.iter().map(Vec::len).sum(),
        }
    }

    /// How many control points the stroke has, or each contour of the fill.
    pub fn run_lengths(&self) -> Vec<usize> {
        match self {
            Self::Stroke(stroke) => vec![stroke.len()],
            Self::Fill(fill) => fill.contours.iter().map(Vec::len).collect(),
        }
    }

    /// Where the control points lie. A fill's run through its contours in order.
    pub fn positions(&self) -> Vec<DVec2> {
        match self {
            Self::Stroke(stroke) => stroke.points().iter().map(|point| point.position).collect(),
            Self::Fill(fill) => fill.contours.concat(),
        }
    }
}

impl Mark {
    pub fn new(id: Id, form: Form) -> Self {
        Self { id, piece_of: None, swatch: None, weights: None, form }
    }

    /// The weights of each control point. An unbound mark's are empty.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.form.point_count())
            .map(|point| self.weights.as_ref().map(|weights| weights.at(point)).unwrap_or_default())
    }

    pub fn follows(&self, bone: &Id) -> bool {
        self.weights.as_ref().is_some_and(|weights| weights.bones().contains(bone))
    }

    /// The mark with one new row for each control point.
    pub(crate) fn with_rows(&self, rows: &[Row]) -> Self {
        Self { weights: Some(Weights::of_rows(rows)), ..self.clone() }
    }

    /// Checks what belongs to the mark alone, and not its brush or seed path, which it may share.
    pub(crate) fn check(&self, armature: &Armature) -> Result<(), Invalid> {
        match &self.form {
            Form::Stroke(stroke) => stroke.check()?,
            Form::Fill(fill) => fill.check()?,
        }
        let Some(weights) = &self.weights else { return Ok(()) };
        weights.check(self.form.point_count(), armature).map_err(|error| error.within("weights"))
    }
}
