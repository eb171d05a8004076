//! What styles do to an element, as far as that changes what its text says.

/// A set of the bits below, and a [`ListStyle`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::html) struct Look(pub u16);

impl Look {
    /// On a line of its own.
    pub const BLOCK: u16 = 1 << 4;
    /// In a box beside its neighbours, as a flex item is, or set off by a margin.
    pub const BOXED: u16 = 1 << 5;
    /// An inline block, or a class that only an unread sheet can explain.
    pub const MAYBE_BOXED: u16 = 1 << 6;
    pub const STRUCK: u16 = 1 << 7;
    pub const RAISED: u16 = 1 << 8;
    pub const LOWERED: u16 = 1 << 9;
    /// The sheet draws this sign before or after the element.
    pub const TICK: u16 = 1 << 10;
    pub const CROSS: u16 = 1 << 11;
    /// A table's column that is taken away.
    pub const COLLAPSED: u16 = 1 << 12;
    /// One character of a number.
    pub const DIGIT: u16 = 1 << 13;
    pub const LIST_STYLE: u16 = 0b1111;

    #[inline]
    pub fn has(self, bits: u16) -> bool {
        self.0 & bits != 0
    }

    pub fn list_style(self) -> Option<ListStyle> {
        let place = (self.0 & Self::LIST_STYLE).checked_sub(1)?;
        ListStyle::ALL.get(usize::from(place)).copied()
    }
}

/// How a list labels its items.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::html) enum ListStyle {
    Bullet = 1,
    Unlabelled,
    Decimal,
    LeadingZero,
    LowerLatin,
    UpperLatin,
    LowerRoman,
    UpperRoman,
    LowerGreek,
    Han,
    Hiragana,
    HiraganaIroha,
    Katakana,
    KatakanaIroha,
}

impl ListStyle {
    const ALL: [Self; 14] = {
        use ListStyle::*;
        [
            Bullet,
            Unlabelled,
            Decimal,
            LeadingZero,
            LowerLatin,
            UpperLatin,
            LowerRoman,
            UpperRoman,
            LowerGreek,
            Han,
            Hiragana,
            HiraganaIroha,
            Katakana,
            KatakanaIroha,
        ]
    };

    /// By the value of a `type` attribute or of `list-style-type`.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "disc" | "circle" | "square" => Self::Bullet,
            "none" => Self::Unlabelled,
            "1" | "decimal" | "arabic-indic" | "persian" | "devanagari" | "thai" => Self::Decimal,
            "decimal-leading-zero" => Self::LeadingZero,
            "a" | "lower-alpha" | "lower-latin" => Self::LowerLatin,
            "A" | "upper-alpha" | "upper-latin" => Self::UpperLatin,
            "i" | "lower-roman" => Self::LowerRoman,
            "I" | "upper-roman" => Self::UpperRoman,
            "lower-greek" => Self::LowerGreek,
            "cjk-ideographic"
            | "japanese-informal"
            | "simp-chinese-informal"
            | "trad-chinese-informal" => Self::Han,
            "hiragana" => Self::Hiragana,
            "hiragana-iroha" => Self::HiraganaIroha,
            "katakana" => Self::Katakana,
            "katakana-iroha" => Self::KatakanaIroha,
            _ => return None,
        })
    }
}
