//! Seeing and correcting how the inbetweener pairs the marks of two drawings.

use std::sync::Arc;

use glam::DVec2;
use lightbox_core::document::{Drawing, Form, Layer};
use lightbox_core::edit::PairMarks;
use lightbox_core::evaluate::Frame;
use lightbox_core::geometry::{Segment, nearest_on};
use lightbox_core::morph::{Pair, Tween};
use lightbox_core::{Document, Id};

use super::{Target, Tool};
use crate::editor::Editor;
use crate::editor::lookup::Question;

/// How near a press must be to a line, in points. A drag that stays within half of this is a tap.
const REACH: f64 = 12.0;

/// The two drawings round the frame that shows.
pub struct Pairs {
    pub frames: [u32; 2],
    drawings: [Arc<Drawing>; 2],
    /// Each mark as it shows on its own frame: a stroke, or a fill's first contour.
    pub lines: [Vec<Vec<DVec2>>; 2],
    pub pairs: Vec<Pair>,
}

impl Editor {
    /// What the Inbetween tool shows. Just after a change, they may be those from before it.
    pub fn pairs(&self) -> Option<&Arc<Pairs>> {
        let Question { document, layer, when } = self.pair_question()?;
        let first = &document.layer(&layer)?.drawings[&when[0]];
        self.pairs.latest().filter(|pairs| pairs.frames == when && pairs.drawings[0].id == first.id)
    }

    pub fn is_finding_pairs(&self) -> bool {
        self.pairs.is_searching()
    }

    pub(in crate::editor) fn look_for_pairs(&mut self) {
        let question = self.pair_question();
        self.pairs.ask(question, Pairs::of);
    }

    fn pair_question(&self) -> Option<Question<[u32; 2]>> {
        let document = self.session.history.document();
        let layer = document
            .layer(&self.layer().filter(|_| self.tool == Tool::Pairs && self.playback.is_none())?.id)?;
        let when = self
            .tween_keys()
            .filter(|frames| frames.iter().all(|frame| layer.drawings.contains_key(frame)))?;
        Some(Question { document: document.clone(), layer: layer.id.clone(), when })
    }
}

impl Pairs {
    fn of(document: &Document, layer: &Layer, frames: [u32; 2]) -> Option<Arc<Self>> {
        let drawings = frames.map(|frame| layer.drawings[&frame].clone());
        let line = |form: Form| match &form {
            Form::Stroke(_) => form.positions(),
            Form::Fill(fill) => [&fill.contours[0][..], &fill.contours[0][..1]].concat(),
        };
        let lines = frames.map(|frame| {
            let drawing = &layer.drawings[&frame];
            let posing = Frame::new(document, frame).posing(drawing);
            drawing.marks.iter().map(|mark| line(posing.form(mark))).collect()
        });
        let pairs = Tween::new(document, layer, frames, None).ok()?.pairs().to_vec();
        Some(Arc::new(Self { frames, drawings, lines, pairs }))
    }

    /// The distance to the nearest mark of one drawing, and that mark.
    fn nearest(&self, side: usize, point: DVec2) -> Option<(f64, usize)> {
        let distance = |line: &Vec<DVec2>| {
            let segments = (0..line.len()).map(|at| Segment(line[at], line[(at + 1).min(line.len() - 1)]));
            nearest_on(segments, point).map_or(f64::INFINITY, |place| place.distance)
        };
        self.lines[side].iter().map(distance).zip(0..).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn pair_of(&self, side: usize, mark: usize) -> &Pair {
        self.pairs.iter().find(|pair| pair.marks[side].contains(&mark)).expect("every mark is in a pair")
    }
}

pub struct PairDrag {
    pairs: Arc<Pairs>,
    side: usize,
    mark: usize,
    pub line: Segment,
}

impl PairDrag {
    pub(super) fn begin(editor: &mut Editor, start: DVec2) -> Result<Option<Self>, String> {
        Target::of(editor)?;
        editor.pairs.wait();
        editor.look_for_pairs();
        editor.pairs.wait();
        let pairs = editor.pairs().cloned().ok_or("Go to a frame between two drawings of this layer.")?;
        let nearest = (0..2)
            .filter_map(|side| Some((pairs.nearest(side, start)?, side)))
            .min_by(|a, b| a.0.0.total_cmp(&b.0.0));
        let near = nearest.filter(|((distance, _), _)| *distance <= editor.viewport.canvas_length(REACH));
        Ok(near.map(|((_, mark), side)| Self { pairs, side, mark, line: Segment(start, start) }))
    }

    pub(super) fn finish(self, editor: &mut Editor) {
        let (Self { pairs, side, mark, line }, reach) = (self, editor.viewport.canvas_length(REACH));
        let (old, mut marks) = (pairs.pair_of(side, mark), [vec![mark], Vec::new()]);
        let is_tap = line.length() < reach / 2.0;
        if !is_tap {
            let Some((_, other)) =
                pairs.nearest(1 - side, line.1).filter(|(distance, _)| *distance <= 2.0 * reach)
            else {
                return editor.refuse("Drag from a solid line to a dashed one.".to_owned());
            };
            marks[1].push(other);
        }
        marks.rotate_left(side);
        let is_same = (0..2).all(|side| marks[side].iter().all(|mark| old.marks[side].contains(mark)));
        if is_same && (!is_tap || old.is_given) {
            marks = old.marks.clone();
        } else if editor.held.shift && !is_tap {
            // The mark that has a partner already keeps it, and gains the other as a further piece.
            let keeper = [side, 1 - side].into_iter().find(|&side| {
                let own = &pairs.pair_of(side, marks[side][0]).marks;
                own[side].len() == 1 && !own[1 - side].is_empty()
            });
            keeper.into_iter().for_each(|side| {
                let pieces = pairs.pair_of(side, marks[side][0]).marks[1 - side].clone();
                marks[1 - side].extend(pieces)
            });
        }
        let [from, to]: [Vec<Id>; 2] = [0, 1].map(|side| {
            marks[side].iter().map(|&mark| pairs.drawings[side].marks[mark].id.clone()).collect()
        });
        let Some(layer) = editor.layer() else { return };
        let (reversed, automatic) = (!is_tap && is_same && !old.is_reversed, is_tap && old.is_given);
        let edit =
            PairMarks { layer: layer.id.clone(), frame: pairs.frames[0], from, to, reversed, automatic }
                .into();
        match layer.drawings.range(pairs.frames[0] + 1..pairs.frames[1]).next() {
            Some(_) => editor.inbetween_after(Some(edit)),
            None => editor.apply("Pair Marks", &[edit]),
        }
    }
}
