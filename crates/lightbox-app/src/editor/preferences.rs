//! What lasts from one run to the next.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lightbox_core::Invalid;
use lightbox_core::brush::{BrushSettings, Curve};
use lightbox_io::{FileError, read_text, write_atomically};
use serde::{Deserialize, Serialize};

use super::presets::{BUILT_IN, Preset};
use super::tools::Options;
use super::{COMMANDS, Command};

const MOST_RECENT: usize = 8;
pub const SCALES: std::ops::RangeInclusive<f64> = 0.75..=2.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// The size of the interface.
    pub scale: f64,
    /// From the pen's pressure to what every tool gets.
    pub pressure: Curve,
    /// The keys that differ from the table's, by the command's label.
    keys: BTreeMap<String, Vec<String>>,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    pub tools: Options,
    /// The preset that was last in hand, with its settings then.
    pub in_hand: Option<(String, BrushSettings)>,
    /// The user's own.
    pub presets: Vec<Preset>,
    /// The model that drafts marks, if the artist has set one up. Its key is not kept here.
    pub model: Option<crate::agent::Provider>,
}

impl Default for Preferences {
    fn default() -> Self {
        let pressure = Curve(vec![[0.0, 0.0], [1.0, 1.0]]);
        Self {
            scale: 1.0,
            pressure,
            keys: BTreeMap::new(),
            recent: Vec::new(),
            tools: Options::default(),
            in_hand: None,
            presets: Vec::new(),
            model: None,
        }
    }
}

impl Preferences {
    /// With no file, the defaults.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let text = read_text(path)?;
        let parsed = serde_json::from_str::<Self>(text.trim_start_matches('\u{feff}'))
            .map_err(|error| Invalid::new("", error));
        parsed.and_then(Self::checked).map_err(|invalid| FileError::new(path, invalid))
    }

    fn checked(self) -> Result<Self, Invalid> {
        Invalid::outside(SCALES, "scale", self.scale)?;
        self.pressure.check(0.0, 1.0).map_err(|error| error.within("pressure"))?;
        self.in_hand.iter().try_for_each(|own| own.1.check()).map_err(|error| error.within("in_hand"))?;
        Invalid::in_each("presets", &self.presets, |preset| preset.settings.check())?;
        Ok(self)
    }

    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        // If the folder cannot be made, the write says so.
        let _ = path.parent().map(std::fs::create_dir_all);
        write_atomically(path, |file| Ok(serde_json::to_writer_pretty(file, self)?))
    }

    pub fn keys(&self, command: Command) -> Vec<&str> {
        let info = command.info();
        self.keys
            .get(info.label)
            .map_or_else(|| info.keys.to_vec(), |keys| keys.iter().map(String::as_str).collect())
    }

    /// Gives `command` this key alone, or none, and gives the command that lost the key.
    pub fn remap(&mut self, command: Command, key: Option<&str>) -> Option<Command> {
        let has_it =
            |other: &Command| *other != command && key.is_some_and(|key| self.keys(*other).contains(&key));
        let loser = COMMANDS.iter().map(|info| info.command).find(has_it);
        if let Some(loser) = loser {
            let left =
                self.keys(loser).into_iter().filter(|&other| Some(other) != key).map(str::to_owned).collect();
            self.keys.insert(loser.info().label.to_owned(), left);
        }
        self.keys.insert(command.info().label.to_owned(), key.into_iter().map(str::to_owned).collect());
        loser
    }

    pub fn reset_keys(&mut self) {
        self.keys.clear();
    }

    pub fn note_recent(&mut self, path: &Path) {
        if let Some(path) = std::path::absolute(path).ok().filter(|path| path.to_str().is_some()) {
            self.recent.retain(|other| *other != path);
            self.recent.insert(0, path);
            self.recent.truncate(MOST_RECENT);
        }
    }

    /// The built-in presets, then the user's.
    pub fn all_presets(&self) -> impl Iterator<Item = &Preset> {
        BUILT_IN.iter().chain(&self.presets)
    }
}
