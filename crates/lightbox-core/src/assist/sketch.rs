//! Marks in the compact form that models read and write.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::brush::{Brush, BrushSettings};
use crate::document::{Fill, Form, Layer, Mark, Paint, SeedPath, Stroke};
use crate::geometry::contour::largest;
use crate::geometry::{Rect, simplified};
use crate::{Color, Document, Id, Invalid};

const MOST_MARKS: usize = 2000;
const MOST_POINTS: usize = 2000;
/// How far a described line may stray from the true one, in pixels.
const TOLERANCE: f64 = 0.7;

/// A stroke or a fill. Its points are joined by straight lines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SketchMark {
    /// That of a mark that exists. A new mark's is ignored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
    /// `x,y` or `x,y,pressure` for each point, parted by spaces. Give this or `fill`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stroke: Option<String>,
    /// The outline: `x,y` for each point, parted by spaces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fill: Option<String>,
    /// Which of the layer's pens draws the stroke; the first when left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pen: Option<usize>,
    /// A fill needs one. A stroke has its pen's without it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    /// The bone that it follows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<Id>,
}

/// The brushes and colours that a layer and then the sheet are drawn with, in the order of their first use.
pub struct Pens {
    all: Vec<(Arc<Brush>, Color)>,
    numbers: HashMap<Color, Vec<usize>>,
}

impl Pens {
    pub fn of(document: &Document, layer: &Layer) -> Self {
        let drawings =
            layer.drawings.values().chain(document.views().iter().flat_map(|view| view.drawings.values()));
        let mut pens = Self { all: Vec::new(), numbers: HashMap::new() };
        for mark in drawings.filter(|drawing| !drawing.generated).flat_map(|drawing| &drawing.marks) {
            if let Form::Stroke(stroke) = &mark.form
                && pens.number(stroke).is_none()
            {
                pens.add(stroke.brush.clone(), stroke.color);
            }
        }
        if pens.all.is_empty() {
            pens.add(Arc::new(Brush::new(BrushSettings::round(4.0))), Color::BLACK);
        }
        pens
    }

    fn add(&mut self, brush: Arc<Brush>, color: Color) {
        self.numbers.entry(color).or_default().push(self.all.len());
        self.all.push((brush, color));
    }

    fn number(&self, stroke: &Stroke) -> Option<usize> {
        self.numbers.get(&stroke.color)?.iter().copied().find(|&number| {
            let (brush, _) = &self.all[number];
            Arc::ptr_eq(brush, &stroke.brush) || *brush == stroke.brush
        })
    }

    pub fn describe(&self, number: usize) -> serde_json::Value {
        let (brush, color) = &self.all[number];
        serde_json::json!({"pen": number, "size": brush.settings.size, "color": color, "grainy": brush.settings.grain > 0.0})
    }
}

impl SketchMark {
    /// A mark as it shows, with few points. A fill's holes are left out.
    pub fn of(mark: &Mark, form: &Form, pens: &Pens) -> Self {
        let sketch = Self { id: Some(mark.id.clone()), part: mark.part().cloned(), ..Self::default() };
        match form {
            Form::Stroke(stroke) => {
                Self { stroke: Some(written(&form.positions(), false)), pen: pens.number(stroke), ..sketch }
            }
            Form::Fill(fill) => {
                let outline = largest(&fill.contours);
                Self { fill: outline.map(|outline| written(outline, true)), color: form.color(), ..sketch }
            }
        }
    }

