//! The summary of a GitHub Actions step.

use twinpass_report::{append_summary, summary};

use crate::runs::{HOSTILE, failed, held, shard, whole};

#[test]
fn failures_are_grouped_by_their_first_changed_pass() {
    let entries = [failed("a", "shadow"), held("b"), failed("c", "tonemap"), failed("d", "shadow")];
    let text = summary(&shard(1, 2, entries), usize::MAX);
    let opening = "
## ❌ Twinpass: 3 of 4 failed, in shard 1/2

On `lavapipe`.

### First changed pass: `shadow`

- `a`: `shadow differs`
- `d`: `shadow differs`

### First changed pass: `tonemap`

- `c`: `tonemap differs`

<details><summary><code>a</code></summary>

```text
a: FAILED
  at (1, 2)
```
";
    assert!(text.starts_with(opening), "{text}");
    assert!(text.contains("<summary>1 held</summary>\n\n- `b`"), "{text}");
}

#[test]
fn a_pass_says_what_it_skipped() {
    let mut entries = [held("a"), held("b")];
    for entry in &mut entries {
        entry.skipped = ["pinned", "shipped"].map(|leg| [leg.into(), "no driver".into()]).into();
    }
    let text = summary(&whole(entries), usize::MAX);
    assert!(text.contains("2 of 2 held"), "{text}");
    assert!(text.contains("- `pinned` ×2, `shipped` ×2: `no driver`\n"), "{text}");
}

#[test]
fn a_name_cannot_leave_its_code() {
    let text = summary(&whole([failed(HOSTILE, "pass")]), usize::MAX);
    let span = r#"- ```` <script>&"']]> ``` | *a* [b](c) @d\n# e\u{1b}[2J\u{0}\u{ffff} ````: "#;
    assert!(text.contains(span), "{text}");
    assert!(text.contains("<summary><code>&lt;script&gt;&amp;"), "{text}");
    assert!(text.contains("\n````text\n<script>") && text.contains("\n````\n"), "{text}");
}

#[test]
fn it_is_appended_and_stays_under_one_mebibyte() {
    let folder = tempfile::tempdir().unwrap();
    let (path, earlier) = (folder.path().join("summary.md"), "earlier\n".repeat(125_000));
    std::fs::write(&path, &earlier).unwrap();
    let run = whole((0..700).map(|number| failed(&format!("scene {number}"), "shadow")));
    append_summary(&path, &run).unwrap();

    let text = std::fs::read_to_string(&path).unwrap();
    assert!(text.len() <= 1 << 20 && earlier.len() + summary(&run, usize::MAX).len() > 1 << 20);
    let added = text.strip_prefix(&earlier).unwrap();
    assert!(added.contains("- `scene 699`") && added.contains("The rest is left out"));
    assert_eq!(added.matches("<details>").count(), added.matches("</details>").count());
}
