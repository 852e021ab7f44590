//! Times playback, with no pixel or pose carried from one frame to another.

use std::ops::Range;
use std::time::{Duration, Instant};

use lightbox_core::Document;
use lightbox_core::evaluate::{DisplayList, Evaluator, Frame};
use lightbox_render::{View, cpu, gpu};
use serde::Serialize;

use super::Outcome;
use super::args::Backend;

/// Every frame is played at least once, and again until this much time has passed.
const LEAST_TIME: Duration = Duration::from_millis(1000);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Report {
    /// Sampling the keys, solving the bones and skinning every visible mark.
    solve_ms: f64,
    /// From a frame number to finished pixels, solve included.
    frame_ms: f64,
    adapter: String,
}

pub(super) fn run(document: &Document, frames: Range<u32>, backend: Backend) -> Outcome<Report> {
    let view = View::whole(document.canvas.size(), 1.0)?;
    let solve_ms = median_ms(&frames, |number| {
        Frame::new(document, number).skin_all();
        Ok(())
    })?;
    let mut evaluator = Evaluator::default();
    let mut evaluate = |frame: u32| -> DisplayList {
        evaluator.forget_poses();
        evaluator.evaluate(document, frame)
    };
    let (frame_ms, adapter) = match backend {
        Backend::Cpu => {
            let mut canvas = cpu::Canvas::default();
            let time = median_ms(&frames, |frame| {
                canvas.forget();
                canvas.draw(evaluate(frame), view.through(document.lens(frame)));
                Ok(())
            });
            (time?, canvas.adapter())
        }
        Backend::Gpu => {
            let device = gpu::Gpu::headless()?;
            let mut canvas = gpu::Canvas::new(device.clone());
            let time = median_ms(&frames, |frame| {
                canvas.forget();
                canvas.draw(evaluate(frame), view.through(document.lens(frame)))?;
                Ok(device.wait()?)
            });
            (time?, device.name().to_owned())
        }
    };
    Ok(Report { solve_ms, frame_ms, adapter })
}

/// One untimed frame comes first, in which the dabs are walked in bind space.
fn median_ms(frames: &Range<u32>, mut play: impl FnMut(u32) -> Outcome) -> Outcome<f64> {
    play(frames.start)?;
    let (began, mut times) = (Instant::now(), Vec::new());
    while began.elapsed() < LEAST_TIME {
        for frame in frames.clone() {
            let start = Instant::now();
            play(frame)?;
            times.push(start.elapsed());
        }
    }
    times.sort();
    Ok(times[times.len() / 2].as_nanos() as f64 / 1e6)
}
