//! Word's fields, in DOCX, DOC and RTF: an instruction, then the result that a reader sees.

use super::look::Look;
use super::markup::Markup;
use crate::symbols::SymbolFont;

const MAX_NESTING: usize = 64;

#[derive(Default)]
struct Field {
    instruction: String,
    in_result: bool,
    /// Whether the result has any text.
    is_shown: bool,
    is_link: bool,
    /// What a tick box or drop-down shows, in place of any result.
    choice: Option<String>,
}

/// The fields that are open at a place in the text.
#[derive(Default)]
pub(super) struct Fields {
    open: Vec<Field>,
    /// Whether a page number has been among them.
    pub counts_pages: bool,
}

pub(super) fn tick_box(is_ticked: bool) -> &'static str {
    if is_ticked { "☒" } else { "☐" }
}

/// What a form field shows in DOC and RTF, which give its kind and its result as codes.
pub(super) fn choice(
    kind: usize,
    result: usize,
    default: usize,
    entries: &[String],
) -> Option<String> {
    const UNSET: usize = 25;
    let chosen = if result == UNSET { default } else { result };
    match kind {
        1 => Some(tick_box(chosen != 0).into()),
        2 => entries.get(chosen).cloned(),
        _ => None,
    }
}

impl Fields {
    pub fn begin(&mut self) {
        if self.open.len() < MAX_NESTING {
            self.open.push(Field::default());
        }
    }

    pub fn choose(&mut self, choice: Option<String>) {
        if let Some(field) = self.open.last_mut() {
            field.choice = choice.or(field.choice.take());
        }
    }

    /// Whether text here is kept from the reader.
    pub fn in_instruction(&self) -> bool {
        let hides = |field: &Field| !field.in_result || field.choice.is_some();
        self.open.iter().any(hides)
    }

    /// Writes text, unless it belongs to an instruction, as a nested field's result can.
    pub fn text(&mut self, text: &str, look: Look, out: &mut Markup) {
        if !self.in_instruction() {
            out.text(text, look);
            self.open
                .iter_mut()
                .for_each(|field| field.is_shown |= !text.is_empty());
        } else if let Some(field) = self.open.iter_mut().rfind(|field| !field.in_result) {
            field.instruction.push_str(text);
        }
    }

    pub fn separate(&mut self, out: &mut Markup) {
        let Some(mut field) = self.open.pop() else {
            return;
        };
        if !field.in_result && !self.in_instruction() {
            let words = words(&field.instruction);
            if let Some(target) = link_target(&words) {
                out.open_link(&target);
                field.is_link = true;
            }
        }
        field.in_result = true;
        self.open.push(field);
    }

    pub fn end(&mut self, look: Look, out: &mut Markup) {
        let Some(field) = self.open.pop() else {
            return;
        };
        let words = words(&field.instruction);
        let name = words.first().map(|name| name.to_ascii_uppercase());
        let rest = |from| words.get(from..).unwrap_or_default().join(" ");
        let shown = match (field.choice, name.as_deref(), field.is_shown) {
            (Some(choice), ..) => Some(choice),
            (_, Some("SYMBOL"), false) => symbol(&words).map(String::from),
            (_, Some("MACROBUTTON" | "GOTOBUTTON"), false) => Some(rest(2)),
            (_, Some("FORMCHECKBOX"), _) => Some("[Tick box, not read]".into()),
            (_, Some("EQ"), false) => Some(format!("[Equation: {}]", rest(1))),
            _ => None,
        };
        self.text(&shown.unwrap_or_default(), Look { font: None, ..look }, out);
        match name.as_deref() {
            Some("PAGE") => self.counts_pages = true,
            Some("EMBED") if !self.in_instruction() => out.unread_object(look),
            _ if field.is_link => out.close_link(),
            _ => {}
        }
    }

    /// Drops an instruction that never ended, so that it can't swallow the rest of the text.
    pub fn end_paragraph(&mut self) {
        self.open
            .retain(|field| field.in_result && field.choice.is_none());
    }
}

/// An instruction's words. Quotes hold several together.
fn words(instruction: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, piece) in instruction.split(['"', '“', '”']).enumerate() {
        match index % 2 {
            0 => words.extend(piece.split_whitespace()),
            _ => words.push(piece),
        }
    }
    words
}

fn switch<'a>(words: &[&'a str], name: &str) -> Option<&'a str> {
    let found = words.windows(2).find(|pair| pair[0] == name);
    found.map(|pair| pair[1])
}

fn link_target(words: &[&str]) -> Option<String> {
    if !words.first()?.eq_ignore_ascii_case("HYPERLINK") {
        return None;
    }
    let is_address =
        |pair: &&[&str]| !["\\l", "\\o", "\\t"].contains(&pair[0]) && !pair[1].starts_with('\\');
    let address = words.windows(2).find(is_address)?[1];
    Some(with_fragment(address, switch(words, "\\l")))
}

/// Office keeps a link's fragment apart from its address.
pub(super) fn with_fragment(address: &str, fragment: Option<&str>) -> String {
    match fragment {
        None | Some("") => address.to_owned(),
        Some(fragment) => format!("{address}#{fragment}"),
    }
}

fn symbol(words: &[&str]) -> Option<char> {
    let code = match words.get(1)?.strip_prefix("0x") {
        Some(digits) => usize::from_str_radix(digits, 16),
        None => words[1].parse(),
    };
    let font = switch(words, "\\f").and_then(SymbolFont::named);
    Some(Look::symbol(font, code.ok()?))
}
