//! Pairs the members of two sets.

use glam::{DVec2, IVec2};
use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Rect;

/// The best pairs take time by the cube of their number, so they are found among at most so many.
const MOST_EXACT: usize = 250;
/// Until then, each row tries so many of the columns nearest to it.
const NEIGHBOURS: usize = 24;

/// The pairs of a row and a column whose costs have the least sum.
pub(crate) fn assign(counts: [usize; 2], cost: impl Fn(usize, usize) -> f64 + Sync) -> Vec<[usize; 2]> {
    let (rows, columns) = (counts[0].min(counts[1]), counts[0].max(counts[1]));
    if rows == 0 {
        return Vec::new();
    }
    let pair = |row, column| if counts[0] <= counts[1] { [row, column] } else { [column, row] };
    let whole = |at: usize| {
        let [from, to] = pair(at / columns, at % columns);
        (cost(from, to) * 1e6) as i64
    };
    let costs = Matrix::from_vec(rows, columns, (0..rows * columns).into_par_iter().map(whole).collect());
    let (_, chosen) = kuhn_munkres_min(&costs.expect("the sizes agree"));
    chosen.into_iter().enumerate().map(|(row, column)| pair(row, column)).collect()
}

/// Like `assign`, for things that cost more to pair the farther apart they lie. While there are many, the cheapest
/// pairs among neighbours are taken as they come.
pub(crate) fn assign_near(
    places: [&[DVec2]; 2],
    cost: impl Fn(usize, usize) -> f64 + Sync,
) -> Vec<[usize; 2]> {
    let (mut left, mut pairs) = (places.map(|own| Vec::from_iter(0..own.len())), Vec::new());
    let size = Rect::around(places.concat()).size().max_element().max(1.0);
    let mut cell = 2.0 * size / (places[1].len() as f64).sqrt();
    while let fewest @ MOST_EXACT.. = left[0].len().min(left[1].len()) {
        let (mut cells, home) =
            (FxHashMap::<IVec2, Vec<usize>>::default(), |place: DVec2| (place / cell).floor().as_ivec2());
        left[1].iter().for_each(|&column| cells.entry(home(places[1][column])).or_default().push(column));
        let near = |&row: &usize| {
            let (place, cells) = (places[0][row], &cells);
            let around = (0..9).filter_map(move |at| {
                cells.get(&home(place).wrapping_add(IVec2::new(at % 3 - 1, at / 3 - 1)))
            });
            let mut columns = Vec::from_iter(
                around.flatten().map(|&column| (places[1][column].distance_squared(place), column)),
            );
            // Among equals, each row starts elsewhere.
            columns
                .sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.abs_diff(row).cmp(&b.1.abs_diff(row))));
            Vec::from_iter(
                columns.into_iter().take(NEIGHBOURS).map(|(_, column)| (cost(row, column), [row, column])),
            )
        };
        let mut tried: Vec<_> = left[0].par_iter().flat_map_iter(near).collect();
        tried.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut is_free = places.map(|own| vec![true; own.len()]);
        let mut claims = |[row, column]: [usize; 2]| {
            let is_open = is_free[0][row] && is_free[1][column];
            if is_open {
                (is_free[0][row], is_free[1][column]) = (false, false);
            }
            is_open
        };
        let cheapest = tried.len().div_ceil(4);
        pairs.extend(
            tried.into_iter().take(cheapest).map(|own| own.1).filter(|&pair| claims(pair)).take(fewest / 2),
        );
        (0..2).for_each(|side| left[side].retain(|&own| is_free[side][own]));
        cell *= 1.5;
    }
    let rest = assign([left[0].len(), left[1].len()], |row, column| cost(left[0][row], left[1][column]));
    pairs.extend(rest.into_iter().map(|[row, column]| [left[0][row], left[1][column]]));
    pairs
}
