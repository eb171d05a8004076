//! What an RTF group inherits from the one round it.

use crate::office::look::{Look, Script};
use crate::office::notes::NoteKind;

/// Where a group's text goes.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Destination {
    #[default]
    Text,
    /// Nowhere, and its groups are not read.
    Skipped,
    /// Nowhere, but its groups may hold text.
    Wrapper,
    Fonts,
    Styles,
    ListLabel,
    Equation,
    Title,
    Author,
    Created,
    CommentAuthor,
    FormField,
    FormEntry,
    PropertyName,
    PropertyValue,
}

/// What the end of a group completes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Field,
    Destination,
    Note(NoteKind),
    Margin,
    TextBox,
}

#[derive(Clone, Copy, Default)]
pub(super) struct ParagraphState {
    pub style: i32,
    pub outline: Option<usize>,
    pub is_listed: bool,
    pub depth: usize,
    /// How many tables are round it.
    pub tables: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct State {
    pub destination: Destination,
    pub ending: Option<Ending>,
    pub look: Look,
    pub is_deleted: bool,
    pub font: Option<i32>,
    /// How many characters follow a `\u`, for readers that don't know it.
    pub fallback: usize,
    pub paragraph: ParagraphState,
}

impl State {
    /// Applies a word that formats characters or paragraphs. Other words change nothing.
    pub fn format(&mut self, word: &str, number: Option<i32>) {
        let is_on = number != Some(0);
        let count = usize::try_from(number.unwrap_or(0)).unwrap_or(0);
        let (look, paragraph) = (&mut self.look, &mut self.paragraph);
        match word {
            "plain" => (*look, self.is_deleted, self.font) = (Look::default(), false, None),
            "b" => look.bold = is_on,
            "i" => look.italic = is_on,
            "strike" | "striked" => look.struck = is_on,
            "v" => look.hidden = is_on,
            // In half points.
            "fs" => look.hidden |= matches!(count, 1..=2),
            "super" | "sub" if is_on => look.script = Script::named(word),
            "super" | "sub" | "nosupersub" => look.script = Script::Normal,
            "up" => look.script = Script::Normal.moved(number.unwrap_or(6)),
            "dn" => look.script = Script::Normal.moved(-number.unwrap_or(6)),
            "deleted" => self.is_deleted = is_on,
            "f" => self.font = number,
            "uc" => self.fallback = count,
            "pard" => *paragraph = ParagraphState::default(),
            "s" => paragraph.style = number.unwrap_or(0),
            "outlinelevel" => paragraph.outline = (count < 9).then_some(count + 1),
            "ls" => paragraph.is_listed = is_on,
            "ilvl" => paragraph.depth = count,
            "intbl" => paragraph.tables = paragraph.tables.max(1),
            "itap" => paragraph.tables = count,
            _ => {}
        }
    }
}

/// The destination that a word opens.
pub(super) fn destination(word: &str) -> Option<Destination> {
    Some(match word {
        "fonttbl" => Destination::Fonts,
        "stylesheet" => Destination::Styles,
        "listtext" | "pntext" => Destination::ListLabel,
        "mmath" => Destination::Equation,
        "title" => Destination::Title,
        "author" => Destination::Author,
        "creatim" => Destination::Created,
        "atnauthor" => Destination::CommentAuthor,
        "formfield" => Destination::FormField,
        "ffl" => Destination::FormEntry,
        "sn" => Destination::PropertyName,
        "sv" => Destination::PropertyValue,
        "info" | "pict" | "picprop" | "shppict" | "shp" | "shpgrp" | "shpinst" | "sp"
        | "object" | "nesttableprops" | "do" => Destination::Wrapper,
        // These repeat what is beside them for older readers, or are no part of the text.
        "colortbl" | "nonshppict" | "shprslt" | "nonesttables" | "xe" | "tc" | "txe" | "pn"
        | "ftnsep" | "ftnsepc" | "aftnsep" | "aftnsepc" | "listtable" | "listoverridetable"
        | "revtbl" | "mmathPict" | "NeXTGraphic" => Destination::Skipped,
        _ => return None,
    })
}

/// The character that a word stands for.
pub(super) fn character(word: &str) -> Option<&'static str> {
    Some(match word {
        "tab" => "\t",
        "~" => "\u{a0}",
        "_" => "-",
        "emdash" => "—",
        "endash" => "–",
        "emspace" | "enspace" | "qmspace" => " ",
        "bullet" => "•",
        "lquote" => "‘",
        "rquote" => "’",
        "ldblquote" => "“",
        "rdblquote" => "”",
        "zwj" => "\u{200d}",
        "zwnj" => "\u{200c}",
        _ => return None,
    })
}
