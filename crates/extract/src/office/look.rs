//! How a run of text is set, as far as that carries meaning.

use std::borrow::Cow;

use crate::symbols::SymbolFont;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Script {
    #[default]
    Normal,
    Raised,
    Lowered,
}

impl Script {
    /// By its code in the binary formats.
    pub fn numbered(code: usize) -> Self {
        match code {
            1 => Self::Raised,
            2 => Self::Lowered,
            _ => Self::Normal,
        }
    }

    pub fn named(name: &str) -> Self {
        match name {
            "superscript" | "super" => Self::Raised,
            "subscript" | "sub" => Self::Lowered,
            _ => Self::Normal,
        }
    }

    /// By a shift in percent of the font's size. A small one only lines text up.
    pub fn shifted(percent: i32) -> Self {
        match percent {
            15.. => Self::Raised,
            ..=-8 => Self::Lowered,
            _ => Self::Normal,
        }
    }

    /// After a shift in half points, which Word keeps apart from superscripts and subscripts.
    pub fn moved(self, half_points: i32) -> Self {
        match half_points {
            4.. => Self::Raised,
            ..=-4 => Self::Lowered,
            _ => self,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Look {
    pub bold: bool,
    pub italic: bool,
    pub struck: bool,
    pub script: Script,
    pub code: bool,
    pub hidden: bool,
    pub font: Option<SymbolFont>,
}

impl Look {
    /// What runs inherit from a paragraph's style, where bold and italics are not emphasis.
    pub fn of_paragraph(self) -> Self {
        Self {
            bold: false,
            italic: false,
            code: false,
            ..self
        }
    }

    /// For words of ours that stand where this text does.
    pub fn plain(self) -> Self {
        Self {
            hidden: self.hidden,
            ..Self::default()
        }
    }

    /// The characters that a reader sees. Controls are left out, and the codes of an unknown
    /// symbol font are marked as unread.
    pub fn shown(self, text: &str) -> Cow<'_, str> {
        let is_control = |c| matches!(c, '\0'..='\x08' | '\x0e'..='\x1f');
        let text: Cow<'_, str> = self
            .font
            .map_or(text.into(), |font| font.decode(text).into());
        if !text.contains(|c| is_symbol_code(c) || is_control(c)) {
            return text;
        }
        let text = text.replace(is_control, "");
        text.replace(is_symbol_code, "\u{fffd}").into()
    }

    /// Slides give a run a second font, which draws only the private-use codes.
    pub fn with_signs(self, text: &str, signs: Option<SymbolFont>) -> String {
        let sign = |character| match is_symbol_code(character) && self.font.is_none() {
            true => Self::symbol(signs, character as usize),
            false => character,
        };
        text.chars().map(sign).collect()
    }

    /// One character of a symbol font, by its code.
    pub fn symbol(font: Option<SymbolFont>, code: usize) -> char {
        let code = u32::try_from(code).unwrap_or(u32::MAX);
        font.and_then(|font| font.sign(code))
            .or(char::from_u32(code))
            .unwrap_or(char::REPLACEMENT_CHARACTER)
    }
}

/// Windows keeps the codes of symbol fonts in this private-use range.
fn is_symbol_code(character: char) -> bool {
    matches!(character, '\u{f020}'..='\u{f0ff}')
}

/// Whether a style of this name marks source code.
pub(super) fn names_code(style: &str) -> bool {
    const NAMES: [&str; 6] = [
        "sourcecode",
        "sourcetext",
        "preformatted",
        "verbatim",
        "codeblock",
        "htmlcode",
    ];
    let style = style
        .to_ascii_lowercase()
        .replace("_20_", "")
        .replace(' ', "");
    style == "code" || NAMES.iter().any(|name| style.contains(name))
}

/// The level of Word's heading style of this name. Built-in names are English in every language.
pub(super) fn names_heading(style: &str) -> Option<usize> {
    match style.to_ascii_lowercase().as_str() {
        "title" => Some(1),
        name => name.strip_prefix("heading")?.trim().parse().ok(),
    }
}
