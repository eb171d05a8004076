//! What an RTF file declares before its text: code page, fonts, styles and properties.

use encoding_rs::Encoding;
use rustc_hash::FxHashMap;

use super::state::{Destination, State};
use crate::document::Properties;
use crate::office::binary::code_page;
use crate::office::look::{self, Look};
use crate::symbols::SymbolFont;

#[derive(Clone, Copy, Default)]
struct Font {
    code_page: Option<usize>,
    symbols: Option<SymbolFont>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Style {
    pub heading: Option<usize>,
    pub is_code: bool,
    pub look: Look,
}

#[derive(Default)]
pub(super) struct Header {
    code_page: usize,
    default_font: i32,
    fonts: FxHashMap<i32, Font>,
    styles: FxHashMap<i32, Style>,
    /// The year, month and day.
    created: [i32; 3],
    pub properties: Properties,
}

impl Header {
    pub fn word(&mut self, word: &str, number: i32, state: &State) {
        let mut set_code_page = |page| {
            self.fonts
                .entry(state.font.unwrap_or(0))
                .or_default()
                .code_page = page
        };
        match (state.destination, word) {
            (_, "ansicpg") => self.code_page = number as usize,
            (_, "mac") => self.code_page = 10_000,
            (_, "deff") => self.default_font = number,
            (Destination::Fonts, "cpg") => set_code_page(Some(number as usize)),
            (Destination::Fonts, "fcharset") => set_code_page(code_page_of_charset(number)),
            (Destination::Created, "yr") => self.created[0] = number,
            (Destination::Created, "mo") => self.created[1] = number,
            (Destination::Created, "dy") => self.created[2] = number,
            _ => {}
        }
    }

    /// The name that ends an entry in the table of fonts or styles.
    pub fn name(&mut self, name: &str, state: &State) {
        if state.destination == Destination::Fonts {
            self.fonts
                .entry(state.font.unwrap_or(0))
                .or_default()
                .symbols = SymbolFont::named(name);
            return;
        }
        let style = Style {
            heading: look::names_heading(name.trim()).or(state.paragraph.outline),
            is_code: look::names_code(name),
            look: state.look,
        };
        self.styles.insert(state.paragraph.style, style);
    }

    fn font(&self, state: &State) -> Font {
        let font = self.fonts.get(&state.font.unwrap_or(self.default_font));
        font.copied().unwrap_or_default()
    }

    pub fn symbols(&self, state: &State) -> Option<SymbolFont> {
        self.font(state).symbols
    }

    pub fn encoding(&self, state: &State) -> &'static Encoding {
        let font = self.font(state);
        code_page(
            font.symbols
                .map_or(font.code_page.unwrap_or(self.code_page), |_| 1252),
        )
    }

    pub fn style(&self, state: &State) -> Style {
        self.styles
            .get(&state.paragraph.style)
            .copied()
            .unwrap_or_default()
    }

    pub fn into_properties(self) -> Properties {
        let published = match self.created {
            [year @ 1970..=9999, month @ 1..=12, day @ 1..=31] => {
                Some(format!("{year}-{month:02}-{day:02}"))
            }
            _ => None,
        };
        Properties {
            published,
            ..self.properties
        }
    }
}

fn code_page_of_charset(charset: i32) -> Option<usize> {
    Some(match charset {
        77 => 10_000,
        128 => 932,
        129 => 949,
        134 => 936,
        136 => 950,
        161 => 1253,
        162 => 1254,
        163 => 1258,
        177 => 1255,
        178 => 1256,
        186 => 1257,
        204 => 1251,
        222 => 874,
        238 => 1250,
        _ => return None,
    })
}
