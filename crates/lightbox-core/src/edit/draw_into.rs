//! Drawing edits whose results go into a stop, a symbol or a part.

use std::sync::Arc;

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Serialize};

use super::bake::check_in_range;
use super::fading::{kept_for_other_stops, only_at, unfading};
use super::{Batch, Edit, Op};
use crate::document::{Armature, Drawing, Form, Mark, Row, SymbolId};
use crate::evaluate::{Frame, Stage};
use crate::query::Rub;
use crate::skin::{Beneath, Posing};
use crate::{Id, Invalid};

/// How many places on a new mark are tried for what hides it.
const PROBES: usize = 24;

/// The edits that `drawInto` can hold.
macro_rules! drawing_ops {
    ($($op:ident)+) => {
        fn is_drawing_op(name: &str) -> bool {
            [$(stringify!($op)),+].iter().any(|own| own.eq_ignore_ascii_case(name))
        }

        impl Edit {
            /// The layer and the frame of an edit that `drawInto` can hold.
            pub fn drawn_on(&mut self) -> Option<(&mut Id, &mut u32)> {
                match self {
                    $(Self::$op(own) => Some((&mut own.layer, &mut own.frame)),)+
                    _ => None,
                }
            }
        }
    };
}
drawing_ops!(AddStroke AddFill BucketFill CopyMarks MoveMarks OrderMarks RecolorMarks Repair Erase RemoveMarks);

pub(super) fn require_live(drawing: &Drawing) -> Result<(), Invalid> {
    Invalid::unless(
        !drawing.frozen,
        "frame",
        "the drawing there is baked or committed; thaw it, or go to the rigged one",
    )
}

/// What is being drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Focus {
    /// How the drawing looks at a stop of a driver. What is pushed, moved or recoloured blends toward that, what is
    /// drawn fades in, and what is erased fades out.
    Stop(Id),
    /// New marks belong to this symbol, and ride its swap's bone. Other marks are left alone.
    Symbol(SymbolId),
    /// The hidden side of these bones' part. New marks follow those bones, and lie behind whatever covers them now.
    /// Other parts are left alone.
    Part(Vec<Id>),
}

impl Focus {
    /// The stage, changed to show it; or why it does not exist.
    pub fn staged(&self, armature: &Armature, mut stage: Stage) -> Result<Stage, Invalid> {
        match self {
            Self::Stop(id) => armature
                .require_stop("stop", id)
                .map(|(driver, stop)| _ = stage.readings.insert(driver.id.clone(), stop.at))?,
            Self::Symbol(own) => {
                armature.require_symbol(own)?;
                stage.symbols.insert(own.swap.clone(), own.symbol.clone());
                stage.only = Some(own.clone());
            }
            Self::Part(bones) => {
                Invalid::unless(!bones.is_empty(), "part", "needs at least one bone")?;
                bones.iter().try_for_each(|bone| armature.require_deforming("part", bone).map(drop))?;
                stage.isolated.clone_from(bones);
            }
        }
        Ok(stage)
    }
}

/// Applies drawing edits to a stop, a symbol or a part of the drawing that a layer shows at a frame. They work over the
/// art as it shows there, with the driver at that stop or with that symbol chosen, and so do new marks with no weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DrawInto {
    pub layer: Id,
    pub frame: u32,
    pub into: Focus,
    /// Of the ops that add, copy, move, order, recolour, repair, erase and remove marks. They may leave out `layer` and `frame`.
    #[serde(deserialize_with = "nested")]
    #[schemars(with = "Vec<serde_json::Map<String, serde_json::Value>>")]
    pub edits: Vec<Edit>,
}

fn nested<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<Edit>, D::Error> {
    let edits = Vec::<serde_json::Value>::deserialize(from)?.into_iter().enumerate();
    edits
        .map(|(index, edit)| super::script::parse_edit(index, &edit.to_string()).map_err(D::Error::custom))
        .collect()
}

