use glam::DVec2;

use super::{Armature, Fill, Fix, Paint, Row, Stroke, SymbolId, Weights};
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
    /// Rising by stop.
    pub fixes: Vec<Fix>,
    /// Whether it shows only as its fixes fade it in.
    pub latent: bool,
    /// It shows only while this symbol does.
    pub symbol: Option<SymbolId>,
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

    /// Keeps a share of its opacity.
    pub(crate) fn fade(&mut self, share: f64) {
        let fade = |color: &mut Color| color.0[3] = (f64::from(color.0[3]) * share).round() as u8;
        match self {
            Self::Stroke(Stroke { color, .. }) | Self::Fill(Fill { paint: Paint::Flat(color), .. }) => {
                fade(color)
            }
            Self::Fill(Fill { paint: Paint::Gradient(gradient), .. }) => {
                std::sync::Arc::make_mut(gradient).stops.iter_mut().for_each(|stop| fade(&mut stop.1))
            }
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
        Self {
            id,
            piece_of: None,
            swatch: None,
            weights: None,
            fixes: Vec::new(),
            latent: false,
            symbol: None,
            form,
        }
    }

    /// The weights of each control point. An unbound mark's are empty.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.form.point_count())
            .map(|point| self.weights.as_ref().map(|weights| weights.at(point)).unwrap_or_default())
    }

    /// Whether bones or drivers change it.
    pub fn is_rigged(&self) -> bool {
        self.weights.is_some() || !self.fixes.is_empty() || self.symbol.is_some()
    }

    /// The bone that has most of its weight.
    pub fn part(&self) -> Option<&Id> {
        self.weights.as_ref()?.mean().strongest()
    }

    pub fn follows(&self, bone: &Id) -> bool {
        self.weights.as_ref().is_some_and(|weights| weights.bones().contains(bone))
    }

    /// Names one of its pieces, with the first number from `number` on that gives an id which is not `taken`.
    pub(crate) fn piece(&self, piece: Self, number: usize, taken: &mut rustc_hash::FxHashSet<Id>) -> Self {
        let id = Id::fresh(&format!("{}.", self.id), number, |id| taken.contains(id));
        taken.insert(id.clone());
        Self { id, piece_of: Some(self.piece_of.as_ref().unwrap_or(&self.id).clone()), ..piece }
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
        Invalid::in_each("fixes", &self.fixes, |fix| fix.check(self.form.point_count(), armature))?;
        self.symbol
            .iter()
            .try_for_each(|symbol| armature.require_symbol(symbol).map(drop))
            .map_err(|error| error.within("symbol"))?;
        let Some(weights) = &self.weights else { return Ok(()) };
        weights.check(self.form.point_count(), armature).map_err(|error| error.within("weights"))
    }
}
