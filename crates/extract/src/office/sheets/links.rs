//! Finds where a cell leads, in a formula or in a link object.

use encoding_rs::UTF_16LE;

use crate::office::binary::{Reader, decode_terminated};
use crate::office::fields::with_fragment;

/// The target of a `HYPERLINK` formula, where that is a plain string, and its other argument.
pub(super) fn formula_arguments(formula: &str) -> Option<(&str, &str)> {
    let call = formula.trim_start_matches("of:").trim_start_matches('=');
    let (target, rest) = call.strip_prefix("HYPERLINK(\"")?.split_once('"')?;
    match rest.strip_suffix(')')?.trim() {
        "" => Some((target, "")),
        rest => Some((target, rest.strip_prefix([',', ';'])?.trim())),
    }
}

/// The target of a binary `HYPERLINK` formula, where that is a plain string.
pub(super) fn of_tokens(
    tokens: &[u8],
    string: impl Fn(&mut Reader<'_>) -> Option<String>,
) -> Option<String> {
    const STRING: u8 = 0x17;
    const JOIN: u8 = 0x08;
    // The call comes last: a token of any class, the count of arguments and the function's number.
    let [STRING, arguments @ .., 0x22 | 0x42 | 0x62, _, 0x67, 0x01] = tokens else {
        return None;
    };
    let mut arguments = Reader(arguments);
    let target = string(&mut arguments)?;
    let is_text = arguments.0.first() == Some(&STRING);
    let after_text = is_text.then(|| string(arguments.skip(1)?)).flatten();
    let may_be_joined = arguments.0.contains(&JOIN) || (is_text && after_text.is_none());
    (!may_be_joined).then_some(target)
}

/// From the fields of an XLS formula after its result.
pub(super) fn of_xls_formula(mut fields: Reader<'_>) -> Option<String> {
    let length = fields.skip(6)?.u16()?;
    of_tokens(fields.take(length)?, |text| {
        let (length, is_wide) = (text.u8()?, text.u8()? & 1 == 1);
        match is_wide {
            true => text.utf16(length),
            false => Some(text.take(length)?.iter().copied().map(char::from).collect()),
        }
    })
}

/// Reads a hyperlink object ([MS-OSHARED] 2.3.7.1), which follows the range's last column.
pub(super) fn of_xls_object(mut fields: Reader<'_>) -> Option<String> {
    const URL_MONIKER: [u8; 4] = [0xE0, 0xC9, 0xEA, 0x79];
    let flags = fields.skip(2 + 16 + 4)?.u32()?;
    let string =
        |fields: &mut Reader<'_>| Some(fields.string32()?.trim_end_matches('\0').to_owned());
    // The text to show, and the frame to open it in.
    for _ in [0x10, 0x80].iter().filter(|&flag| flags & flag != 0) {
        string(&mut fields)?;
    }
    let address = if flags & 0x100 != 0 {
        string(&mut fields)?
    } else if flags & 1 != 0 && fields.take(16)?.starts_with(&URL_MONIKER) {
        let length = fields.u32()?;
        decode_terminated(fields.take(length)?, UTF_16LE)
    } else {
        return None;
    };
    let fragment = (flags & 8 != 0).then(|| string(&mut fields)).flatten();
    Some(with_fragment(&address, fragment.as_deref()))
}
