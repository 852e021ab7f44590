//! The marks of a drawing that lies between two others.

use std::sync::{Arc, OnceLock};

use glam::{DAffine2, DMat2, DVec2};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::flow::{Tie, Web};
use super::matching::{Matcher, Pair};
use super::path::mean;
use super::strands::{Morph, Place, morphs};
use crate::document::{Fill, Form, Gradient, Mark, Paint, Pairing, Placed, Row, Stroke, Weights};
use crate::geometry::{Rect, Segment, SegmentIndex, degrees_of, lerp, nearest_turn, turn, turn_between};
use crate::rig::Motion;
use crate::{Color, Id, limits, skin};

/// What has no partner goes along with a line that lies within this share of the line's own size.
const RIDING: f64 = 0.4;
/// The most that a stroke is thickened or thinned to meet its partner.
const WIDENING: f64 = 8.0;

/// How the marks of two drawings correspond. It holds for those marks in any pose.
pub(super) struct Plan {
    pub pairs: Vec<Pair>,
    /// How badly they match.
    pub cost: f64,
    morphs: Vec<Morph>,
    ties: Vec<Tie>,
    size: f64,
}

impl Plan {
    pub fn new<'p>(marks: [&[Mark]; 2], told: impl Iterator<Item = &'p Pairing>) -> Self {
        let matcher = Matcher::new(marks);
        let pairs = matcher.pairs(told);
        let paired = pairs.par_iter().filter(|pair| pair.marks.iter().all(|side| !side.is_empty()));
        let morphs = paired.flat_map_iter(|pair| morphs(pair, &matcher)).collect();
        let cost = pairs.iter().map(|pair| matcher.cost(pair)).sum();
        let plan = Self { pairs, cost, morphs, ties: Vec::new(), size: matcher.scene.size };
        Self { ties: plan.web(marks).ties(), ..plan }
    }

    fn web(&self, marks: [&[Mark]; 2]) -> Web {
        let mut web = Web { points: Default::default(), lines: Vec::new(), size: self.size };
        for morph in &self.morphs {
            let points = [0, 1].map(|side| marks[side][morph.marks[side]].form.positions());
            for strand in &morph.strands {
                let own = [0, 1].map(|side| {
                    Vec::from_iter(strand.places[side].iter().map(|place| place.on(&points[side])))
                });
                let (start, count) = (web.points[0].len(), own[0].len().max(own[1].len()));
                for side in 0..2 {
                    let middle = |side: usize| Rect::around(points[side].iter().copied()).center();
                    let shrunk = own[side]
                        .is_empty()
                        .then(|| vec![mean(&own[1 - side]) + middle(side) - middle(1 - side); count]);
                    web.points[side].extend(shrunk.as_ref().unwrap_or(&own[side]));
                }
                web.lines.push((start..start + count, strand.is_ring));
            }
        }
        web
    }

    pub fn at<'a>(&'a self, marks: [&'a [Mark]; 2], t: f64) -> Blend<'a> {
        let web = self.web(marks);
        Blend { plan: self, marks, t, flow: web.at(t, &self.ties), web, indices: Default::default() }
    }
}

pub(super) struct Blend<'a> {
    plan: &'a Plan,
    marks: [&'a [Mark]; 2],
    t: f64,
    web: Web,
    flow: Vec<(DVec2, f64)>,
    /// On each side, the edges with their first points, and how far each line carries other things.
    indices: [OnceLock<SegmentIndex<(usize, f64)>>; 2],
}

