//! The `review` command.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use twinpass::Error;
use twinpass_report::{Decision, Server};
use twinpass_store::{Project, Run};

use crate::terminal::{bad, good, harmless};

#[derive(Args)]
pub struct Review {
    /// A report.html from CI, or a folder or zip that holds some [default: this project's changes]
    #[arg(value_name = "ARTIFACT")]
    artifact: Option<PathBuf>,
    /// Show the goldens that this branch has changed since it left REV
    #[arg(long, value_name = "REV", conflicts_with = "artifact")]
    base: Option<String>,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

pub fn run(Review { artifact, base, port }: Review) -> Result<Value, Error> {
    let here = std::env::current_dir()
        .map_err(|cause| Error::Usage(format!("cannot find the current folder: {cause}")))?;
    let project = Project::find(&here);
    let review = match (artifact, base) {
        (Some(path), _) => {
            let runs = twinpass_store::read_artifact(&path)?.into_iter().map(|(_, run)| run);
            twinpass_report::Review::artifact(
                project,
                path.display().to_string(),
                Run::joined(runs),
            )
        }
        (None, Some(base)) => twinpass_report::Review::branch(project, &base)?,
        (None, None) => twinpass_report::Review::pending(project)?,
    };
    let Run { entries, unused, .. } = review.run();
    unused.iter().for_each(|golden| say!("nothing uses {}", harmless(golden)));
    let (mut accepted, mut rejected) = (Vec::new(), Vec::new());
    let count = entries.iter().filter(|it| it.failure.is_some() || it.proposal.is_some()).count();
    if count == 0 {
        say!("nothing to review");
    } else {
        let port = port.unwrap_or(0);
        let server = Server::bind(port).map_err(|cause| {
            Error::Usage(format!("cannot listen at 127.0.0.1:{port}: {cause}. Try another --port"))
        })?;
        say!("{count} to review at {}", server.url());
        match review.read_only() {
            Some(reason) => {
                say!("read-only: {reason}. Press Finish there, or Ctrl-C here, to stop")
            }
            None => say!("press Finish there, or Ctrl-C here, to stop"),
        }
        server.serve(review, &mut |decision, name| {
            let (verb, names) = match decision {
                Decision::Accepted => (good("accepted"), &mut accepted),
                Decision::Rejected => (bad("rejected"), &mut rejected),
            };
            say!("{verb} {}", harmless(name));
            names.push(name.to_owned());
        });
        say!("{} accepted, {} rejected", accepted.len(), rejected.len());
    }
    Ok(json!({ "accepted": accepted, "rejected": rejected }))
}
