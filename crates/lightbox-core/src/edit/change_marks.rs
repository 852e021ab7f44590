//! Edits of whole marks in the drawing that a layer shows at a frame.

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::batch::{change_chosen, chosen};
use super::{Batch, Op};
use crate::document::{BonePose, Drawing, Mark};
use crate::rig::Motion;
use crate::skin::Posing;
use crate::{Id, Invalid, skin};

/// Deletes strokes and fills.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RemoveMarks {
    pub layer: Id,
    pub frame: u32,
    pub marks: Vec<Id>,
}

impl Op for RemoveMarks {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let drawing = batch.drawing_mut(&self.layer, self.frame)?;
        let mut chosen = chosen(drawing, Some(&self.marks))?.into_iter();
        drawing.marks.retain(|_| chosen.next() == Some(false));
        Ok(())
    }
}

/// Scales, then turns, then moves strokes and fills. They keep their dabs and their weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MoveMarks {
    pub layer: Id,
    pub frame: u32,
    /// All of the drawing when left out.
    pub marks: Option<Vec<Id>>,
    /// The centre of the scale and the turn; the origin when left out.
    #[serde(default)]
    #[schemars(with = "[f64; 2]")]
    pub pivot: DVec2,
    /// Along x and y. A negative factor flips. Line width follows the smaller factor.
    #[schemars(with = "Option<[f64; 2]>")]
    pub scale: Option<DVec2>,
    #[serde(default)]
    pub rotate: f64,
    #[serde(default)]
    #[schemars(with = "[f64; 2]")]
    pub translate: DVec2,
    /// Works on the marks as they show at `frame`, and not as they lie in the bind pose.
    #[serde(default)]
    pub posed: bool,
}

impl Op for MoveMarks {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let pose = BonePose {
            rotate: self.rotate,
            translate: self.translate,
            scale: self.scale.unwrap_or(DVec2::ONE),
        };
        pose.check()?;
        Invalid::bad_point("pivot", self.pivot)?;
        Invalid::unless(pose.scale.abs().min_element() > 0.0, "scale", "cannot be 0")?;
        let motion = Motion {
            width: pose.scale.abs().min_element(),
            ..Motion::NONE.then_local(self.pivot, DVec2::X, &pose)
        };
        let (stop, drawing) = (batch.stop.clone(), batch.drawing(&self.layer, self.frame)?.1);
        let posing = if self.posed || stop.is_some() {
            batch.frame(self.frame).posing(drawing)
        } else {
            Posing::default()
        };
        let chosen = if stop.is_some() {
            batch.reshaping(drawing, &posing, self.marks.as_deref())
        } else {
            chosen(drawing, self.marks.as_deref())
        }?;
        batch.rework(&self.layer, Some(self.frame), None, |frame, drawing, _| {
            if !drawing.is_live() && stop.is_none() {
                carry_anchors(drawing, &chosen, &motion)?;
            }
            change_chosen(drawing, &chosen, |mark| {
                let moved = match &stop {
                    Some(stop) => {
                        let shift = |point: DVec2| {
                            (motion.transform.transform_point2(point) - point).extend(libm::log(motion.width))
                        };
                        posing.reshaped(
                            mark.clone(),
                            posing.form(mark).positions().into_iter().map(shift),
                            Some(stop),
                        )
                    }
                    None => {
                        let fixes = mark.fixes_through(|point| {
                            posing.matrix(mark, point).inverse()
                                * motion.transform.matrix2
                                * posing.matrix(mark, point)
                        });
                        posing.unposed(Mark {
                            form: skin::moved(&posing.form(mark), &motion),
                            fixes,
                            ..mark.clone()
                        })
                    }
                };
                let too_far = |error| {
                    Invalid::new("", format_args!("mark {:?} would be out of range: {error}", mark.id))
                };
                moved.check(&frame.document.armature).map_err(too_far).map(|()| moved)
            })
        })
    }
}

/// An anchor that is pinned to the drawing goes with the mark that is nearest to it.
fn carry_anchors(drawing: &mut Drawing, chosen: &[bool], motion: &Motion) -> Result<(), Invalid> {
    for at in drawing.anchors.values_mut() {
        let distance = |mark: &Mark| {
            mark.form.positions().iter().map(|point| point.distance(*at)).fold(f64::INFINITY, f64::min)
        };
        let nearest =
            drawing.marks.iter().map(|mark| distance(mark)).zip(chosen).min_by(|a, b| a.0.total_cmp(&b.0));
        if nearest.is_some_and(|(_, chosen)| *chosen) {
            *at = motion.transform.transform_point2(*at);
            Invalid::bad_point("translate", *at)?;
        }
    }
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Order {
    Front,
    /// Past one other mark.
    Forward,
    /// Past one other mark.
    Backward,
    Back,
}

/// Restacks strokes and fills, which keep their order among themselves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OrderMarks {
    pub layer: Id,
    pub frame: u32,
    pub marks: Vec<Id>,
    pub to: Order,
}

impl Op for OrderMarks {
    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let drawing = batch.drawing_mut(&self.layer, self.frame)?;
        let mut marks: Vec<_> =
            chosen(drawing, Some(&self.marks))?.into_iter().zip(drawing.marks.drain(..)).collect();
        let count = marks.len();
        let mut swap_if = |lower: usize, pattern: (bool, bool)| {
            if (marks[lower].0, marks[lower + 1].0) == pattern {
                marks.swap(lower, lower + 1);
            }
        };
        match self.to {
            Order::Forward => (1..count).rev().for_each(|upper| swap_if(upper - 1, (true, false))),
            Order::Backward => (1..count).for_each(|upper| swap_if(upper - 1, (false, true))),
            Order::Front => marks.sort_by_key(|&(chosen, _)| chosen),
            Order::Back => marks.sort_by_key(|&(chosen, _)| !chosen),
        }
        drawing.marks = marks.into_iter().map(|(_, mark)| mark).collect();
        Ok(())
    }
}
