//! Measures of text that hold in any language.

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Ending {
    Ellipsis,
    None,
    Colon,
    Exclamation,
    Question,
    Stop,
}

impl Ending {
    pub fn of(text: &str) -> Self {
        let text = text.trim_end_matches(['"', '”', '“', '»', '«', '」', ')', ']', '）', ' ']);
        match text.chars().next_back() {
            Some('…') => Self::Ellipsis,
            Some('.') if text.ends_with("...") => Self::Ellipsis,
            Some(':' | '：') => Self::Colon,
            Some('!' | '！') => Self::Exclamation,
            Some('?' | '？' | '؟') => Self::Question,
            Some('.' | '。' | '।' | '۔' | '։' | '።') => Self::Stop,
            _ => Self::None,
        }
    }
}

/// Chinese and Japanese get a word for every two characters.
pub(super) fn count_words(text: &str) -> u32 {
    let bytes = text.as_bytes();
    let in_word = |byte: u8| byte.is_ascii_alphanumeric() | (byte >= 0x80);
    let starts = bytes
        .iter()
        .zip(&bytes[1..])
        .filter(|&(&a, &b)| !in_word(a) & in_word(b))
        .count();
    let unspaced = bytes
        .iter()
        .filter(|byte| (0xE3..=0xE9).contains(*byte))
        .count();
    // Thai and Lao have about five letters to a word.
    let thai = if text.is_ascii() {
        0
    } else {
        text.matches(|c| ('\u{E00}'..='\u{EFF}').contains(&c))
            .count()
    };
    (starts + usize::from(in_word(bytes[0])) + unspaced / 2 + thai / 5) as u32
}

pub(super) fn has_price(text: &str) -> bool {
    let has_sign =
        text.contains('$') || (!text.is_ascii() && text.contains(['€', '£', '¥', '￥', '₹']));
    has_sign && text.bytes().any(|byte| byte.is_ascii_digit())
}
