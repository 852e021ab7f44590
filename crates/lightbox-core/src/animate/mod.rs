//! From keys to the pose at a frame.

mod ease;
mod sample;
mod step;

pub use ease::Ease;
pub use sample::pose_at;
