//! Reads the value of a form's field.

use hayro_interpret::hayro_syntax::object::{self, Dict, Name, Object};

use super::objects;

const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;
/// Parents can go round in a circle.
const MAX_FIELD_DEPTH: usize = 16;
/// Each is sought among all of a list's options.
const MAX_CHOICES: usize = 256;

pub(super) enum Field {
    /// `is_stale` says that a viewer shows the value, whatever the file has drawn.
    Text {
        value: String,
        is_stale: bool,
    },
    Tick(bool),
}

pub(super) fn read(widget: &Dict<'_>, is_stale: bool) -> Option<Field> {
    let lineage = std::iter::successors(Some(widget.clone()), |field| {
        field.get::<Dict<'_>>(b"Parent")
    });
    let lineage: Vec<_> = lineage.take(MAX_FIELD_DEPTH).collect();
    let holder = |key: &str| lineage.iter().find(|field| field.contains_key(key));
    let flags = holder("Ff").and_then(|field| field.get::<u32>(b"Ff"));
    if flags.unwrap_or(0) & (PASSWORD | PUSH_BUTTON) != 0 {
        return None;
    }
    let values = holder("V").map_or(Vec::new(), |field| objects::items(field, "V"));
    match holder("FT")?.get::<Name<'_>>(b"FT")?.as_str() {
        "Btn" => Some(Field::Tick(is_ticked(widget, values.first()))),
        "Tx" | "Ch" => {
            let options = holder("Opt").map_or(Vec::new(), |field| objects::items(field, "Opt"));
            let shown = values
                .iter()
                .take(MAX_CHOICES)
                .filter_map(|value| shown(value, &options));
            let value = shown.collect::<Vec<_>>().join(", ");
            Some(Field::Text { value, is_stale })
        }
        _ => None,
    }
}

/// The buttons of a group share a value, which names the appearance of the one that is on.
fn is_ticked(widget: &Dict<'_>, value: Option<&Object<'_>>) -> bool {
    let own = widget.get::<Name<'_>>(b"AS");
    let Some(state) = own.or_else(|| value?.clone().into_name()) else {
        return false;
    };
    let states = widget.get::<Dict<'_>>(b"AP");
    let states = states.and_then(|appearances| appearances.get::<Dict<'_>>(b"N"));
    !matches!(state.as_str(), "Off" | "") && states.is_none_or(|states| states.contains_key(&state))
}

/// A list's option can be a pair: the value that is stored, and the text that is shown.
fn shown(value: &Object<'_>, options: &[Object<'_>]) -> Option<String> {
    let stored = match value {
        Object::String(text) => text,
        Object::Stream(text) => return objects::decode(&text.decoded_data().ok()?),
        _ => return None,
    };
    let label = options.iter().find_map(|option| {
        let mut pair = option.clone().into_array()?.iter::<object::String<'_>>();
        (pair.next()?.as_bytes() == stored.as_bytes()).then(|| pair.next())?
    });
    objects::decode(label.as_ref().unwrap_or(stored).as_bytes())
}
