//! The two common mouth charts, and which symbol stands for a mouth.

use crate::Id;

/// Rhubarb's name for each mouth, Preston Blair's, and the place of the mouth that stands in if a chart lacks it.
const MOUTHS: [(&str, &str, Option<usize>); 10] = [
    ("X", "rest", Some(1)),
    ("A", "MBP", Some(0)),
    ("B", "etc", None),
    ("C", "E", None),
    ("D", "AI", None),
    ("E", "O", None),
    ("F", "U", Some(9)),
    ("G", "FV", Some(2)),
    ("H", "L", Some(3)),
    ("F", "WQ", Some(6)),
];

/// The names of a whole chart, with the mouth at rest first.
pub fn mouth_chart() -> impl Iterator<Item = Id> {
    MOUTHS.into_iter().map(|mouth| mouth.1.into())
}

/// Both charts have an E, so a list is Blair's if it has a name which only that chart has.
fn chart_of<'a>(mut names: impl Iterator<Item = &'a str>) -> impl Fn(usize) -> &'static str {
    let is_blair =
        names.any(|name| MOUTHS.iter().any(|mouth| mouth.1 != "E" && mouth.1.eq_ignore_ascii_case(name)));
    move |mouth| if is_blair { MOUTHS[mouth].1 } else { MOUTHS[mouth].0 }
}

/// For each mouth, the place of its symbol.
pub fn mouth_places(mouths: &[&str], symbols: &[Id]) -> Vec<Option<usize>> {
    let (spoken, drawn) = (chart_of(mouths.iter().copied()), chart_of(symbols.iter().map(Id::as_str)));
    let named = |name: &str| symbols.iter().position(|symbol| symbol.as_str().eq_ignore_ascii_case(name));
    let place = |name: &&str| {
        let mouth = (0..MOUTHS.len()).find(|&mouth| spoken(mouth).eq_ignore_ascii_case(name));
        let choices = mouth.into_iter().flat_map(|mouth| [Some(mouth), MOUTHS[mouth].2]).flatten();
        choices.map(&drawn).find_map(named).or_else(|| named(name))
    };
    mouths.iter().map(place).collect()
}
