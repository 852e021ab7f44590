//! Reads scripts, with errors that name the edit and the field.

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::Edit;
use crate::Invalid;

/// An edit that cannot be read or applied.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("edit {index}{}: {invalid}", op.as_ref().map(|op| format!(" ({op})")).unwrap_or_default())]
pub struct EditError {
    /// Its place in the script, from 0.
    pub index: usize,
    pub op: Option<String>,
    pub invalid: Invalid,
}

#[derive(Debug, thiserror::Error)]
pub enum ScriptError {
    #[error("not a JSON array of edits: {0}")]
    Syntax(#[from] serde_json::Error),
    #[error(transparent)]
    Edit(#[from] EditError),
}

/// Reads a JSON array of edits.
pub fn parse_script(text: &str) -> Result<Vec<Edit>, ScriptError> {
    let texts: Vec<&RawValue> = serde_json::from_str(text)?;
    // Collecting every result first makes the error that is reported the first one, on any number of threads.
    let edits: Vec<_> =
        texts.par_iter().enumerate().map(|(index, text)| parse_edit(index, text.get())).collect();
    Ok(edits.into_iter().collect::<Result<_, _>>()?)
}

/// The JSON Schema of a script.
pub fn script_schema() -> schemars::Schema {
    let mut schema = schemars::schema_for!(Vec<Edit>);
    schema.insert("title".to_owned(), "Lightbox edit script".into());
    schema
}

pub(super) fn parse_edit(index: usize, text: &str) -> Result<Edit, EditError> {
    let fail = |op: Option<&str>, invalid| EditError { index, op: op.map(str::to_owned), invalid };
    let mut fields = match serde_json::from_str(text) {
        Ok(Value::Object(fields)) => fields,
        Ok(_) => {
            return Err(fail(
                None,
                Invalid::new("", r#"an edit is an object, such as {"op": "addLayer", "id": "ink"}"#),
            ));
        }
        Err(error) => return Err(fail(None, Invalid::new("", format_args!("{error} of this edit")))),
    };
    // JSON has one kind of number, and many programs write a count as 3.0.
    for value in fields.values_mut() {
        if let Some(number) = value.as_f64().filter(|&number| number == f64::from(number as u32)) {
            *value = (number as u32).into();
        }
    }
    let ops = || Edit::OPS.join(", ");
    let Some(Value::String(op)) = fields.remove("op") else {
        return Err(fail(None, Invalid::new("op", format_args!("must be given, as one of {}", ops()))));
    };
    match Edit::parse(&op, fields) {
        Some(parsed) => parsed.map_err(|invalid| fail(Some(&op), invalid)),
        None => {
            Err(fail(None, Invalid::new("op", format_args!("there is no op {op:?}; the ops are {}", ops()))))
        }
    }
}

pub(super) fn read_fields<T: DeserializeOwned>(fields: Map<String, Value>) -> Result<T, Invalid> {
    Ok(serde_path_to_error::deserialize(Value::Object(fields))?)
}
