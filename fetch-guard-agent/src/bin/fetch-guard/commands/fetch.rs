use std::process::ExitCode;

use fetch_guard_agent::{Call, ParserProgram};

use crate::failure::Outcome;
use crate::fetcher::FetcherOptions;
use crate::options::{ViewOptions, memory_of_one_call};
use crate::terminal::{self, ProgressLine};
use crate::{logging, startup};

#[derive(clap::Args)]
pub struct Args {
    /// An http or https URL
    url: String,
    #[command(flatten)]
    pub view: ViewOptions,
    /// A person chose this URL: say so in the User-Agent, and skip robots.txt
    #[arg(long)]
    user_initiated: bool,
    /// Log the audit line, which names any refused address
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    fetcher: FetcherOptions,
}

pub fn run(args: Args, parsers: ParserProgram) -> Outcome {
    logging::for_a_person(args.verbose, args.fetcher.options.log_query_values);
    let plan = args.fetcher.plan(memory_of_one_call())?;
    let call = Call {
        user_initiated: args.user_initiated,
        ..args.view.args(args.url).into()
    };
    let mut output = startup::block_on(async {
        let mut line = ProgressLine::default();
        let fetcher = plan.start(parsers)?;
        Ok(fetcher.fetch(call, |progress| line.show(progress)).await?)
    })?;

    if args.view.json {
        terminal::print_json(&output)?;
    } else {
        if output.final_url != output.url {
            output
                .notes
                .insert(0, format!("Final URL: {}", output.final_url));
        }
        terminal::print_page(
            &output.content,
            &output.notes,
            output.next_index,
            output.total_length,
        )?;
    }
    Ok(ExitCode::SUCCESS)
}