impl Op for DrawInto {
    fn parse(mut fields: serde_json::Map<String, serde_json::Value>) -> Result<Self, Invalid> {
        let shared = Vec::from_iter(
            ["layer", "frame"].into_iter().filter_map(|field| Some((field, fields.get(field)?.clone()))),
        );
        let draws = |edit: &&mut serde_json::Map<_, _>| {
            edit.get("op").and_then(|op: &serde_json::Value| op.as_str()).is_some_and(is_drawing_op)
        };
        for edit in fields
            .get_mut("edits")
            .and_then(|edits| edits.as_array_mut())
            .into_iter()
            .flatten()
            .filter_map(|edit| edit.as_object_mut())
            .filter(draws)
        {
            shared.iter().for_each(|(field, value)| _ = edit.entry(*field).or_insert(value.clone()));
        }
        super::script::read_fields(fields)
    }

    fn apply(&self, batch: &mut Batch) -> Result<(), Invalid> {
        let stage = self
            .into
            .staged(&batch.document.armature, batch.stage.clone())
            .map_err(|error| error.within("into"))?;
        let layer = &batch.document.layers[batch.layer_index("layer", &self.layer)?];
        layer.drawing_at(self.frame).map_or(Ok(()), |(_, drawing)| require_live(drawing))?;
        batch.stop = if let Focus::Stop(stop) = &self.into { Some(stop.clone()) } else { None };
        let result = batch.staged(stage, |batch| {
            Invalid::in_each("edits", &self.edits, |edit| self.apply_one(edit.clone(), batch))
        });
        batch.stop = None;
        result
    }
}

impl DrawInto {
    fn apply_one(&self, mut edit: Edit, batch: &mut Batch) -> Result<(), Invalid> {
        let shown = batch
            .drawing(&self.layer, self.frame)
            .ok()
            .map(|(start, drawing)| (start, drawing.marks.clone()));
        let ((start, before), op) = (shown.unwrap_or((self.frame, Vec::new())), edit.op());
        let (adds, reshapes) = (
            matches!(edit, Edit::AddStroke(_) | Edit::AddFill(_) | Edit::CopyMarks(_)),
            matches!(edit, Edit::Repair(_) | Edit::MoveMarks(_)),
        );
        let recolours = matches!(edit, Edit::RecolorMarks(_));
        let (layer, frame) = edit.drawn_on().ok_or_else(|| {
            Invalid::new("op", format_args!("{op} does not draw, so it cannot be used here"))
        })?;
        Invalid::unless(
            *layer == self.layer && [start, self.frame].contains(frame),
            "layer",
            "must name the same drawing as the edit that holds it",
        )?;
        *frame = if adds { start } else { self.frame };
        edit.apply(batch)?;
        if reshapes {
            return Ok(());
        }
        let (mut drawing, frame) = (
            Drawing::clone(batch.drawing(&self.layer, self.frame)?.1),
            batch.frame(self.frame).beyond_symbol(),
        );
        let (posing, old) =
            (frame.posing(&drawing), FxHashMap::from_iter(before.iter().map(|mark| (&mark.id, mark))));
        // What has been taken away at a stop still tells which bones and fixes belong there.
        let is_faded = |mark: &Mark| {
            batch.stop.as_ref().and_then(|stop| mark.fix(stop)).is_some_and(|fix| fix.fade < 0.0)
        };
        let unfaded = |mark: &Arc<Mark>| {
            if is_faded(mark) { Arc::new(unfading(Mark::clone(mark))) } else { mark.clone() }
        };
        let rest = Drawing { marks: before.iter().map(unfaded).collect(), ..drawing.clone() };
        let scene = Scene { focus: &self.into, frame: &frame, posing: &posing, rest: &rest };
        if adds || op == "bucketFill" {
            scene.place_new(&mut drawing.marks, |mark| !old.contains_key(&mark.id));
        } else if let Focus::Stop(stop) = &self.into {
            drawing.marks = kept_for_other_stops(stop, &before, drawing.marks, recolours, &posing);
        }
        let changed =
            drawing.marks.iter().filter(|mark| old.get(&mark.id).is_none_or(|old| !Arc::ptr_eq(old, mark)));
        check_in_range(
            &Drawing { marks: changed.cloned().collect(), ..Drawing::new(drawing.id.clone()) },
            &frame.document.armature,
            self.frame,
        )?;
        batch.drawing_mut(&self.layer, self.frame)?.marks = drawing.marks;
        Ok(())
    }
}

