//! What the tick boxes, drop-downs and other controls of an OpenDocument form show.

use rustc_hash::FxHashMap;

use crate::office::fields::tick_box;
use crate::office::xml::Element;

/// Adds each control of a `forms` element, by its id.
pub(super) fn read(form: &Element<'_>, controls: &mut FxHashMap<String, String>) {
    for control in form.elements() {
        let attribute = |name| control.attribute(name);
        let label = attribute("label").unwrap_or_default();
        let is_chosen = |element: &Element<'_>| element.flag("current-selected") == Some(true);
        let shown = match control.name() {
            "form" => {
                read(control, controls);
                continue;
            }
            "checkbox" => {
                let state = attribute("current-state").or(attribute("state"));
                format!(
                    "{} {label}",
                    tick_box(state.is_some_and(|state| state == "checked"))
                )
            }
            "radio" => format!("{} {label}", tick_box(is_chosen(control))),
            "listbox" => {
                let chosen = control.all("option").filter(|option| is_chosen(option));
                let labels: Vec<_> = chosen
                    .filter_map(|option| option.attribute("label"))
                    .collect();
                labels.join(", ")
            }
            "password" | "hidden" => continue,
            _ => attribute("current-value").unwrap_or(label).into_owned(),
        };
        controls.extend(attribute("id").map(|id| (id.into_owned(), shown)));
    }
}

/// A form field that came from Word.
pub(super) fn field_mark(mark: &Element<'_>) -> Option<String> {
    let values = |name| {
        let parameters = mark
            .all("param")
            .filter(move |parameter| parameter.is("name", name));
        parameters.filter_map(|parameter| parameter.attribute("value"))
    };
    if mark.attribute("type")?.ends_with("FORMCHECKBOX") {
        return Some(tick_box(values("Checkbox_Checked").any(|value| value == "true")).into());
    }
    let index = values("Dropdown_Selected").next()?.parse().ok()?;
    values("Dropdown_ListEntry").nth(index).map(String::from)
}
