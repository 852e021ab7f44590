//! An sRGB colour with straight alpha.

use std::borrow::Cow;
use std::fmt;

use glam::{Vec3, Vec4};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// Red, green, blue and alpha, written `#rrggbb` or `#rrggbbaa`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const BLACK: Self = Self([0, 0, 0, 255]);
    pub const WHITE: Self = Self([255; 4]);
    pub const CLEAR: Self = Self([0; 4]);

    /// Each channel from 0 to 1.
    pub fn to_unit(self) -> Vec4 {
        Vec4::from_array(self.0.map(f32::from)) / 255.0
    }

    pub fn from_unit(channels: Vec4) -> Self {
        Self((channels * 255.0).round().to_array().map(|channel| channel as u8))
    }

    pub fn on_white(self) -> Self {
        let own = self.to_unit();
        Self::from_unit(Vec4::ONE.lerp(own.with_w(1.0), own.w))
    }

    /// Hue in turns, saturation and value, each from 0 to 1. A grey has hue 0.
    pub fn to_hsv(self) -> Vec3 {
        let rgb = self.to_unit().truncate();
        let value = rgb.max_element();
        let chroma = value - rgb.min_element();
        if chroma == 0.0 {
            return Vec3::new(0.0, 0.0, value);
        }
        let sixths = if value == rgb.x {
            (rgb.y - rgb.z) / chroma
        } else if value == rgb.y {
            2.0 + (rgb.z - rgb.x) / chroma
        } else {
            4.0 + (rgb.x - rgb.y) / chroma
        };
        Vec3::new((sixths / 6.0).rem_euclid(1.0), chroma / value, value)
    }

    /// The opaque colour of a hue (wrapped), saturation and value (clamped).
    pub fn from_hsv(hsv: Vec3) -> Self {
        let (saturation, value) = (hsv.y.clamp(0.0, 1.0), hsv.z.clamp(0.0, 1.0));
        let channel = |offset: f32| {
            let sixths = (offset + hsv.x * 6.0).rem_euclid(6.0);
            value * (1.0 - saturation * sixths.min(4.0 - sixths).clamp(0.0, 1.0))
        };
        Self::from_unit(Vec4::new(channel(5.0), channel(3.0), channel(1.0), 1.0))
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').filter(|rest| rest.bytes().all(|byte| byte.is_ascii_hexdigit()));
        match digits.map(|digits| (digits.len(), u32::from_str_radix(digits, 16))) {
            Some((6, Ok(rgb))) => Ok(Self((rgb << 8 | 0xff).to_be_bytes())),
            Some((8, Ok(rgba))) => Ok(Self(rgba.to_be_bytes())),
            _ => Err(format!("{text:?} is not a colour: write #rrggbb or #rrggbbaa")),
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rgba = u32::from_be_bytes(self.0);
        if self.0[3] == 255 {
            write!(formatter, "#{:06x}", rgba >> 8)
        } else {
            write!(formatter, "#{rgba:08x}")
        }
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}

impl JsonSchema for Color {
    fn schema_name() -> Cow<'static, str> {
        "Color".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "pattern": "^#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?$"})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_round_trips_and_other_forms_are_refused() {
        for text in ["#00ff7f", "#01020304"] {
            assert_eq!(Color::try_from(text.to_owned()).unwrap().to_string(), text);
        }
        for text in ["red", "#fff", "00ff7f", "#+0ff7f", "#ééé"] {
            assert!(Color::try_from(text.to_owned()).is_err(), "{text}");
        }
    }

    #[test]
    fn hsv_round_trips() {
        for rgb in [[0, 0, 0], [255, 0, 1], [12, 200, 90], [90, 90, 90], [30, 40, 250]] {
            let color = Color([rgb[0], rgb[1], rgb[2], 255]);
            assert_eq!(Color::from_hsv(color.to_hsv()), color);
        }
    }
}