/// What new marks are drawn over.
struct Scene<'a> {
    focus: &'a Focus,
    frame: &'a Frame<'a>,
    posing: &'a Posing,
    /// The drawing without them.
    rest: &'a Drawing,
}

impl Scene<'_> {
    fn place_new(&self, marks: &mut [Arc<Mark>], is_new: impl Fn(&Mark) -> bool) {
        let beneath = Beneath::new(self.frame, [self.rest]);
        for index in Vec::from_iter((0..marks.len()).filter(|&index| is_new(&marks[index]))) {
            let shown = Mark { form: self.posing.form(&marks[index]), ..Mark::clone(&marks[index]) };
            let cover = if let Focus::Part(bones) = self.focus {
                self.lowest_cover(&shown.form, bones)
            } else {
                None
            };
            marks[index] = Arc::new(self.adopted(shown, &beneath));
            if let Some(place) =
                cover.and_then(|cover| marks[..index].iter().position(|mark| mark.id == cover))
            {
                marks[place..=index].rotate_right(1);
            }
        }
    }

    fn adopted(&self, shown: Mark, beneath: &Beneath) -> Mark {
        let armature = &self.frame.document.armature;
        let weighed =
            |mark: Mark| if mark.weights.is_some() { mark } else { beneath.weigh(&mark).unwrap_or(mark) };
        let settled = |mark: Mark| self.posing.settled_among(mark, &self.rest.marks);
        match self.focus {
            Focus::Stop(stop) => only_at(stop, settled(weighed(shown))),
            Focus::Symbol(symbol) => {
                let bone = armature
                    .swap(&symbol.swap)
                    .and_then(|swap| armature.require_deforming("", swap.bone.as_ref()?).ok());
                let mark = match bone.filter(|_| shown.weights.is_none()) {
                    Some(bone) => shown.with_rows(&[Row::of(&bone.id)]),
                    None => weighed(shown),
                };
                settled(Mark { symbol: Some(symbol.clone()), ..mark })
            }
            Focus::Part(bones) => {
                let mark = weighed(shown);
                let rows = mark
                    .rows()
                    .map(|row| row.among(|bone| bones.contains(bone)).unwrap_or_else(|| Row::of(&bones[0])));
                settled(mark.with_rows(&Vec::from_iter(rows)))
            }
        }
    }

    /// Of the other parts that show somewhere over a form, the first mark that lies near it.
    fn lowest_cover(&self, form: &Form, bones: &[Id]) -> Option<Id> {
        let frame = self.frame.unfocused();
        let (mut marks, points) = (frame.reached(self.rest), form.positions());
        marks.retain(|(_, other)| other.may_reach(form.bounds()));
        let middle = points.iter().sum::<DVec2>() / points.len() as f64;
        let ends = crate::skin::segment_ends(form).into_iter().enumerate();
        let outline = Vec::from_iter(
            ends.flat_map(|(from, to)| crate::geometry::Segment(points[from], points[to]).steps(4.0)),
        );
        let probes = outline.iter().step_by(outline.len() / PROBES + 1);
        let probes = probes.flat_map(|&point| {
            [point, if let Form::Fill(_) = form { point.lerp(middle, 0.6) } else { point }]
        });
        let top = |point| {
            marks
                .iter()
                .rfind(|(_, other)| Rub::new(&[point], 0.0).touches(other))
                .map(|(mark, _)| mark.part())
        };
        let covers = Vec::from_iter(
            probes.filter_map(top).filter(|part| part.is_none_or(|part| !bones.contains(part))),
        );
        let near = FxHashSet::from_iter(
            marks.iter().filter(|(mark, _)| covers.contains(&mark.part())).map(|(mark, _)| &mark.id),
        );
        self.rest.marks.iter().map(|mark| mark.id.clone()).find(|id| near.contains(id))
    }
}
