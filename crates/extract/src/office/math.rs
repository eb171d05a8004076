//! Equations, in the forms that the HTML converter turns into TeX.

use super::markup::Markup;
use super::xml::{Element, Node};

/// Writes an `oMath` element as the MathML annotation that the HTML converter reads.
pub(super) fn write(equation: &Element<'_>, out: &mut Markup) {
    out.raw("<math><semantics><annotation encoding=\"application/x-tex\">");
    out.plain(&tex(equation));
    out.raw("</annotation></semantics></math>");
}

/// Passes OpenDocument's MathML on, without its prefixes and its source in StarMath.
pub(super) fn write_mathml(element: &Element<'_>, out: &mut Markup) {
    const ELEMENTS: [&str; 20] = [
        "math",
        "mi",
        "mn",
        "mo",
        "mtext",
        "mfrac",
        "msqrt",
        "mroot",
        "msub",
        "msup",
        "msubsup",
        "munder",
        "mover",
        "munderover",
        "mtable",
        "mtr",
        "mtd",
        "mfenced",
        "mspace",
        "mphantom",
    ];
    let name = match element.name() {
        "annotation" => return,
        name if ELEMENTS.contains(&name) => name,
        _ => "mrow",
    };
    out.raw(&format!("<{name}>"));
    for node in &element.children {
        match node {
            Node::Element(inner) => write_mathml(inner, out),
            Node::Text(text) => out.plain(text.trim()),
        }
    }
    out.raw(&format!("</{name}>"));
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
        "t" => element.text().into_owned(),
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