impl Blend<'_> {
    /// Stacked as in the nearer drawing. A mark that this lacks goes over the one that it lay over in its own.
    pub fn marks(&self) -> Vec<Arc<Mark>> {
        let near = usize::from(self.t > 0.5);
        let mut under = vec![None; self.marks[1 - near].len()];
        self.plan.morphs.iter().for_each(|morph| under[morph.marks[1 - near]] = Some(morph.marks[near]));
        (1..under.len()).for_each(|mark| under[mark] = under[mark].or(under[mark - 1]));
        let (mut made, mut line) = (Vec::new(), 0);
        for morph in &self.plan.morphs {
            made.push(((Some(morph.marks[near]), 0), morph.carrier, self.morphed(morph, line)));
            line += morph.strands.len();
        }
        for (pair, side) in self
            .plan
            .pairs
            .iter()
            .flat_map(|pair| [(pair, 0), (pair, 1)])
            .filter(|(pair, side)| pair.marks[1 - side].is_empty())
        {
            let mark = pair.marks[side][0];
            made.push((
                if side == near { (Some(mark), 0) } else { (under[mark], mark + 1) },
                side,
                self.faded(side, mark),
            ));
        }
        made.sort_by_key(|(order, ..)| *order);
        let mut taken: FxHashSet<Id> =
            made.iter().filter(|(_, side, _)| *side == 0).map(|(.., mark)| mark.id.clone()).collect();
        let named = |(_, side, mut mark): (_, usize, Mark)| {
            while side == 1 && !taken.insert(mark.id.clone()) {
                mark.id = mark.id.with_suffix("'");
            }
            mark.piece_of = mark.piece_of.map(|whole| if side == 1 { whole.with_suffix("'") } else { whole });
            Arc::new(mark)
        };
        made.into_iter().map(named).collect()
    }

    /// How far the blend has come from one side.
    fn since(&self, side: usize) -> f64 {
        if side == 0 { self.t } else { 1.0 - self.t }
    }

    /// The motion of the line that lies nearest a point of one side, if any lies near enough.
    pub fn ride(&self, side: usize, point: DVec2) -> Motion {
        let points = &self.web.points[side];
        let edges = self.web.lines.iter().flat_map(|(line, _)| {
            let reach = Rect::around(points[line.clone()].iter().copied()).size().length() * RIDING;
            line.clone().map(move |at| (Segment(points[at], points[(at + 1).min(line.end - 1)]), (at, reach)))
        });
        let nearest = self.indices[side].get_or_init(|| SegmentIndex::new(edges)).nearest(point);
        nearest.filter(|(edge, (_, reach))| edge.distance(point) <= *reach).map_or(
            Motion::NONE,
            |(_, &(at, _))| {
                let heading = turn(self.flow[at].1 * (self.t - side as f64));
                let turn = DMat2::from_cols(heading, heading.perp());
                Motion {
                    transform: DAffine2::from_mat2_translation(turn, self.flow[at].0 - turn * points[at]),
                    turn,
                    width: 1.0,
                }
            },
        )
    }

    fn faded(&self, side: usize, mark: usize) -> Mark {
        let mark = &self.marks[side][mark];
        let mut form = skin::moved(&mark.form, &self.ride(side, mark.form.bounds().center()));
        form.fade(1.0 - self.since(side));
        Mark { form, swatch: None, ..mark.clone() }
    }

    /// `line` is the first of its lines in the web.
    fn morphed(&self, morph: &Morph, line: usize) -> Mark {
        let (side, t) = (morph.carrier, self.since(morph.carrier));
        let [own, other] = [side, 1 - side].map(|side| &self.marks[side][morph.marks[side]]);
        let flows = (line..line + morph.strands.len()).map(|line| &self.flow[self.web.lines[line].0.clone()]);
        let mut form = match (&own.form, &other.form) {
            (Form::Stroke(own), Form::Stroke(other)) => {
                Form::Stroke(self.stroke(morph, [own, other], &self.flow[self.web.lines[line].0.clone()]))
            }
            (Form::Fill(own), Form::Fill(other)) => {
                let contours: Arc<[Vec<DVec2>]> =
                    flows.map(|flow| flow.iter().map(|point| point.0).collect()).collect();
                let middle =
                    |contours: &[Vec<DVec2>]| Rect::around(contours.iter().flatten().copied()).center();
                let [paint, later] = [own, other].map(|fill| {
                    fill.paint.transformed(|| {
                        DAffine2::from_translation(middle(&contours) - middle(&fill.contours))
                    })
                });
                Form::Fill(Fill { paint: paint_between(paint, later, t), contours })
            }
            _ => own.form.clone(),
        };
        let color = own.form.color().zip(other.form.color()).map(|(own, other)| color_between(own, other, t));
        color.into_iter().for_each(|color| form.set_color(color));
        let rows = morph.strands.iter().flat_map(|strand| {
            let (mark, side) = if strand.places[side].is_empty() { (other, 1 - side) } else { (own, side) };
            strand.places[side].iter().map(|&Place(from, to, t)| {
                mark.weights.as_ref().map(|weights| weights.at(from).toward(&weights.at(to), t))
            })
        });
        let weights = rows.collect::<Option<Vec<Row>>>().map(|rows| Weights::of_rows(&rows));
        let swatch = own.swatch.clone().filter(|_| form.color() == own.form.color());
        let fixes = own.fixes_with(|shifts| {
            let places = morph.strands.iter().flat_map(|strand| {
                (0..strand.places[0].len().max(strand.places[1].len())).map(|at| strand.places[side].get(at))
            });
            places
                .map(|place| {
                    place.map_or(glam::DVec3::ZERO, |&Place(from, to, t)| shifts[from].lerp(shifts[to], t))
                })
                .collect()
        });
        Mark { swatch, weights, fixes, form, ..own.clone() }
    }

    fn stroke(&self, morph: &Morph, [own, other]: [&Stroke; 2], flow: &[(DVec2, f64)]) -> Stroke {
        let (side, t, places) = (morph.carrier, self.since(morph.carrier), &morph.strands[0].places);
        let dense = match places[side].len() == own.len() {
            true => own.clone(),
            false => skin::resampled_stroke(
                own,
                &Vec::from_iter(places[side].iter().map(|place| (place.0, place.2))),
            ),
        };
        let (points, targets) = (dense.points(), other.points());
        let place = |(index, point): (usize, &Placed)| {
            let (Place(from, to, share), (position, mut degrees)) = (places[1 - side][index], flow[index]);
            if morph.is_copy {
                let exact = degrees_of(turn_between(
                    point.turn.as_dvec2(),
                    targets[from].toward(&targets[to], share).turn.as_dvec2(),
                ));
                degrees = nearest_turn(exact, degrees);
            }
            let wider = match morph.is_copy {
                true => f64::from(
                    targets[from].toward(&targets[to], share).width.abs() / point.width.abs().max(1e-6),
                ),
                false => {
                    lerp(other.half_width_near(from), other.half_width_near(to), share)
                        / dense.half_width_near(index)
                }
            };
            let width = f64::from(point.width) * lerp(1.0, wider.clamp(1.0 / WIDENING, WIDENING), t);
            let turn = turn(degrees * (self.t - side as f64)).rotate(point.turn.as_dvec2()).as_vec2();
            Placed { position, turn, width: width.clamp(-limits::SCALE, limits::SCALE) as f32 }
        };
        Stroke { placed: Some(points.iter().enumerate().map(place).collect()), ..dense }
    }
}

fn color_between(from: Color, to: Color, t: f64) -> Color {
    Color(std::array::from_fn(|at| lerp(from.0[at].into(), to.0[at].into(), t).round() as u8))
}

/// Gradients with as many stops blend, and any others change over halfway.
fn paint_between(from: Paint, to: Paint, t: f64) -> Paint {
    match (&from, &to) {
        (Paint::Gradient(own), Paint::Gradient(other))
            if own.shape == other.shape && own.stops.len() == other.stops.len() =>
        {
            let [a, b] = [own, other].map(|gradient| gradient.transform.to_cols_array());
            let stops = own
                .stops
                .iter()
                .zip(&other.stops)
                .map(|(a, b)| (a.0 * (1.0 - t) + b.0 * t, color_between(a.1, b.1, t)));
            let transform = DAffine2::from_cols_array(&std::array::from_fn(|at| lerp(a[at], b[at], t)));
            Paint::Gradient(Arc::new(Gradient {
                shape: own.shape,
                transform,
                stops: stops.map(|(at, color)| (at.min(1.0), color)).collect(),
            }))
        }
        _ if t > 0.5 => to,
        _ => from,
    }
}
