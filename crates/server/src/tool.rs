//! The `fetch` tool as a model sees it: its description, its arguments and its text.

use fetch_guard_client::{FetchArgs, FetchOutput};
use fetch_guard_egress::{Audit, Caller, FetchError};
use fetch_guard_extract::Extraction;
use serde_json::{Map, Value, json};

pub const NAME: &str = "fetch";
pub const DESCRIPTION: &str = "\
Fetches a public URL and returns the page or document (HTML, PDF, Office) as Markdown. \
For a long page, do not read it piece by piece: pass `find` with a few words to get just the matching passages, \
or `outline` to list its sections, then read from a returned `start_index`. \
If something you expect is missing, retry with `full_page`.";

const MAX_LENGTH: usize = 999_999;

/// Plain on purpose: some clients reject exclusive bounds, `format`, `$ref` and null unions.
pub fn schema() -> Value {
    let flag = |description: &str| json!({ "type": "boolean", "default": false, "description": description });
    json!({
        "type": "object",
        "required": ["url"],
        "properties": {
            "url": { "type": "string", "minLength": 1, "description": "The http or https URL" },
            "max_length": {
                "type": "integer", "minimum": 1, "maximum": MAX_LENGTH, "default": FetchArgs::new("").max_length,
                "description": "The most characters to return",
            },
            "start_index": {
                "type": "integer", "minimum": 0, "default": 0,
                "description": "The character to start at, as given by an earlier call with the same raw and full_page",
            },
            "raw": flag("Return the HTML source, not Markdown"),
            "find": { "type": "string", "description": "Words to look for; returns the best passages, each with its start_index" },
            "outline": flag("Return the headings, each with its start_index and size"),
            "full_page": flag("Convert the whole page, menus and sidebars included"),
        },
    })
}

/// A call with bad arguments never reaches the client, so it gets its audit line here.
pub fn audited_arguments(
    given: &Map<String, Value>,
    caller: &Caller,
) -> Result<FetchArgs, FetchError> {
    let args = arguments(given);
    if args.is_err() {
        Audit::start("fetch", caller.clone()).settle(&args);
    }
    args
}

/// Reads the arguments. Like the reference, it ignores unknown ones, and takes `"5"` or `5.0` for 5.
fn arguments(given: &Map<String, Value>) -> Result<FetchArgs, FetchError> {
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let url = argument(given, "url", "a string", |value| {
        text(value).filter(|url| !url.is_empty())
    })?;
    let defaults = FetchArgs::new(
        url.ok_or_else(|| FetchError::invalid("Invalid arguments: url is required"))?,
    );
    let length = |value: &Value| count(value).filter(|length| (1..=MAX_LENGTH).contains(length));
    let switch = |name| argument(given, name, "true or false", flag).map(Option::unwrap_or_default);
    Ok(FetchArgs {
        max_length: argument(given, "max_length", "an integer from 1 to 999999", length)?
            .unwrap_or(defaults.max_length),
        start_index: argument(given, "start_index", "an integer, 0 or more", count)?
            .unwrap_or_default(),
        raw: switch("raw")?,
        find: argument(given, "find", "a string", text)?,
        outline: switch("outline")?,
        full_page: switch("full_page")?,
        ..defaults
    })
}

fn argument<T>(
    given: &Map<String, Value>,
    name: &str,
    expected: &str,
    read: impl Fn(&Value) -> Option<T>,
) -> Result<Option<T>, FetchError> {
    let value = given.get(name).filter(|value| !value.is_null());
    value
        .map(|value| {
            read(value).ok_or_else(|| {
                FetchError::invalid(format!("Invalid arguments: {name} must be {expected}"))
            })
        })
        .transpose()
}

fn count(value: &Value) -> Option<usize> {
    let number = value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok())?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}

