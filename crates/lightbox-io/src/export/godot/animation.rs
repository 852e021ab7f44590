//! A clip as a Godot animation.

use std::io::{self, Write};

use super::{Scene, list, points, properties, quoted, tint};
use crate::export::rig::keys::{changes, without_holds};
use crate::export::rig::{Clip, Keys, rounded};

impl Scene<'_> {
    /// The bind pose, which Godot's editor goes back to before it saves.
    pub(super) fn reset(&self) -> Clip {
        let (rig, first) = (self.rig, &self.rig.clips[0]);
        Clip {
            name: "RESET".to_owned(),
            frames: 1,
            loops: false,
            bones: first.bones.iter().map(|&(bone, _)| (bone, vec![(0, rig.bones[bone].rest)])).collect(),
            order: first.order.iter().take(1).map(|_| (0, (0..rig.parts.len()).collect())).collect(),
            opacities: first
                .opacities
                .iter()
                .map(|&(part, _)| (part, vec![(0, rig.parts[part].opacity)]))
                .collect(),
            offsets: first
                .offsets
                .iter()
                .map(|(part, keys)| (*part, vec![(0, vec![[0.0; 2]; keys[0].1.len()])]))
                .collect(),
        }
    }

    /// Each property's path and keys, and whether those hold.
    fn tracks(&self, clip: &Clip) -> Vec<(String, Keys<String>, bool)> {
        let (rig, mut tracks) = (self.rig, Vec::new());
        for (bone, keys) in &clip.bones {
            let keys = Vec::from_iter(keys.iter().map(|(frame, transform)| (*frame, properties(transform))));
            for (at, (property, _)) in keys[0].1.iter().enumerate() {
                let own = keys.iter().map(|(frame, all)| (*frame, all[at].1.clone()));
                tracks.push((
                    format!("Skeleton2D/{}:{property}", self.path(*bone)),
                    without_holds(own.collect()),
                    rig.stepped,
                ));
            }
        }
        let mut of_part = |part: usize, property: &str, keys, holds| {
            tracks.push((format!("Parts/{}:{property}", self.parts[part]), keys, holds))
        };
        for part in (0..rig.parts.len()).filter(|_| !clip.order.is_empty()) {
            let places = clip.order.iter().map(|(frame, order)| {
                (*frame, order.iter().position(|&own| own == part).unwrap_or(0).to_string())
            });
            of_part(part, "z_index", changes(places), true);
        }
        for (part, keys) in &clip.opacities {
            of_part(
                *part,
                "visible",
                changes(keys.iter().map(|&(frame, opacity)| (frame, (opacity > 0.0).to_string()))),
                true,
            );
            of_part(
                *part,
                "modulate",
                changes(
                    keys.iter()
                        .map(|&(frame, opacity)| (frame, tint(if opacity > 0.0 { opacity } else { 1.0 }))),
                ),
                true,
            );
        }
        for (part, keys) in &clip.offsets {
            let moved = |offsets: &[[f64; 2]]| {
                points(
                    rig.parts[*part]
                        .vertices
                        .iter()
                        .zip(offsets)
                        .map(|(own, offset)| [own[0] + offset[0], own[1] + offset[1]]),
                )
            };
            of_part(
                *part,
                "polygon",
                keys.iter().map(|(frame, offsets)| (*frame, moved(offsets))).collect(),
                rig.stepped,
            );
        }
        tracks
    }

    pub(super) fn animation(&self, file: &mut dyn Write, place: usize, clip: &Clip) -> io::Result<()> {
        let fps = self.rig.fps;
        writeln!(
            file,
            "\n[sub_resource type=\"Animation\" id=\"clip{place}\"]\nmetadata/lightbox_name = {}",
            quoted(&clip.name)
        )?;
        writeln!(
            file,
            "length = {:.7}\nloop_mode = {}\nstep = {:.7}",
            f64::from(clip.frames) / fps,
            u8::from(clip.loops),
            fps.recip()
        )?;
        for (track, (path, keys, holds)) in self.tracks(clip).into_iter().enumerate() {
            // A key that holds comes a little early, so that rounding cannot put its own frame before it.
            let times = keys
                .iter()
                .map(|key| rounded(((f64::from(key.0) - if holds { 0.01 } else { 0.0 }) / fps).max(0.0), 7));
            writeln!(
                file,
                "tracks/{track}/type = \"value\"\ntracks/{track}/path = NodePath({})",
                quoted(&path)
            )?;
            writeln!(file, "tracks/{track}/interp = {}\ntracks/{track}/loop_wrap = false", u8::from(!holds))?;
            write!(
                file,
                "tracks/{track}/keys = {{\"times\": PackedFloat32Array({}), \"update\": {}, ",
                list(times),
                u8::from(holds)
            )?;
            writeln!(file, "\"values\": [{}]}}", list(keys.into_iter().map(|key| key.1)))?;
        }
        Ok(())
    }
}
