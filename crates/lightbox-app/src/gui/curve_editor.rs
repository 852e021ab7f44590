//! A curve whose points are dragged. A press on the line adds one, and dragging one off the graph removes it.

use std::ops::RangeInclusive;

use egui::{Align2, Pos2, Role, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};
use lightbox_core::brush::Curve;

use super::theme::{self, GAP, RADIUS};

/// How near a press must be to a point, and how far outside the graph it is removed, in points.
const REACH: f32 = 14.0;
const AWAY: f32 = 28.0;

/// `ends` names the inputs 0 and 1. `now` is the input to mark, if any.
pub fn show(ui: &mut Ui, curve: &mut Curve, outputs: RangeInclusive<f64>, ends: [&str; 2], now: Option<f64>) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 40.0 * GAP), Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Curve"));
    let graph = rect.shrink(3.0 * GAP).with_max_y(rect.bottom() - 6.0 * GAP);
    let (least, span) = (*outputs.start(), outputs.end() - outputs.start());
    let place = |[x, y]: [f64; 2]| {
        graph.lerp_inside(vec2(x as f32, (1.0 - (y - least) / span).clamp(0.0, 1.0) as f32))
    };
    let value = |at: Pos2| {
        let share = (graph.clamp(at) - graph.min) / graph.size();
        [f64::from(share.x), least + span * f64::from(1.0 - share.y)]
            .map(|number| (number * 100.0).round() / 100.0)
    };
    let points = &mut curve.0;
    if let Some(at) = response.interact_pointer_pos() {
        if response.drag_started() {
            let near = points
                .iter()
                .position(|&point| place(point).distance(at) < REACH || point[0] == value(at)[0]);
            let index = near.unwrap_or_else(|| {
                let index = points.partition_point(|point| point[0] < value(at)[0]);
                points.insert(index, value(at));
                index
            });
            ui.data_mut(|data| data.insert_temp(response.id, index));
        }
        if let Some(index) =
            ui.data(|data| data.get_temp::<usize>(response.id)).filter(|&index| index < points.len())
        {
            let [x, y] = value(at);
            let fits = (index == 0 || points[index - 1][0] < x)
                && points.get(index + 1).is_none_or(|next| x < next[0]);
            points[index] = [if fits { x } else { points[index][0] }, y];
            if response.drag_stopped()
                && graph.distance_to_pos(at) > AWAY
                && (1..points.len() - 1).contains(&index)
            {
                points.remove(index);
            }
        }
    }

    let painter = ui.painter();
    painter.rect_filled(rect, RADIUS, theme::WELL);
    for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let at = graph.lerp_inside(vec2(share, share));
        painter.vline(at.x, graph.y_range(), Stroke::new(1.0, theme::RAISED));
        painter.hline(graph.x_range(), at.y, Stroke::new(1.0, theme::RAISED));
    }
    let label = |at: Pos2, align, text: &str| painter.text(at, align, text, theme::small(), theme::TEXT_DIM);
    label(graph.left_bottom() + vec2(0.0, 1.5 * GAP), Align2::LEFT_TOP, ends[0]);
    label(graph.right_bottom() + vec2(0.0, 1.5 * GAP), Align2::RIGHT_TOP, ends[1]);
    label(
        graph.left_top() + vec2(2.0 * GAP, GAP),
        Align2::LEFT_TOP,
        &if least < 0.0 { format!("{}°", least + span) } else { format!("{}%", span * 100.0) },
    );
    let line =
        [[0.0, curve.at(0.0)]].into_iter().chain(curve.0.iter().copied()).chain([[1.0, curve.at(1.0)]]);
    painter.add(Shape::line(line.map(place).collect(), Stroke::new(2.0, theme::ACCENT)));
    for &point in &curve.0 {
        painter.circle(place(point), 5.0, theme::TEXT, Stroke::new(1.0, theme::LINE));
    }
    if let Some(input) = now {
        painter.vline(place([input, least]).x, graph.y_range(), Stroke::new(1.0, theme::TEXT));
    }
}
