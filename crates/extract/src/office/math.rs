//! Office's equations as TeX.

use super::markup::Markup;
use super::xml::Element;

/// Writes an `oMath` element as the MathML annotation that the HTML converter reads.
pub(super) fn write(equation: &Element<'_>, out: &mut Markup) {
    out.raw("<math><semantics><annotation encoding=\"application/x-tex\">");
    out.text(&tex(equation), Default::default());
    out.raw("</annotation></semantics></math>");
}

fn tex(element: &Element<'_>) -> String {
    let part = |name| element.child(name).map(tex).unwrap_or_default();
    let script = |mark, name| match part(name) {
        text if text.is_empty() => text,
        text => format!("{mark}{{{text}}}"),
    };
    let joined = |name, separator| {
        element
            .all(name)
            .map(tex)
            .collect::<Vec<_>>()
            .join(separator)
    };
    let symbol = |name, usual: &'static str| {
        let properties = element.elements().next();
        properties
            .and_then(|properties| properties.value(name))
            .unwrap_or(usual.into())
    };
    match element.name() {
        "t" => element.text(),
        "f" => format!("\\frac{{{}}}{{{}}}", part("num"), part("den")),
        "sSup" | "sSub" | "sSubSup" => part("e") + &script('_', "sub") + &script('^', "sup"),
        "limLow" => part("e") + &script('_', "lim"),
        "limUpp" => part("e") + &script('^', "lim"),
        "nary" => format!(
            "{}{}{} {}",
            symbol("chr", "∫"),
            script('_', "sub"),
            script('^', "sup"),
            part("e")
        ),
        "rad" => match part("deg") {
            degree if degree.is_empty() => format!("\\sqrt{{{}}}", part("e")),
            degree => format!("\\sqrt[{degree}]{{{}}}", part("e")),
        },
        "d" => format!(
            "{}{}{}",
            symbol("begChr", "("),
            joined("e", ", "),
            symbol("endChr", ")")
        ),
        "acc" => format!("{}{}", part("e"), symbol("chr", "\u{302}")),
        "bar" => format!("\\overline{{{}}}", part("e")),
        "func" => format!("{} {}", part("fName"), part("e")),
        "m" => format!("\\begin{{matrix}}{}\\end{{matrix}}", joined("mr", " \\\\ ")),
        "mr" => joined("e", " & "),
        "eqArr" => joined("e", " \\\\ "),
        "del" => String::new(),
        _ => element.elements().map(tex).collect(),
    }
}
