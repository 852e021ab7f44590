use glam::DVec2;

/// The unit vector at `degrees` clockwise from +x. Exact at every quarter turn.
pub fn turn(degrees: f64) -> DVec2 {
    let quarters = (degrees / 90.0).round();
    let (sin, cos) = libm::sincos((degrees - quarters * 90.0).to_radians());
    match (quarters as i64).rem_euclid(4) {
        0 => DVec2::new(cos, sin),
        1 => DVec2::new(-sin, cos),
        2 => DVec2::new(-cos, -sin),
        _ => DVec2::new(sin, -cos),
    }
}

/// The angle of `direction` from +x, from -180 to 180. The zero vector gives 0.
pub fn degrees_of(direction: DVec2) -> f64 {
    libm::atan2(direction.y, direction.x).to_degrees()
}

/// The angle that turns one direction to another, from -180 to 180.
pub fn degrees_between(from: DVec2, to: DVec2) -> f64 {
    degrees_of(turn_between(from, to))
}

/// The turn and scale, as a complex number, that takes `from` to `to`, times the squared length of `from`.
#[inline]
pub fn turn_between(from: DVec2, to: DVec2) -> DVec2 {
    DVec2::new(from.dot(to), from.perp_dot(to))
}

/// The same direction as `degrees`, within half a turn of `near`.
pub fn nearest_turn(degrees: f64, near: f64) -> f64 {
    degrees + ((near - degrees) / 360.0).round() * 360.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quarter_turns_are_exact() {
        assert_eq!(turn(90.0), DVec2::Y);
        assert_eq!(turn(-180.0), DVec2::NEG_X);
        assert_eq!(turn(990.0), DVec2::NEG_Y);
        assert!((degrees_of(turn(123.0)) - 123.0).abs() < 1e-12);
    }
}
