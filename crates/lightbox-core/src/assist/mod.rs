//! What a pose uncovers that nobody drew, and the marks that fill it: borrowed from the sheet, or drafted by a model.

mod fit;
mod gaps;
mod holes;
mod sketch;
mod task;

pub use gaps::Gap;
pub(crate) use gaps::Survey;
pub use gaps::gaps;
pub(crate) use holes::Hole;
pub use sketch::{Pens, Sketch, SketchMark, parse_sketch};
pub use task::{Brief, Task};
