//! The labels of list items, and the numerals that they are spelled in.

use crate::numerals::{han, roman};

/// The deepest list that Office writes.
pub(super) const MAX_LIST_DEPTH: usize = 9;

#[derive(Clone, PartialEq)]
pub(super) enum Label {
    Bullet,
    /// As in a Markdown list.
    Number(usize),
    /// Such as `2.1` or `(b)`.
    Text(String),
}

impl Label {
    /// The label that reads as `text`.
    pub fn of(text: &str) -> Option<Self> {
        let text = text.trim();
        let digits = text.strip_suffix('.').unwrap_or_default();
        match digits.parse::<usize>() {
            Ok(number @ ..100_000_000) if number.to_string() == digits => {
                Some(Self::Number(number))
            }
            _ => (!text.is_empty()).then(|| Self::Text(text.to_owned())),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Numerals {
    #[default]
    Decimal,
    TwoDigits,
    Ordinal,
    Roman {
        upper: bool,
    },
    /// After the last letter come `aa`, `bb` and so on.
    Letters(&'static str),
    /// After the last sign come decimal numbers.
    Signs(&'static str),
    Chinese,
    Bullet,
    None,
}

/// Each kind's codes in DOC, and its names in DOCX and OpenDocument.
#[rustfmt::skip]
const KINDS: [(&[usize], &[&str], Numerals); 21] = [
    (&[1], &["upperRoman", "I"], Numerals::Roman { upper: true }),
    (&[2], &["lowerRoman", "i"], Numerals::Roman { upper: false }),
    (&[3], &["upperLetter", "A"], Numerals::Letters("ABCDEFGHIJKLMNOPQRSTUVWXYZ")),
    (&[4], &["lowerLetter", "a"], Numerals::Letters("abcdefghijklmnopqrstuvwxyz")),
    (&[5], &["ordinal", "1st"], Numerals::Ordinal),
    (&[22], &["decimalZero", "01"], Numerals::TwoDigits),
    (&[23], &["bullet"], Numerals::Bullet),
    (&[255], &["none", ""], Numerals::None),
    (&[58], &["russianLower", "а"], Numerals::Letters("абвгдежзиклмнопрстуфхцчшщыэюя")),
    (&[59], &["russianUpper", "А"], Numerals::Letters("АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ")),
    (&[60], &["α"], Numerals::Letters("αβγδεζηθικλμνξοπρστυφχψω")),
    (&[47], &["hebrew2", "א"], Numerals::Signs("אבגדהוזחטיכלמנסעפצקרשת")),
    (&[46], &["arabicAlpha", "أ"], Numerals::Signs("أبتثجحخدذرزسشصضطظعغفقكلمنهوي")),
    (&[48], &["arabicAbjad"], Numerals::Signs("أبجدهوزحطيكلمنسعفصقرشتثخذضظغ")),
    (&[18, 28], &["decimalEnclosedCircle", "decimalEnclosedCircleChinese", "①"], Numerals::Signs("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳")),
    (&[11, 33, 35, 37, 39], &["japaneseCounting", "chineseCounting", "chineseCountingThousand", "taiwaneseCounting", "taiwaneseCountingThousand", "一"], Numerals::Chinese),
    (&[30], &["ideographTraditional", "甲"], Numerals::Signs("甲乙丙丁戊己庚辛壬癸")),
    (&[12, 20], &["aiueo", "aiueoFullWidth", "ア"], Numerals::Signs("アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン")),
    (&[13, 21], &["iroha", "irohaFullWidth", "イ"], Numerals::Signs("イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセス")),
    (&[24], &["ganada", "가"], Numerals::Signs("가나다라마바사아자차카타파하")),
    (&[25], &["chosung", "ㄱ"], Numerals::Signs("ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ")),
];

impl Numerals {
    pub fn numbered(code: usize) -> Self {
        let kind = KINDS.iter().find(|(codes, ..)| codes.contains(&code));
        kind.map_or(Self::Decimal, |kind| kind.2)
    }

    /// OpenDocument names some by their first few, as in `①, ②, ③, ...`.
    pub fn named(name: &str) -> Self {
        let name = name.split(',').next().unwrap_or_default();
        let kind = KINDS.iter().find(|(_, names, _)| names.contains(&name));
        kind.map_or(Self::Decimal, |kind| kind.2)
    }

    pub fn spell(self, number: usize) -> String {
        let spelled = match (self, number) {
            (Self::Bullet | Self::None, _) => Some(String::new()),
            (Self::TwoDigits, _) => Some(format!("{number:02}")),
            (Self::Ordinal, _) => Some(match (number % 10, number % 100 / 10 == 1) {
                (last @ 1..=3, false) => format!("{number}{}", ["st", "nd", "rd"][last - 1]),
                _ => format!("{number}th"),
            }),
            (Self::Roman { upper: true }, _) => roman(number),
            (Self::Roman { upper: false }, _) => roman(number).map(|text| text.to_lowercase()),
            (Self::Letters(letters), 1..=780) => {
                let count = letters.chars().count();
                let letter = letters.chars().nth((number - 1) % count);
                letter.map(|letter| letter.to_string().repeat(number.div_ceil(count)))
            }
            (Self::Signs(signs), 1..) => signs.chars().nth(number - 1).map(String::from),
            (Self::Chinese, _) => han(number),
            _ => None,
        };
        spelled.unwrap_or_else(|| number.to_string())
    }
}
