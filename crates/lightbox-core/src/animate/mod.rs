//! From keys to the pose and the camera at a frame.

mod camera;
mod ease;
mod mouths;
mod sample;
mod spline;

pub use camera::Camera;
pub use ease::Ease;
pub use mouths::mouth_chart;
pub use mouths::mouth_places;
pub(crate) use sample::values_at;
pub use sample::{pose_at, pose_between, stepped, value_at};
pub use spline::Spline;
