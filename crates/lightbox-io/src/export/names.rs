//! Users' names, made fit for formats that forbid some letters.

use std::collections::{HashMap, HashSet};

/// A name for files, which cannot lead out of their folder or hide in it.
pub(super) fn file_stem(name: &str) -> String {
    let stem = replaced(name, r#"/\:*?"<>|%"#);
    Some(stem.trim_matches(['.', ' '])).filter(|stem| !stem.is_empty()).unwrap_or("export").to_owned()
}

/// A format that forbids any letters forbids control characters too.
fn replaced(name: &str, forbidden: &str) -> String {
    name.replace(
        |letter: char| !forbidden.is_empty() && letter.is_control() || forbidden.contains(letter),
        "_",
    )
}

/// Each name with `forbidden` letters replaced, and then numbered if it is `reserved` or another has it. A name that is fit as
/// it is never gives way to one that was changed.
pub(super) fn distinct<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    forbidden: &str,
    reserved: &[&str],
) -> Vec<String> {
    let mut taken = HashSet::<String>::from_iter(reserved.iter().map(|&name| name.to_owned()));
    let kept = Vec::from_iter(
        names.clone().map(|name| replaced(name, forbidden) == name && taken.insert(name.to_owned())),
    );
    // Numbering goes on from where it stopped, since thousands of parts may share a name.
    let mut numbers = HashMap::<String, std::ops::RangeFrom<u32>>::new();
    let fit = |(name, is_kept): (&str, bool)| {
        if is_kept {
            return name.to_owned();
        }
        let base = replaced(name, forbidden);
        let mut choices = numbers
            .entry(base.clone())
            .or_insert(1..)
            .map(|number| if number == 1 { base.clone() } else { format!("{base} {number}") });
        choices.find(|choice| taken.insert(choice.clone())).expect("numbers go on")
    };
    names.zip(kept).map(fit).collect()
}
