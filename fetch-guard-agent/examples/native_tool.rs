// Prints the start of the page named on the command line.

use fetch_guard_agent::{Client, Config, FetchArgs, ParserProgram};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // First in `main`: the sandboxed parsers are copies of this program, and stop here.
    let parsers = ParserProgram::this_executable();
    let url = std::env::args().nth(1).ok_or("give a URL")?;

    tokio::runtime::Runtime::new()?.block_on(async {
        let client = Client::new(Config::default(), parsers)?;
        eprintln!("enforcement: {}", client.enforcement());
        let page = client.fetch(FetchArgs::new(url)).await?;
        println!("{}", page.content);
        Ok(())
    })
}
