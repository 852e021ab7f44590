//! Bounds on what a document may hold. They lie well above real work and keep a typing slip from
//! exhausting memory.

/// Pixels along one side of the canvas.
pub const CANVAS_SIDE: u32 = 16_384;
/// Frames in a document. The last frame number is one less.
pub const FRAMES: u32 = 1_000_000;
/// Distance of any point from the origin along either axis, in pixels.
pub const COORDINATE: f64 = 1e7;
/// Length of one stroke in pixels, which bounds its dabs at twice as many.
pub const STROKE_LENGTH: f64 = 500_000.0;
/// Brush and eraser diameter, in pixels.
pub const BRUSH_SIZE: f64 = 4096.0;
/// Pixels along one side of a brush tip or paper.
pub const TEXTURE_SIDE: u32 = 2048;
/// Magnitude of a scale factor.
pub const SCALE: f64 = 1000.0;
/// Magnitude of an angle, in degrees.
pub const ANGLE: f64 = 1e7;
/// How many times the camera can enlarge, or shrink.
pub const CAMERA_ZOOM: f64 = 64.0;

/// Magnitude of a depth.
pub const DEPTH: f64 = 1e6;

/// Control points in one stroke or fill.
pub const POINTS: usize = 1_000_000;
/// Dabs that the strokes of one drawing could have, at the closest spacing.
pub const DABS: f64 = 50e6;
/// Bones in the armature.
pub const BONES: usize = 4096;
/// Bones from a root to a tip, and elements inside one another in an SVG.
pub const NESTING: usize = 256;
/// Bytes of an SVG, once inflated.
pub const SVG_BYTES: u64 = 256 << 20;
