use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use fetch_guard_agent::guard::User;
use fetch_guard_agent::policy::without_credentials;
use fetch_guard_agent::{
    Document, ErrorKind, FetchError, Mode, ParserProgram, Parsers, Phase, Source,
};
use fetch_guard_sandbox::Budget;
use url::Url;

use crate::failure::Outcome;
use crate::options::{LimitOptions, ViewOptions, memory_of_one_call};
use crate::{startup, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// The file, or - for standard input
    file: PathBuf,
    /// Where the file came from, to make its links absolute
    #[arg(long)]
    url: Option<Url>,
    /// Its Content-Type [default: by its name and its bytes]
    #[arg(long, value_name = "TYPE")]
    content_type: Option<String>,
    #[command(flatten)]
    pub view: ViewOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

pub fn run(args: Args, parsers: ParserProgram) -> Outcome {
    let limits = args.limits.restrictions();
    let bytes = read(&args.file, limits.max_bytes())?;
    startup::leave_root(&User::nobody())?;

    let url = args.url.as_ref().map(without_credentials);
    let content_type = args
        .content_type
        .as_deref()
        .or_else(|| type_by_name(&args.file));
    let source = Source {
        bytes: &bytes,
        content_type,
        url: url.as_ref().map(Url::as_str),
    };
    let wanted = args.view.args(String::new());
    let (document, whole) = startup::block_on(async {
        let parsers = Parsers::within(parsers, Budget::new(memory_of_one_call()));
        let convert = async |mode| {
            parsers
                .extract(source, mode, "", limits.max_bytes())
                .await
                .map(Document::new)
        };
        let both = async {
            let document = convert(wanted.mode()).await?;
            let whole = match document.wants_whole_page(&wanted) {
                true => convert(Mode::FullPage).await.ok(),
                false => None,
            };
            Ok((document, whole))
        };
        Ok(Phase::Extracting.within(limits.timeout(), both).await?)
    })?;

    let view = document.view_beside(
        &wanted,
        url.as_ref().and_then(Url::fragment),
        whole.as_ref(),
    );
    if args.view.json {
        terminal::print_json(&serde_json::json!({
            "url": url,
            "content_type": content_type,
            "extraction": document.extracted().extraction,
            "title": document.extracted().title,
            "author": document.extracted().author,
            "published": document.extracted().published,
            "language": document.extracted().language,
            "content": view.content,
            "start_index": wanted.start_index,
            "next_index": view.next_index,
            "total_length": document.length(),
            "truncated": view.next_index.is_some(),
            "notes": view.notes,
        }))?;
    } else {
        terminal::print_page(
            &view.content,
            &view.notes,
            view.next_index,
            document.length(),
        )?;
    }
    Ok(ExitCode::SUCCESS)
}

fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut read = |input: &mut dyn Read| input.take(limit as u64 + 1).read_to_end(&mut bytes);
    let length = match path == "-" {
        true => read(&mut std::io::stdin()),
        false => std::fs::File::open(path).and_then(|mut file| read(&mut file)),
    };
    if length.with_context(|| format!("Could not read {}", path.display()))? > limit {
        return Err(FetchError::new(
            ErrorKind::TooLarge,
            format!("The file is over the limit of {limit} bytes (--max-bytes)"),
        )
        .into());
    }
    Ok(bytes)
}

/// The types that their bytes do not always give away.
fn type_by_name(path: &Path) -> Option<&'static str> {
    let path = Path::new(path.to_str()?.trim_end_matches(".gz"));
    match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "html" | "htm" => Some("text/html"),
        "xhtml" => Some("application/xhtml+xml"),
        "md" | "markdown" => Some("text/markdown"),
        "txt" => Some("text/plain"),
        _ => None,
    }
}
