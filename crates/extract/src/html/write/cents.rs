//! Tells the raised cents of a price from a power or a note's number.

const CURRENCIES: [char; 8] = ['$', '€', '£', '¥', '₹', '₽', '₺', '₪'];
/// A price tag has few words before it.
const MAX_TAG_BYTES: usize = 60;
const MAX_AMOUNT_BYTES: usize = 16;

/// What goes between the line so far and its `raised` text, if that is cents.
pub(super) fn point(line: &str, raised: &str, after: &str) -> Option<&'static str> {
    let digits = raised.trim_end_matches(CURRENCIES).trim_end();
    if digits.len() != 2 || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let is_figure = |byte: &u8| byte.is_ascii_digit() || b".,".contains(byte);
    let figures = line.bytes().rev().take(MAX_AMOUNT_BYTES);
    let (before, amount) = line.split_at(line.len() - figures.take_while(is_figure).count());
    let is_price = before.trim_end().ends_with(CURRENCIES)
        || raised.ends_with(CURRENCIES)
        || starts_with_unit(after);
    let whole = amount.strip_suffix(['.', ',']).unwrap_or(amount);
    let mut groups = whole.split(['.', ',']);
    let is_whole = !groups.next()?.is_empty() && groups.all(|group| group.len() == 3);
    // Powers and notes have low numbers, as in $10^12.
    let may_be_other = ("10".."49").contains(&digits)
        && (matches!(whole, "2" | "10") || before.len() > MAX_TAG_BYTES);
    match is_price && is_whole && !may_be_other {
        false => None,
        true if whole != amount => Some(""),
        true if whole.contains('.') => Some(","),
        true => Some("."),
    }
}

/// A currency's sign that isn't the start of the next price.
fn starts_with_unit(text: &str) -> bool {
    let rest = text.trim_start().strip_prefix(CURRENCIES);
    rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}
