//! The text of a code block.

use super::scripts::{Script, lowered_digits};
use crate::html::dom::{Dom, Look, NodeId, Step};
use crate::html::names::Tag;

/// The code as a browser lays it out, without blank lines at its ends.
pub(super) fn text(dom: &Dom, pre: NodeId) -> String {
    let mut code = String::new();
    // Highlighters make each line an element, with or without a line break of its own.
    let mut line_ended = false;
    // The element that is raised, lowered or struck.
    let mut marked: Option<(NodeId, Script)> = None;
    for step in dom.walk(pre) {
        let (Step::Enter(node) | Step::Leave(node)) = step;
        if let Step::Enter(_) = step
            && marked.is_none()
            && !dom.tag(node).is_text()
        {
            marked = marks(dom, node, &code).map(|script| (node, script));
            if let Some((_, Script::Marks(open, _))) = marked {
                code.push_str(open);
            }
        } else if let Some((_, Script::Marks(_, close))) = marked.take_if(|(open, _)| *open == node)
        {
            code.push_str(close);
        }
        match (step, dom.tag(node)) {
            (Step::Enter(_), Tag::Br) => {
                code.push('\n');
                line_ended = false;
            }
            (Step::Enter(_), tag) if tag.is_text() => {
                let text = dom.text(node);
                if matches!(
                    dom.tag(dom.parent(node)),
                    Tag::Table | Tag::RowGroup | Tag::Tr
                ) {
                    continue;
                }
                if std::mem::take(&mut line_ended) && !text.starts_with('\n') {
                    code.push('\n');
                }
                match marked {
                    Some((_, Script::LoweredDigits)) => code.push_str(&lowered_digits(text)),
                    _ => code.push_str(text),
                }
            }
            (Step::Enter(_), _)
                if is_line(dom, node) && dom.end(node) == node + 1 && line_ended =>
            {
                code.push('\n');
            }
            _ if is_line(dom, node) => line_ended |= !code.is_empty() && !code.ends_with('\n'),
            _ => {}
        }
    }
    let code = if code.contains('\u{A0}') {
        code.replace('\u{A0}', " ")
    } else {
        code
    };
    let blank_start = code.len() - code.trim_start().len();
    let start = code[..blank_start].rfind('\n').map_or(0, |at| at + 1);
    code[start..].trim_end().to_owned()
}

fn marks(dom: &Dom, node: NodeId, code: &str) -> Option<Script> {
    let (tag, look) = (dom.tag(node), dom.look(node));
    if tag == Tag::Del || look.has(Look::STRUCK) {
        // A line of a diff has its own mark.
        let text = dom
            .descendants(node)
            .take(8)
            .map(|inner| dom.text(inner))
            .find(|text| !text.is_empty())?;
        (!text.starts_with('-') && !is_line(dom, node)).then_some(Script::Marks("~~", "~~"))
    } else if matches!(tag, Tag::Sup | Tag::Sub) || look.has(Look::RAISED | Look::LOWERED) {
        Script::of(dom, node, code.chars().next_back(), "")
    } else {
        None
    }
}

fn is_line(dom: &Dom, node: NodeId) -> bool {
    match dom.tag(node) {
        Tag::Div | Tag::P | Tag::Li | Tag::Tr | Tag::Pre | Tag::Lines => true,
        Tag::Span | Tag::Code => dom
            .classes(node)
            .any(|class| matches!(class, "line" | "code-line" | "token-line")),
        _ => false,
    }
}
