//! Facts from the second half of long pages that nobody here wrote.

use super::*;

/// A page, the words that a model would take from a question, and part of the answer.
const QUESTIONS: [(&str, &str, &str); 20] = [
    (
        "python/library/stdtypes.html",
        "maximum digits int to string conversion default limit",
        "4300",
    ),
    (
        "python/library/stdtypes.html",
        "are generic type parameters checked at runtime",
        "not checked against their type",
    ),
    (
        "python/library/argparse.html",
        "ignore unknown arguments instead of error",
        "does not produce an error when extra arguments",
    ),
    (
        "python/library/argparse.html",
        "mutually exclusive group require one argument",
        "at least one of the mutually exclusive arguments is required",
    ),
    (
        "python/library/os.html",
        "os.walk follow symlinks",
        "will not walk down into symbolic links",
    ),
    (
        "python/library/os.html",
        "os.system return value exit code",
        "the result is directly the exit code",
    ),
    (
        "python/library/sqlite3.html",
        "id of last inserted row after executemany",
        "is left unchanged",
    ),
    (
        "python/library/sqlite3.html",
        "does the connection context manager close the connection",
        "nor closes the connection",
    ),
    (
        "python/reference/datamodel.html",
        "__slots__ multiple inheritance",
        "only one parent is allowed",
    ),
    (
        "python/reference/datamodel.html",
        "suppress exception in __exit__",
        "it should return a true value",
    ),
    (
        "postgresql/app-psql.html",
        "when is PROMPT3 shown",
        "Prompt 3 is issued when",
    ),
    (
        "postgresql/app-psql.html",
        "stop script on first error",
        "will instead stop immediately",
    ),
    (
        "postgresql/sql-createtable.html",
        "default fillfactor",
        "100 (complete packing) is the default",
    ),
    (
        "postgresql/sql-createtable.html",
        "temporary table on commit default behavior",
        "No special action is taken",
    ),
    (
        "postgresql/libpq-connect.html",
        "password for encrypted client key",
        "specifies the password for the secret key",
    ),
    (
        "postgresql/libpq-connect.html",
        "default sslmode",
        "`prefer` (default)",
    ),
    (
        "postgresql/functions-matching.html",
        "regex word boundary escape",
        "matches only at the beginning or end of a word",
    ),
    (
        "debian-reference/ch09.en.html",
        "bind mount directory for more space",
        "mount --bind /path/to/emp-dir",
    ),
    (
        "debian-reference/ch09.en.html",
        "recover deleted file that is still open",
        "/proc/4775/fd/4",
    ),
    (
        "debian-policy/policy.html/ch-controlfields.html",
        "blank lines in Changes field",
        "Blank lines must be represented by a line consisting only",
    ),
];

/// The first call reads the page as a model does before it knows the length. The second is `find`.
#[test]
fn a_fact_in_the_second_half_takes_two_calls_and_10_000_characters() {
    let mut mcp = Mcp::start(&[]);
    let mut missed = Vec::new();
    for (page, words, answer) in QUESTIONS {
        let url = format!("https://{}/{page}", layout::DOCS);
        let whole = mcp.call(json!({ "url": url, "max_length": 999_999 })).text;
        assert!(whole.len() > 40_000, "{page} is short");
        let place = whole.find(answer);
        assert!(
            place > Some(whole.len() / 2),
            "{answer:?} is at {place:?} of {}",
            whole.len()
        );

        let (first, found) = (
            mcp.fetch(&url),
            mcp.call(json!({ "url": url, "find": words })),
        );
        let spent = [first.slice(), found.slice()].concat().chars().count();
        assert!(spent <= 10_000, "{spent} characters for {words:?}");
        if !found.text.contains(answer) {
            missed.push((page, words));
        }
    }
    assert!(missed.is_empty(), "not found: {missed:#?}");
}

#[test]
fn a_passage_comes_with_the_code_that_it_introduces() {
    let url = format!("https://{}/python/library/ssl.html", layout::DOCS);
    let call = json!({ "url": url, "find": "create self signed certificate" });
    Mcp::start(&[]).call(call).shows("openssl req -new -x509");
}
