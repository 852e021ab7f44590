//! A posed frame as plain data, for scripts.

use std::collections::BTreeMap;

use glam::DVec2;
use serde::Serialize;

use crate::animate::Camera;
use crate::document::{Dial, Driver, Form, Gradient, Layer, LayerStyle, Mark, Paint, is_default};
use crate::edit::Reading;
use crate::evaluate::Frame;
use crate::{Color, Document, Id};

#[derive(Debug, Serialize)]
pub struct Inspection {
    pub frame: u32,
    pub frames: u32,
    pub fps: f64,
    pub canvas: crate::document::Canvas,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub camera: Option<Camera>,
    pub bones: BTreeMap<Id, BoneReport>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub anchors: BTreeMap<Id, DVec2>,
    /// What each driver reads: a number, or for a pad, two.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub drivers: BTreeMap<Id, Reading>,
    #[serde(flatten)]
    pub showing: crate::document::Showing,
    /// Bottom first.
    pub layers: Vec<LayerReport>,
}

#[derive(Debug, Serialize)]
pub struct BoneReport {
    pub head: DVec2,
    pub tip: DVec2,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub control: bool,
}

#[derive(Debug, Serialize)]
pub struct LayerReport {
    pub id: Id,
    #[serde(flatten)]
    pub style: LayerStyle,
    /// Null before the layer's first drawing.
    pub drawing: Option<Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub frozen: bool,
    pub strokes: Vec<MarkReport>,
    pub fills: Vec<MarkReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gaps: Vec<crate::assist::Gap>,
}

#[derive(Debug, Serialize)]
pub struct MarkReport {
    pub id: Id,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gradient: Option<Gradient>,
    /// A stroke's x, y and pressure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<Vec<[f64; 3]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contours: Option<Vec<Vec<DVec2>>>,
    /// One for each point, through a fill's contours in order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weights: Option<BTreeMap<Id, Vec<f64>>>,
}

/// Describes the frame as posed; geometry and weights only `with_points`.
pub fn inspect(document: &Document, frame: u32, with_points: bool) -> Inspection {
    let posed = Frame::new(document, frame);
    let bones = document.armature.bones.iter().map(|bone| {
        let segment = posed.skeleton.segment(bone);
        (
            bone.id.clone(),
            BoneReport {
                head: segment.0,
                tip: segment.1,
                parent: bone.parent.clone(),
                control: bone.control,
            },
        )
    });
    let reading = |(driver, at): (&Driver, &DVec2)| {
        (
            driver.id.clone(),
            if driver.dial().is_some_and(Dial::is_pad) { (*at).into() } else { Reading::Number(at.x) },
        )
    };
    Inspection {
        frame,
        camera: Camera::at(document, frame),
        anchors: shown_anchors(&posed),
        drivers: document.armature.drivers.iter().zip(&posed.readings).map(reading).collect(),
        showing: posed.showing.as_ref().clone(),
        frames: document.frame_count(),
        fps: document.timing.fps,
        canvas: document.canvas,
        bones: bones.collect(),
        layers: document.layers.iter().map(|layer| report_layer(layer, &posed, with_points)).collect(),
    }
}

/// Each lies as the top drawing that shows and pins it has it, or else as its bone does.
pub fn shown_anchors(frame: &Frame) -> BTreeMap<Id, DVec2> {
    let anchors = frame.document.armature.anchors.iter().map(|anchor| {
        let mut shown = frame
            .document
            .layers
            .iter()
            .filter(|layer| !layer.style.hidden)
            .filter_map(|layer| frame.drawing(layer));
        let pinning = shown.rfind(|drawing| drawing.anchors.contains_key(&anchor.id));
        (anchor.id.clone(), frame.anchor(anchor, pinning.map(|drawing| &**drawing)))
    });
    anchors.collect()
}

fn report_layer(layer: &Layer, frame: &Frame, with_points: bool) -> LayerReport {
    let drawing = frame.drawing(layer);
    let report = |mark: &std::sync::Arc<Mark>, form: Form| {
        (matches!(form, Form::Stroke(_)), report_mark(mark, &form, with_points))
    };
    let (mut strokes, mut fills) = (Vec::new(), Vec::new());
    for (is_stroke, report) in drawing.map(|drawing| frame.pose_marks(drawing, report)).unwrap_or_default() {
        if is_stroke { strokes.push(report) } else { fills.push(report) }
    }
    LayerReport {
        id: layer.id.clone(),
        style: layer.style.clone(),
        drawing: drawing.map(|drawing| drawing.id.clone()),
        frozen: drawing.is_some_and(|drawing| drawing.frozen),
        strokes,
        fills,
        gaps: crate::assist::gaps(frame, layer),
    }
}

fn report_mark(mark: &Mark, posed: &Form, with_points: bool) -> MarkReport {
    let mut report = MarkReport {
        id: mark.id.clone(),
        color: None,
        gradient: None,
        points: None,
        contours: None,
        weights: None,
    };
    match posed {
        Form::Stroke(stroke) => {
            report.color = Some(stroke.color);
            let point = |(at, position): (usize, DVec2)| {
                [position.x, position.y, stroke.seed.at(stroke.knot(at)).pressure]
            };
            report.points =
                with_points.then(|| posed.positions().into_iter().enumerate().map(point).collect());
        }
        Form::Fill(fill) => {
            match &fill.paint {
                Paint::Flat(color) => report.color = Some(*color),
                Paint::Gradient(gradient) => report.gradient = Some(Gradient::clone(gradient)),
            }
            report.contours = with_points.then(|| fill.contours.to_vec());
        }
    }
    let columns = mark.weights.iter().flat_map(|weights| {
        let column =
            move |bone: usize| (0..posed.point_count()).map(move |point| weights.row(point)[bone]).collect();
        weights.bones().iter().enumerate().map(move |(bone, id)| (id.clone(), column(bone)))
    });
    report.weights = with_points.then(|| columns.collect());
    report
}
