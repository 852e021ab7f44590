//! The Model Context Protocol, on standard input and output.

mod access;
mod arguments;
mod tools;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use lightbox_core::Progress;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tools::Studio;

const INSTRUCTIONS: &str = "Lightbox draws, rigs and animates 2D characters. Units are pixels with y down, degrees clockwise, and frames from 0. \
To draw: addLayer, addBrush, then addStroke and addFill. To rig: addBone, then autoBind or bindMarks. To animate: setTiming and keyPose. \
Look at your work with render. Nothing reaches the file until you call save.";

struct Server(Arc<Mutex<Studio>>);

/// Serves one document until the client leaves. Besides that file, it writes only within `allowed`.
pub fn serve(file: &Path, allowed: &[PathBuf]) -> Result<(), Box<dyn Error>> {
    let server = Server(Arc::new(Mutex::new(Studio::open(file, allowed)?)));
    tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
        server.serve(rmcp::transport::stdio()).await?.waiting().await?;
        Ok(())
    })
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let name = Implementation::new("lightbox", env!("CARGO_PKG_VERSION"));
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(name)
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (studio, progress, name) = (self.0.clone(), Arc::<Progress>::default(), request.name.clone());
        let watched = progress.clone();
        let work = tokio::task::spawn_blocking(move || {
            // An edit that panics has changed nothing, so the studio is still sound.
            let mut studio = studio.lock().unwrap_or_else(PoisonError::into_inner);
            let result =
                studio.call(&request.name, request.arguments.unwrap_or_default().into(), &watched)?;
            Some(result.map_or_else(
                |error| CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
                CallToolResult::success,
            ))
        });
        let Some(result) = context.ct.run_until_cancelled(work).await else {
            progress.cancel();
            return Err(ErrorData::internal_error("cancelled", None));
        };
        let result = result.map_err(|_| {
            ErrorData::internal_error("the tool failed on this document, and nothing was changed", None)
        })?;
        Ok(result
            .ok_or_else(|| ErrorData::invalid_params(format!("there is no tool {name:?}"), None))?
            .into())
    }
}