    /// It has no weights, and takes the swatch that has its colour.
    pub(crate) fn mark(&self, pens: &Pens, document: &Document) -> Result<Mark, Invalid> {
        self.part.iter().try_for_each(|part| document.armature.require_deforming("part", part).map(drop))?;
        let size = document.canvas.size().as_dvec2();
        let bounds = Rect { min: -size, max: 2.0 * size };
        let form = match (&self.stroke, &self.fill) {
            (Some(text), None) => {
                Invalid::outside(0..=pens.all.len() - 1, "pen", self.pen.unwrap_or(0))?;
                let ((brush, color), seed) = (
                    pens.all[self.pen.unwrap_or(0)].clone(),
                    SeedPath { points: read("stroke", text, bounds)?, tilt: Vec::new() },
                );
                seed.check().map_err(|error| Invalid::new("stroke", error.problem))?;
                Form::Stroke(Stroke::new(brush, self.color.unwrap_or(color), Arc::new(seed)))
            }
            (None, Some(text)) => {
                let outline =
                    Vec::from_iter(read("fill", text, bounds)?.into_iter().map(|[x, y, _]| DVec2::new(x, y)));
                Invalid::unless(outline.len() >= 3, "fill", "needs at least three points")?;
                let color = self.color.ok_or_else(|| Invalid::new("color", "a fill needs a colour"))?;
                Form::Fill(Fill { contours: [outline].into(), paint: Paint::Flat(color) })
            }
            _ => return Err(Invalid::new("", "needs either `stroke` or `fill`")),
        };
        let swatch = document
            .swatches
            .iter()
            .find(|swatch| Some(swatch.color) == form.color())
            .map(|swatch| swatch.id.clone());
        Ok(Mark { swatch, ..Mark::new("draft".into(), form) })
    }
}

pub(super) fn written(points: &[DVec2], is_closed: bool) -> String {
    let ends = [points, &points[..usize::from(is_closed)]].concat();
    let kept = simplified(&ends, TOLERANCE).into_iter().chain(points.last().copied().filter(|_| !is_closed));
    Vec::from_iter(kept.map(|point| format!("{},{}", point.x.round() + 0.0, point.y.round() + 0.0))).join(" ")
}

fn read(field: &str, text: &str, bounds: Rect) -> Result<Vec<[f64; 3]>, Invalid> {
    let point = |word: &str| {
        let point = match word.split(',').map(str::parse).collect::<Result<Vec<f64>, _>>().as_deref() {
            Ok(&[x, y]) => [x, y, 1.0],
            Ok(&[x, y, pressure]) => [x, y, pressure],
            _ => {
                return Err(Invalid::new(
                    field,
                    format_args!(
                        "{:?} is not a point such as 10,20",
                        String::from_iter(word.chars().take(24))
                    ),
                ));
            }
        };
        let place = DVec2::from_slice(&point);
        let is_near = place.cmpge(bounds.min).all() && place.cmple(bounds.max).all();
        Invalid::unless(is_near, field, format_args!("{:e},{:e} lies far off the canvas", place.x, place.y))
            .map(|()| point)
    };
    Invalid::unless(
        text.split_whitespace().count() <= MOST_POINTS,
        field,
        format_args!("has more than {MOST_POINTS} points"),
    )?;
    text.split_whitespace().map(point).collect()
}

/// A model's reply.
#[derive(Clone, Debug, Deserialize)]
pub struct Sketch {
    pub marks: Vec<SketchMark>,
    /// Marks that these take the place of.
    #[serde(default)]
    pub replaces: Vec<Id>,
}

/// Reads the object that starts at the last `{"marks"`, since models put words and code fences round it.
pub fn parse_sketch(text: &str) -> Result<Sketch, Invalid> {
    let starts = |(at, _): &(usize, _)| {
        ["\"marks\"", "\"replaces\""].iter().any(|key| text[at + 1..].trim_start().starts_with(key))
    };
    let (start, _) = text
        .rmatch_indices('{')
        .find(starts)
        .ok_or_else(|| Invalid::new("", "it holds no object with `marks`"))?;
    let sketch: Sketch =
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&text[start..]))?;
    Invalid::unless(
        (1..=MOST_MARKS).contains(&sketch.marks.len()),
        "marks",
        format_args!("needs from 1 to {MOST_MARKS} marks"),
    )?;
    Ok(sketch)
}
