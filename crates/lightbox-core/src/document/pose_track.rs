use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Armature, Channel, CurveId, Key, is_default};
use crate::{Id, Invalid, limits};

/// All keys, and the clips that they are divided into.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PoseTrack {
    /// Shows a new pose only every so many frames.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<u32>,
    /// In rising order, and apart.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clips: Vec<Clip>,
    /// Each has at least one key, and they rise by frame.
    #[serde(with = "as_list", skip_serializing_if = "BTreeMap::is_empty")]
    pub curves: BTreeMap<CurveId, Vec<Key>>,
}

/// A named stretch of the timeline, which the keys of other clips do not reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clip {
    pub id: Id,
    pub from: u32,
    /// Inclusive.
    pub to: u32,
    /// Whether each curve runs on from its last key to its first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub loops: bool,
}

impl Clip {
    pub fn frames(&self) -> Range<u32> {
        self.from..self.to + 1
    }
}

/// The frames whose keys belong together: from the start of one clip to the start of the next. The first clip also
/// has those before it.
pub struct Span<'a> {
    pub frames: Range<u32>,
    pub clip: Option<&'a Clip>,
}

impl Span<'_> {
    pub fn keys<'k>(&self, curve: &'k [Key]) -> &'k [Key] {
        let before = |frame: u32| curve.partition_point(|key| key.frame < frame);
        &curve[before(self.frames.start)..before(self.frames.end)]
    }

    /// The first frame of the movement that `frame` is in.
    pub fn start(&self, frame: u32) -> u32 {
        self.clip.map(|clip| clip.from).filter(|&from| from <= frame).unwrap_or(0)
    }
}

impl PoseTrack {
    pub fn span(&self, frame: u32) -> Span<'_> {
        let own = self.clips.partition_point(|clip| clip.from <= frame).saturating_sub(1);
        let end = self.clips.get(own + 1).map_or(u32::MAX, |next| next.from);
        Span { frames: if own == 0 { 0 } else { self.clips[own].from }..end, clip: self.clips.get(own) }
    }

    pub fn clip(&self, id: &Id) -> Option<&Clip> {
        self.clips.iter().find(|clip| clip.id == *id)
    }

    /// The clip, or an error for `field` that lists those there are.
    pub fn require_clip(&self, field: &str, id: &Id) -> Result<&Clip, Invalid> {
        self.clip(id).ok_or_else(|| {
            let clips = Vec::from_iter(self.clips.iter().map(|clip| &clip.id));
            let others = if clips.is_empty() {
                "there are none".to_owned()
            } else {
                format!("the clips are {clips:?}")
            };
            Invalid::new(field, format_args!("there is no clip {id:?}; {others}"))
        })
    }

    pub fn keys(&self, curve: &CurveId) -> &[Key] {
        self.curves.get(curve).map_or(&[], Vec::as_slice)
    }

    pub fn key(&self, curve: &CurveId, frame: u32) -> Option<&Key> {
        let keys = self.keys(curve);
        keys.binary_search_by_key(&frame, |key| key.frame).ok().map(|index| &keys[index])
    }

    /// The curves of one bone, constraint, dial or swap, or of the camera.
    pub fn curves_of(
        &self,
        of: Option<&Id>,
    ) -> impl Iterator<Item = (&CurveId, &Vec<Key>)> + Clone + use<'_> {
        let [first, last] =
            [Channel::Rotate, Channel::Symbol].map(|channel| CurveId { of: of.cloned(), channel });
        self.curves.range(first..=last)
    }

    pub fn bone_curves(&self) -> impl Iterator<Item = (&CurveId, &Vec<Key>)> + Clone {
        self.curves.iter().filter(|(id, _)| id.of.is_some())
    }

    /// Puts in a key, in place of any at its frame.
    pub(crate) fn put(&mut self, curve: &CurveId, key: Key) {
        let keys = self.curves.entry(curve.clone()).or_default();
        match keys.binary_search_by_key(&key.frame, |key| key.frame) {
            Ok(index) => keys[index] = key,
            Err(index) => keys.insert(index, key),
        }
    }

    pub(crate) fn retain(&mut self, mut keeps: impl FnMut(&CurveId, &mut Key) -> bool) {
        self.curves.retain(|id, keys| {
            keys.retain_mut(|key| keeps(id, key));
            !keys.is_empty()
        });
    }

    pub(crate) fn check_clips(&self) -> Result<(), Invalid> {
        self.clips.iter().enumerate().try_for_each(|(index, clip)| {
            Invalid::bad_frame("from", clip.from)?;
            Invalid::outside(clip.from..=limits::FRAMES - 1, "to", clip.to)?;
            self.clips[..index].iter().try_for_each(|earlier| {
                let (one, other) = (&earlier.id, &clip.id);
                Invalid::unless(one != other, "id", format_args!("there is already a clip {one:?}"))?;
                Invalid::unless(
                    earlier.to < clip.from,
                    "from",
                    format_args!("clips {one:?} and {other:?} would overlap"),
                )
            })
        })
    }

    pub(super) fn check(&self, armature: &Armature) -> Result<(), Invalid> {
        Invalid::outside(1..=limits::FRAMES, "step", self.step.unwrap_or(1))?;
        self.check_clips().map_err(|error| error.within("clips"))?;
        Invalid::in_each("curves", &self.curves, |(id, keys)| {
            id.check(armature)?;
            let rises = !keys.is_empty() && keys.is_sorted_by(|a, b| a.frame < b.frame);
            Invalid::unless(rises, "keys", "needs at least one, and the frames must rise")?;
            Invalid::in_each("keys", keys, |key| key.check(id.channel))
        })
    }
}

mod as_list {
    use std::borrow::Cow;

    use serde::{Deserializer, Serializer, de};

    use super::*;

    #[derive(Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Curve<'a> {
        #[serde(skip_serializing_if = "Option::is_none")]
        of: Option<Id>,
        channel: Channel,
        keys: Cow<'a, [Key]>,
    }

    pub fn serialize<S: Serializer>(curves: &BTreeMap<CurveId, Vec<Key>>, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(curves.iter().map(|(id, keys)| Curve {
            of: id.of.clone(),
            channel: id.channel,
            keys: keys.into(),
        }))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<CurveId, Vec<Key>>, D::Error> {
        let mut curves = BTreeMap::new();
        for Curve { of, channel, keys } in Vec::deserialize(from)? {
            if curves.insert(CurveId { of, channel }, keys.into_owned()).is_some() {
                return Err(de::Error::custom("a channel is listed twice"));
            }
        }
        Ok(curves)
    }
}
