//! The `fetch` tool and the `fetch` prompt.

use std::sync::Arc;

use fetch_guard_client::{Call, FetchArgs, FetchOutput};
use fetch_guard_egress::{Caller, FetchError, Progress};
use rmcp::handler::server::common::reject_cursor;
use rmcp::model::*;
use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServerHandler};
use tokio::sync::watch;

use crate::admission::Admission;
use crate::fetcher::Fetcher;
use crate::tool;

type Context = RequestContext<RoleServer>;

pub struct Handler(Arc<Fetcher>);

impl Handler {
    pub fn new(fetcher: Arc<Fetcher>) -> Self {
        Self(fetcher)
    }

    /// Fetches, reporting progress if the client asked for it. The outer error is cancellation.
    async fn fetch(
        &self,
        mut call: Call,
        context: &Context,
    ) -> Result<Result<FetchOutput, FetchError>, ErrorData> {
        call.caller = caller(context);
        admission(context).inspect(|admission| admission.begin_call());
        let (latest, updates) = watch::channel(Progress::default());
        let result = tokio::select! {
            result = self.0.fetch(call, |progress| _ = latest.send_replace(progress)) => result,
            () = report_progress(updates, context) => unreachable!("reports end only with the call"),
            () = cancelled(context) => return Err(ErrorData::internal_error("The call was cancelled", None)),
        };
        Ok(settled(result, context))
    }
}

fn settled<T>(result: Result<T, FetchError>, context: &Context) -> Result<T, FetchError> {
    admission(context).inspect(|admission| admission.settle_with(&result));
    result
}

/// Over HTTP, admission has said who is calling.
fn admission(context: &Context) -> Option<&Arc<Admission>> {
    context
        .extensions
        .get::<http::request::Parts>()?
        .extensions
        .get()
}

fn caller(context: &Context) -> Caller {
    admission(context)
        .map(|admission| admission.caller.clone())
        .unwrap_or_default()
}

async fn cancelled(context: &Context) {
    match admission(context) {
        Some(admission) => {
            _ = context
                .ct
                .run_until_cancelled(admission.cancellation.notified())
                .await
        }
        None => context.ct.cancelled().await,
    }
}

async fn report_progress(mut updates: watch::Receiver<Progress>, context: &Context) {
    if let Some(token) = context.meta.get_progress_token() {
        // Each report must show more than the last, whatever the phase, so they are counted.
        let mut count = 0.0;
        while updates.changed().await.is_ok() {
            count += 1.0;
            let message = updates.borrow_and_update().describe();
            let _ = context
                .peer
                .notify_progress(
                    ProgressNotificationParam::new(token.clone(), count).with_message(message),
                )
                .await;
        }
    }
    std::future::pending().await
}

fn identity() -> Implementation {
    Implementation::new("fetch-guard", env!("CARGO_PKG_VERSION"))
}

/// In the revision that has no handshake, each result says who gave it.
fn signature(context: &Context) -> Option<MetaObject> {
    let is_sessionless =
        context.meta.protocol_version()?.as_str() >= ProtocolVersion::V_2026_07_28.as_str();
    let meta = serde_json::json!({ "io.modelcontextprotocol/serverInfo": identity() });
    serde_json::from_value(meta).ok().filter(|_| is_sessionless)
}

fn definition() -> Tool {
    let serde_json::Value::Object(schema) = tool::schema() else {
        unreachable!("a schema is an object")
    };
    let annotations = ToolAnnotations::new()
        .read_only(true)
        .destructive(false)
        .idempotent(true)
        .open_world(true);
    Tool::new(tool::NAME, tool::DESCRIPTION, schema).with_annotations(annotations)
}

fn unknown(what: &str, name: &str) -> ErrorData {
    ErrorData::invalid_params(
        format!("Unknown {what}: {name}. The only one is {}.", tool::NAME),
        None,
    )
}

