//! What a model is asked to draw, what it is told, and the edits that its reply becomes.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value, json};

use super::sketch::written;
use super::{Gap, Pens, Sketch, SketchMark, gaps};
use crate::document::{Drawing, Form, Layer, Mark, Role, Row};
use crate::edit::{
    AddDrawing, CommitPose, CopyMarks, DrawInto, Edit, FillGaps, Focus, MatchStop, RemoveMarks, SetDrawing,
};
use crate::evaluate::{Frame, Stage};
use crate::geometry::Rect;
use crate::{Document, Id, Invalid};

/// The most marks that are described from one drawing. The largest are.
const MOST_DESCRIBED: usize = 160;
/// The pixels round a gap within which marks are its neighbours.
const BESIDE: f64 = 24.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    Gaps,
    /// The hidden side of these bones' part.
    Completion(Vec<Id>),
    /// The drawing at a stop: these marks of it, or with none, all.
    Extreme(Id, Vec<Id>),
    /// The frame between two drawings.
    Inbetween,
    /// A whole drawing, from the skeleton and the sheet.
    Frame,
}

/// All that is told about a task, but for the pictures.
pub struct Brief {
    pub facts: Value,
    pub gaps: Vec<Gap>,
    /// Other frames that the model should see.
    pub keys: Vec<u32>,
    pub stage: Stage,
}

impl Task {
    fn focus(&self) -> Option<Focus> {
        match self {
            Self::Completion(bones) => Some(Focus::Part(bones.clone())),
            Self::Extreme(stop, _) => Some(Focus::Stop(stop.clone())),
            _ => None,
        }
    }

    /// Or why it cannot be done there, which is known before anything is sent.
    pub fn brief(
        &self,
        document: &Document,
        layer: &Layer,
        number: u32,
        stage: &Stage,
    ) -> Result<Brief, Invalid> {
        Invalid::unless(!layer.style.view, "layer", "drafts go on a layer, and not on a view of the sheet")?;
        let stage = self
            .focus()
            .map_or(Ok(stage.clone()), |focus| focus.staged(&document.armature, stage.clone()))?;
        let (frame, pens) = (Frame::staged(document, number, &stage), Pens::of(document, layer));
        let (drawing, mut used) = (frame.drawing(layer), BTreeSet::from([0]));
        let is_live = drawing.is_some_and(|drawing| drawing.is_live());
        let mut described = |frame: &Frame, layer: &Layer, is_meant: &dyn Fn(&Mark, &Form) -> bool| {
            let mut marks = Vec::from_iter(
                crate::query::posed_forms(frame, layer)
                    .into_iter()
                    .filter(|(mark, form)| is_meant(mark, form))
                    .enumerate(),
            );
            marks.sort_by_cached_key(|(_, (_, form))| -(form.bounds().size().length() as i64));
            marks.truncate(MOST_DESCRIBED);
            marks.sort_by_key(|own| own.0);
            let marks =
                Vec::from_iter(marks.iter().map(|(_, (mark, form))| SketchMark::of(mark, form, &pens)));
            used.extend(marks.iter().filter_map(|mark| mark.pen));
            json!(marks)
        };
        let (mut facts, mut found, mut keys) = (
            json!({"canvas": [document.canvas.width, document.canvas.height], "bones": bones(&frame)}),
            Vec::new(),
            Vec::new(),
        );
        match self {
            Self::Gaps => {
                found = gaps(&frame, layer);
                Invalid::unless(!found.is_empty(), "frame", "this pose uncovers no gaps")?;
                let is_beside = |mark: &Mark, form: &Form| {
                    found.iter().any(|gap| {
                        mark.follows(&gap.part)
                            && form.may_reach(Rect::around(gap.contours.concat()).grown(BESIDE))
                    })
                };
                let outlines =
                    |gap: &Gap| Vec::from_iter(gap.contours.iter().map(|contour| written(contour, true)));
                facts["gaps"] =
                    found.iter().map(|gap| json!({"part": gap.part, "outlines": outlines(gap)})).collect();
                facts["marks"] = described(&frame, layer, &is_beside);
            }
            Self::Completion(_) | Self::Extreme(..) => {
                Invalid::unless(
                    drawing.is_some_and(|drawing| !drawing.frozen),
                    "frame",
                    "needs a drawing that is not baked or committed",
                )?;
                facts["marks"] = described(
                    &frame,
                    layer,
                    &|mark, _| !matches!(self, Self::Extreme(_, ids) if !ids.is_empty() && !ids.contains(&mark.id)),
                );
            }
            Self::Inbetween | Self::Frame => {
                Invalid::unless(
                    !is_live || *self == Self::Inbetween,
                    "layer",
                    "the bones already move this layer's drawing; pick an empty layer",
                )?;
                let is_free = layer
                    .drawings
                    .get(&number)
                    .is_none_or(|drawing| drawing.generated || drawing.marks.is_empty());
                Invalid::unless(
                    is_free,
                    "frame",
                    "a drawing already starts on this frame; go to one that has none",
                )?;
                if *self == Self::Inbetween {
                    let round = layer.keys_round(number).filter(|keys| keys[0] < number);
                    keys.extend(round.ok_or_else(|| {
                        Invalid::new("frame", "an inbetween needs a drawing before this frame and one after")
                    })?);
                    facts["share"] = json!(f64::from(number - keys[0]) / f64::from(keys[1] - keys[0]));
                } else {
                    Invalid::unless(
                        !document.armature.bones.is_empty(),
                        "frame",
                        "there is no skeleton to draw over; add bones and key them",
                    )?;
                    Invalid::unless(
                        !document.views().is_empty(),
                        "view",
                        "there is no character sheet to draw from; add a view",
                    )?;

                    keys.extend(
                        layer.drawings.range(..number).rfind(|own| !own.1.marks.is_empty()).map(|own| *own.0),
                    );
                }
                let key = |&number: &u32| {
                    let frame = Frame::new(document, number);
                    json!({"frame": number, "bones": bones(&frame), "marks": described(&frame, layer, &|_, _| true)})
                };
                facts["keys"] = keys.iter().map(key).collect();
                if keys.is_empty() {
                    facts["sheetMarks"] = described(&frame, &document.views()[0], &|_, _| true);
                }
            }
        }
        match self {
            Self::Completion(bones) => facts["part"] = json!(bones),
            Self::Extreme(stop, _) => {
                facts["stop"] = json!(
                    document
                        .armature
                        .stop(stop)
                        .map(|(driver, stop)| json!({"name": stop.id, "driver": driver.id, "at": stop.at}))
                )
            }
            _ => {}
        }
        facts["pens"] = used.into_iter().map(|number| pens.describe(number)).collect();
        Ok(Brief { facts, gaps: found, keys, stage })
    }

