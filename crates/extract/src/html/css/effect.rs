//! What declarations do to an element, as bits that the cascade settles one by one.

use crate::symbols::SymbolFont;

/// The ways of hiding. They are the lowest eight bits of an [`Effect`].
pub(in crate::html) struct Means;

impl Means {
    pub const DISPLAY: u8 = 1;
    pub const VISIBILITY: u8 = 1 << 1;
    pub const OPACITY: u8 = 1 << 2;
    pub const FONT_SIZE: u8 = 1 << 3;
    pub const BOX_SIZE: u8 = 1 << 4;
    pub const POSITION: u8 = 1 << 5;
    pub const COLOR: u8 = 1 << 6;
    /// A descendant can undo these.
    pub const INHERITED: u8 = Self::VISIBILITY | Self::FONT_SIZE | Self::COLOR;
}

/// The other bits. The first three are fields that hold a number.
pub(in crate::html) struct Property;

impl Property {
    pub const LIST_STYLE: u64 = 0b1111 << 8;
    /// The list style of a counter in generated content.
    pub const COUNTER: u64 = 0b1111 << 12;
    pub const FONT: u64 = 0b111 << 16;
    pub const BLOCK: u64 = 1 << 19;
    /// Its children are flex or grid items.
    pub const ITEMS: u64 = 1 << 20;
    pub const CELL: u64 = 1 << 21;
    pub const INLINE_BLOCK: u64 = 1 << 22;
    pub const FLOAT: u64 = 1 << 23;
    pub const ABSOLUTE: u64 = 1 << 24;
    pub const MARGIN: u64 = 1 << 25;
    pub const SUPER: u64 = 1 << 26;
    pub const SUB: u64 = 1 << 27;
    /// Aligned to the top of its line or box.
    pub const TOP: u64 = 1 << 28;
    pub const SHIFTED_UP: u64 = 1 << 29;
    pub const SHIFTED_DOWN: u64 = 1 << 30;
    pub const SMALL: u64 = 1 << 31;
    pub const STRUCK: u64 = 1 << 32;
    pub const KEEPS_LINES: u64 = 1 << 33;
    /// `visibility: collapse`, which takes a table's column away.
    pub const COLLAPSED: u64 = 1 << 34;
    /// Drawn as generated content.
    pub const TICK: u64 = 1 << 35;
    pub const CROSS: u64 = 1 << 36;

    /// Its children take its place among its parent's.
    pub const CONTENTS: u64 = 1 << 37;

    pub const DISPLAY: u64 =
        Self::CONTENTS | Self::BLOCK | Self::ITEMS | Self::CELL | Self::INLINE_BLOCK;
    pub const SHIFTS: u64 = Self::TOP | Self::SHIFTED_UP | Self::SHIFTED_DOWN;
    /// These say nothing new about an element that starts a line by its tag.
    pub const INLINE_ONLY: u64 = Self::DISPLAY & !(Self::ITEMS | Self::CONTENTS)
        | Self::FLOAT
        | Self::ABSOLUTE
        | Self::MARGIN
        | Self::SUPER
        | Self::SUB
        | Self::SHIFTS
        | Self::SMALL;
}

const FONTS: [SymbolFont; 6] = {
    use SymbolFont::*;
    [
        Symbol,
        Wingdings,
        Wingdings2,
        Wingdings3,
        Webdings,
        ZapfDingbats,
    ]
};

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::html) struct Effect {
    /// The bits that are declared, whether on or off.
    pub declared: u64,
    pub on: u64,
    pub important: u64,
}

impl Effect {
    #[inline]
    pub fn hides(self) -> u8 {
        self.on as u8
    }

    #[inline]
    pub fn shows(self) -> u8 {
        (self.declared & !self.on) as u8
    }

    #[inline]
    pub fn has(self, bits: u64) -> bool {
        self.on & bits != 0
    }

    pub fn field(self, field: u64) -> u16 {
        ((self.on & field) >> field.trailing_zeros()) as u16
    }

    /// The font of the element's text, given its parent's.
    #[inline]
    pub fn font(self, inherited: Option<SymbolFont>) -> Option<SymbolFont> {
        match self.declared & Property::FONT {
            0 => inherited,
            _ => Some(FONTS[usize::from(self.field(Property::FONT).checked_sub(1)?)]),
        }
    }

    /// Declares `bits`, of which those in `on` are on.
    #[inline]
    pub fn choose(&mut self, bits: u64, on: u64) {
        self.declared |= bits;
        self.on = self.on & !bits | on & bits;
    }

    pub fn set(&mut self, bits: impl Into<u64>, is_on: bool) {
        self.choose(bits.into(), if is_on { u64::MAX } else { 0 });
    }

    pub fn set_field(&mut self, field: u64, number: u64) {
        self.choose(field, number << field.trailing_zeros());
    }

    pub fn set_font(&mut self, family: &str) {
        let place =
            SymbolFont::named(family).and_then(|font| FONTS.iter().position(|&f| f == font));
        self.set_field(Property::FONT, place.map_or(0, |place| place as u64 + 1));
    }

    /// Applies declarations that rank higher.
    #[inline]
    pub fn cascade(&mut self, later: Self) {
        self.choose(
            later.declared & (later.important | !self.important),
            later.on,
        );
        self.important |= later.important;
    }
}
