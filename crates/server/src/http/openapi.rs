//! The OpenAPI document, with its schemas generated from the types that the routes use.

use fetch_guard_client::FetchOutput;
use fetch_guard_client::service::Readiness;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::failure::Failure;
use super::rest::{CheckRequest, CheckResponse};
use crate::tool;

pub fn document() -> Value {
    let mut settings = SchemaSettings::draft2020_12().for_serialize();
    settings.definitions_path = "/components/schemas".into();
    let mut schemas = settings.into_generator();

    let body = |schema: Value| json!({ "required": true, "content": { "application/json": { "schema": schema } } });
    let reply = |description: &str, schema: &schemars::Schema| json!({ "description": description, "content": { "application/json": { "schema": schema } } });
    let (failure, readiness) = (
        schemas.subschema_for::<Failure>(),
        schemas.subschema_for::<Readiness>(),
    );
    let failed = reply("A failure; its kind names the cause", &failure);

    json!({
        "openapi": "3.1.0",
        "info": { "title": "fetch-guard", "version": env!("CARGO_PKG_VERSION"), "description": "A web fetch tool for LLM agents that the kernel keeps off private networks" },
        "security": [{ "token": [] }, {}],
        "paths": {
            "/v1/fetch": { "post": {
                "operationId": "fetch",
                "description": tool::DESCRIPTION,
                "requestBody": body(tool::schema()),
                "responses": {
                    "200": reply("One page of the text", &schemas.subschema_for::<FetchOutput>()),
                    "403": reply("Refused by the rules", &failure),
                    "default": failed,
                },
            } },
            "/v1/check": { "post": {
                "operationId": "check",
                "description": "Judges URLs, names or IP addresses without connecting to them.",
                "requestBody": body(schemas.subschema_for::<CheckRequest>().into()),
                "responses": { "200": reply("The verdict on each target", &schemas.subschema_for::<CheckResponse>()), "default": failed },
            } },
            "/healthz": { "get": { "operationId": "health", "security": [], "responses": { "200": { "description": "The process is alive" } } } },
            "/readyz": { "get": {
                "operationId": "readiness",
                "security": [],
                "responses": { "200": reply("The self-test passed", &readiness), "503": reply("It failed, or the server is draining", &readiness) },
            } },
            "/metrics": { "get": { "operationId": "metrics", "responses": { "200": { "description": "OpenMetrics text" }, "default": failed } } },
        },
        "components": {
            "schemas": schemas.take_definitions(true),
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
        },
    })
}
