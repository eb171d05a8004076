//! Spells the numbers of list items in other systems than the decimal one.

/// In capitals, from 1 to 3,999.
pub(crate) fn roman(number: usize) -> Option<String> {
    let places = [
        *["", "M", "MM", "MMM"].get(number / 1000)?,
        ["", "C", "CC", "CCC", "CD", "D", "DC", "DCC", "DCCC", "CM"][number / 100 % 10],
        ["", "X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX", "XC"][number / 10 % 10],
        ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"][number % 10],
    ];
    (number > 0).then(|| places.concat())
}

/// From 1 to 99.
pub(crate) fn han(number: usize) -> Option<String> {
    let digits = ["", "一", "二", "三", "四", "五", "六", "七", "八", "九"];
    let units = digits[number % 10];
    match number {
        1..10 => Some(units.into()),
        10..20 => Some(format!("十{units}")),
        20..100 => Some(format!("{}十{units}", digits[number / 10])),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_spelled_only_within_each_range() {
        let spelled = [0, 1994, 3999, 4000].map(|number| roman(number).unwrap_or_default());
        assert_eq!(spelled, ["", "MCMXCIV", "MMMCMXCIX", ""]);
        let spelled = [0, 3, 10, 12, 40, 99, 100].map(|number| han(number).unwrap_or_default());
        assert_eq!(spelled, ["", "三", "十", "十二", "四十", "九十九", ""]);
    }
}
