//! The GPU back end agrees with the CPU's within 2/255 at its worst pixel.

use glam::{DAffine2, DVec2};
use lightbox_core::evaluate::Evaluator;
use lightbox_render::gpu::{self, Gpu, GpuError};
use lightbox_render::{View, cpu};
use serde_json::json;

use crate::corpus::{marks, scenes};
use crate::support::*;

#[test]
#[ignore = "needs Vulkan"]
fn p2_the_gpu_matches_the_cpu_on_the_corpus() {
    let device = Gpu::headless().unwrap();
    for (name, document, frame) in scenes() {
        let list = Evaluator::default().evaluate(&document, frame);
        let askew =
            DAffine2::from_scale_angle_translation(DVec2::new(-2.3, 2.3), 0.4, DVec2::new(300.0, -60.0));
        for view in [
            view_of(&document, 1.0),
            view_of(&document, 0.4),
            View { transform: askew, premultiplied: true, ..view_of(&document, 1.0) },
        ] {
            let difference =
                worst(&gpu::render(&device, &list, view).unwrap(), &cpu::render(list.clone(), view));
            assert!(difference <= 2.0, "{name} differs by {difference} in {view:?}");
        }
    }
}

#[test]
#[ignore = "needs Vulkan"]
fn a_picture_larger_than_a_texture_is_drawn_in_parts() {
    let shift = on_art("moveMarks", json!({"translate": [8064, -60]}));
    let document = sheet(json!([marks(json!({})), shift, {"op": "setCanvas", "width": 9000, "height": 130}]));
    let list = Evaluator::default().evaluate(&document, 0);
    let image = gpu::render(&Gpu::headless().unwrap(), &list, view_of(&document, 1.0)).unwrap();
    assert!(ink(&image) > 3000.0 && worst(&image, &picture(&document, 0)) <= 2.0);
}

#[test]
#[ignore = "needs Vulkan"]
fn small_buffers_are_met_with_batches_or_a_clear_refusal() {
    let dash = |at: u32| {
        stroke(
            json!({"size": 3}),
            json!([[at % 4 * 64 + 8, at * 2, 1], [at % 4 * 64 + 56, at * 2, 1]]),
            json!({}),
        )
    };
    let document = sheet((0..128).map(dash).collect());
    let (list, view) = (Evaluator::default().evaluate(&document, 0), view_of(&document, 1.0));
    let device = Gpu::headless().unwrap();
    assert!(
        worst(
            &gpu::render(&device.clone().with_buffer_limit(64 << 10), &list, view).unwrap(),
            &picture(&document, 0)
        ) <= 2.0
    );
    assert!(matches!(gpu::render(&device.with_buffer_limit(1 << 10), &list, view), Err(GpuError::TooDense)));
}

#[test]
#[ignore = "needs Vulkan"]
fn one_gpu_canvas_follows_changing_documents() {
    let (mut evaluator, mut canvas) =
        (Evaluator::default(), gpu::Canvas::new(Gpu::headless().unwrap().with_buffer_limit(640 << 10)));
    for (name, document, frame) in scenes() {
        for frame in [0, frame] {
            canvas.draw(evaluator.evaluate(&document, frame), view_of(&document, 1.0)).unwrap();
            assert!(worst(&canvas.read().unwrap(), &picture(&document, frame)) <= 2.0, "{name}");
        }
    }
}