    /// What accepting a sketch does. They are to be applied on the stage that `brief` was given.
    pub fn edits(
        &self,
        sketch: Sketch,
        document: &Document,
        layer: &Layer,
        frame: u32,
        stage: &Stage,
    ) -> Result<Vec<Edit>, Invalid> {
        let (id, pens) = (|| layer.id.clone(), Pens::of(document, layer));
        if *self == Self::Gaps {
            return Ok(vec![FillGaps { layer: id(), frame, view: None, marks: Some(sketch.marks) }.into()]);
        }
        let mut drawing = Drawing::new("draft".into());
        let posing = Frame::staged(document, frame, stage).posing(&drawing);
        Invalid::in_each("marks", &sketch.marks, |own| {
            let mark =
                Mark { id: Id::fresh("", drawing.marks.len(), |_| false), ..own.mark(&pens, document)? };
            // In a focus, marks take the weights of the art beneath.
            let part = own.part.as_ref().filter(|_| self.focus().is_none());
            drawing.marks.push(Arc::new(
                part.map_or_else(|| mark.clone(), |part| posing.unposed(mark.with_rows(&[Row::of(part)]))),
            ));
            Ok(())
        })?;
        let is_bound = drawing.is_bound();
        let add = Edit::from(CopyMarks {
            layer: id(),
            frame,
            from_layer: id(),
            from_frame: frame,
            marks: None,
            clipboard: Some(Arc::new(drawing)),
        });
        let into = |edits| self.focus().map(|into| DrawInto { layer: id(), frame, into, edits }.into());
        let edits: Vec<Option<Edit>> = match self {
            Self::Extreme(stop, _) => {
                let remove = RemoveMarks { layer: id(), frame, marks: sketch.replaces };
                vec![
                    into(vec![remove.into(), add]),
                    Some(MatchStop { layer: id(), frame, stop: stop.clone() }.into()),
                ]
            }
            Self::Completion(_) => vec![into(vec![add])],
            _ => vec![
                layer
                    .drawings
                    .get(&frame)
                    .is_none_or(|drawing| drawing.generated)
                    .then(|| AddDrawing { layer: id(), frame, copy_of: None }.into()),
                Some(add),
                is_bound.then(|| CommitPose { layer: id(), frame, resume: false }.into()),
                (*self == Self::Inbetween).then(|| {
                    SetDrawing { layer: id(), frame, role: Some(Role::Inbetween), hold: None }.into()
                }),
            ],
        };
        Ok(edits.into_iter().flatten().collect())
    }
}

/// By name, the head and the tip of each that moves art.
fn bones(frame: &Frame) -> Value {
    let bones = frame.document.armature.bones.iter().filter(|bone| !bone.control).map(|bone| {
        let segment = frame.skeleton.segment(bone);
        (bone.id.to_string(), written(&[segment.0, segment.1], false).into())
    });
    Value::Object(bones.collect())
}