impl ServerHandler for Handler {
    #[allow(
        deprecated,
        reason = "clients of earlier revisions still set a log level"
    )]
    fn get_info(&self) -> ServerConfig {
        // Some clients ask for resources, completions and logging whether or not a server has them,
        // so each gets an empty answer and not an error.
        let capabilities = ServerCapabilities::builder()
            .enable_tools()
            .enable_prompts()
            .enable_resources()
            .enable_completions()
            .enable_logging()
            .build();
        ServerConfig::new(capabilities).with_server_info(identity())
    }

    async fn list_tools(
        &self,
        page: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        reject_cursor(page.as_ref())?;
        let mut result = ListToolsResult::with_all_items(vec![definition()]);
        result.meta = signature(&context);
        Ok(result)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        if request.name != tool::NAME {
            return Err(unknown("tool", &request.name));
        }
        // Bad arguments are a tool's error, not the protocol's, so that the model sees and mends them.
        let arguments = request.arguments.unwrap_or_default();
        let result = match tool::audited_arguments(&arguments, &caller(&context)) {
            Ok(args) => self.fetch(args.into(), &context).await?,
            Err(error) => settled(Err(error), &context),
        };
        let mut result = match result {
            Ok(output) => CallToolResult::success(
                [tool::contents(&output)]
                    .into_iter()
                    .chain(tool::remarks(&output))
                    .map(ContentBlock::text)
                    .collect(),
            ),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.message)]),
        };
        result.meta = signature(&context);
        Ok(result.into())
    }

    async fn list_prompts(
        &self,
        page: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListPromptsResult, ErrorData> {
        reject_cursor(page.as_ref())?;
        let url = PromptArgument::new("url")
            .with_description("The http or https URL")
            .with_required(true);
        let prompt = Prompt::new(
            tool::NAME,
            Some("Add a whole page or document to the conversation, as Markdown"),
            Some(vec![url]),
        );
        let mut result = ListPromptsResult::with_all_items(vec![prompt]);
        result.meta = signature(&context);
        Ok(result)
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        if request.name != tool::NAME {
            return Err(unknown("prompt", &request.name));
        }
        let url = request
            .arguments
            .as_ref()
            .and_then(|arguments| arguments.get("url")?.as_str());
        let url = url.ok_or_else(|| ErrorData::invalid_params("URL is required", None))?;
        let call = Call {
            user_initiated: true,
            ..FetchArgs {
                max_length: usize::MAX,
                ..FetchArgs::new(url)
            }
            .into()
        };
        let (description, text) = match self.fetch(call, &context).await? {
            Ok(output) => (
                format!("Contents of {}", output.url),
                tool::prefix(&output) + tool::slice(&output),
            ),
            Err(error) => ("Failed to fetch the URL".into(), error.message),
        };
        let message = PromptMessage::new_text(Role::User, text);
        let mut result = GetPromptResult::new(vec![message]).with_description(description);
        result.meta = signature(&context);
        Ok(result.into())
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let data = serde_json::json!({ "uri": request.uri });
        Err(ErrorData::resource_not_found(
            "There are no resources; use the fetch tool",
            Some(data),
        ))
    }

    #[allow(
        deprecated,
        reason = "clients of earlier revisions still set a log level"
    )]
    async fn set_level(&self, _: SetLevelRequestParams, _: Context) -> Result<(), ErrorData> {
        Ok(())
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        _: Context,
    ) -> Result<CustomResult, ErrorData> {
        // rmcp also sends here a known method whose params do not fit.
        Err(match request.method.as_str() {
            method @ ("tools/call" | "prompts/get") => ErrorData::invalid_params(
                format!("{method} needs a name, and an object as arguments"),
                None,
            ),
            method @ ("resources/read" | "completion/complete") => {
                ErrorData::invalid_params(format!("The params do not fit {method}"), None)
            }
            method => ErrorData::new(
                ErrorCode::METHOD_NOT_FOUND,
                format!("Method not found: {method}"),
                None,
            ),
        })
    }
}