fn flag(value: &Value) -> Option<bool> {
    let word = value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_ascii_lowercase);
    match word.as_str() {
        "true" | "1" | "yes" | "on" => Some(true),
        "false" | "0" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// What stands before the text when it is not Markdown.
pub fn prefix(output: &FetchOutput) -> String {
    match output.extraction {
        Extraction::Markdown | Extraction::Document => String::new(),
        Extraction::PlainText | Extraction::Raw => {
            let content_type = output.content_type.as_deref().unwrap_or_default();
            format!(
                "Content type {content_type} cannot be simplified to markdown, but here is the raw content:\n"
            )
        }
    }
}

/// The text, or the reference's words for there being none.
pub fn slice(output: &FetchOutput) -> &str {
    let was_markdown = output
        .content_type
        .as_ref()
        .is_some_and(|content_type| content_type.contains("markdown"));
    if output.total_length == 0 && output.extraction == Extraction::Markdown && !was_markdown {
        "<error>Page failed to be simplified from HTML</error>"
    } else if output.content.is_empty() {
        "<error>No more content available.</error>"
    } else {
        &output.content
    }
}

/// The first text block, in the reference's exact form.
pub fn contents(output: &FetchOutput) -> String {
    let notice = |next| {
        format!(
            "\n\n<error>Content truncated. Call the fetch tool with a start_index of {next} to get more content.</error>"
        )
    };
    format!(
        "{}Contents of {}:\n{}{}",
        prefix(output),
        output.url,
        slice(output),
        output.next_index.map(notice).unwrap_or_default()
    )
}

/// The second text block, if there is anything to say.
pub fn remarks(output: &FetchOutput) -> Option<String> {
    let mut remarks = Vec::new();
    if output.start_index == 0 {
        let facts = [
            ("Title", &output.title),
            ("Author", &output.author),
            ("Published", &output.published),
        ];
        let line = |(name, value): (_, &Option<String>)| {
            Some(format!("{name}: {}", value.as_ref()?.replace('<', "\\<")))
        };
        remarks.extend(facts.into_iter().filter_map(line));
    }
    if output.final_url != output.url {
        remarks.push(format!("Final URL: {}", output.final_url));
    }
    let past_the_end = output.content.is_empty() && output.total_length > 0;
    if past_the_end || output.truncated && output.start_index == 0 {
        remarks.push(format!(
            "Total length: {} characters. Use find or outline to go straight to a part.",
            output.total_length
        ));
    }
    remarks.extend(output.notes.iter().cloned());
    // A title alone is nothing to say, if the text opens with it.
    let opens_with = |title: &String| output.content.lines().next() == Some(&format!("# {title}"));
    let repeats_title = remarks.len() == 1
        && output.start_index == 0
        && output.title.as_ref().is_some_and(opens_with);
    (!remarks.is_empty() && !repeats_title).then(|| remarks.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(given: Value) -> Result<FetchArgs, String> {
        arguments(given.as_object().unwrap()).map_err(|error| error.message)
    }

    #[test]
    fn loose_spellings_are_read() {
        let given = json!({ "url": "u", "max_length": "70", "start_index": 3.0, "raw": "True", "find": null, "other": 1 });
        assert_eq!(
            read(given),
            Ok(FetchArgs {
                max_length: 70,
                start_index: 3,
                raw: true,
                ..FetchArgs::new("u")
            })
        );
    }

    #[test]
    fn a_bad_argument_is_named() {
        let bad = [
            ("url", json!(1)),
            ("max_length", json!(0)),
            ("max_length", json!(1_000_000)),
            ("start_index", json!(-1)),
            ("start_index", json!(0.5)),
            ("raw", json!("maybe")),
            ("find", json!([])),
        ];
        for (name, value) in bad {
            let mut given = json!({ "url": "u" });
            given[name] = value;
            assert!(read(given).unwrap_err().contains(name), "{name}");
        }
        assert!(read(json!({})).unwrap_err().contains("url is required"));
    }
}
