//! Reports of a run as HTML, JUnit XML and Markdown, and the review server.
