//! `explain`, and the way to it from a failed `verify`.

use serde_json::Value;

use super::Sandbox;

fn pass<'a>(result: &'a Value, name: &str) -> &'a Value {
    result["passes"].as_array().unwrap().iter().find(|pass| pass["name"] == name).unwrap()
}

fn step<'a>(trace: &'a Value, name: &str) -> &'a Value {
    trace["steps"].as_array().unwrap().iter().rfind(|step| step["name"] == name).unwrap()
}

/// Runs the command that a failed `verify` gives, with more options.
fn explain_failure(sandbox: &Sandbox, verify: &str, more: &str) -> super::Outcome {
    let failed = sandbox.run(&format!("verify {verify} --size 96x54 --json verify.json"));
    let result = sandbox.json("verify.json");
    let command =
        result["scenes"][0]["explain"].as_str().unwrap_or_else(|| panic!("{}", failed.text));
    failed.expect(1, &[&format!("  explain: {command}\n")]);
    sandbox.run(&format!("{} {more}", &command[command.find("explain").unwrap()..]))
}

#[test]
fn a_failure_leads_to_the_line_that_caused_it() {
    let sandbox = Sandbox::new();
    explain_failure(&sandbox, "--fault prepass-no-discard", "--json a.json").expect(
        0,
        &[
            "(object 0, id 1)",
            "discarded: its shader came to the `discard` at gbuffer.wgsl:29",
            "first that differs: prepass.depth on the builtin leg: UNEXPLAINED",
        ],
    );
    let result = sandbox.json("a.json");
    assert_eq!(result["attachments"][0]["legs"][1]["standing"], "unexplained");
    assert_eq!(pass(&result, "gbuffer")["fragments"][0]["trace"], Value::Null);
}

#[test]
fn lines_are_those_of_the_files_given_and_end_in_what_was_stored() {
    let sandbox = Sandbox::new();
    sandbox.copy("gpu/shaders", "shaders");
    sandbox.edit("shaders/screen.wgsl", |text| format!("// é\n\n{text}").replace('\n', "\r\n"));
    let line = "explain cube --size 96x54 --pixel 48,27 --shaders shaders --wgsl --json a.json";
    sandbox.run(line).expect(0, &["no leg differs", "the fragment, in `fragment`"]);

    let (result, mut checked) = (sandbox.json("a.json"), 0);
    for pass in result["passes"].as_array().unwrap() {
        for fragment in pass["fragments"].as_array().unwrap() {
            let traces = [&fragment["trace"], &fragment["vertices"][0]["trace"]];
            let steps = traces.into_iter().flat_map(|it| it["steps"].as_array()).flatten();
            for step in steps.filter(|step| step["module"] != "prelude") {
                let file = sandbox.path("shaders").join(step["module"].as_str().unwrap());
                let text = std::fs::read_to_string(file).unwrap();
                let line = text.lines().nth(step["line"].as_u64().unwrap() as usize - 1).unwrap();
                assert_eq!(step["text"], line.trim());
                checked += 1;
            }
        }
    }
    assert!(checked > 100, "{checked}");
    let fragments = pass(&result, "gbuffer")["fragments"].as_array().unwrap();
    let shown = fragments.iter().find(|it| it["fate"] == "written").unwrap();
    let stored = |at: usize| &result["attachments"][at]["legs"][0]["value"]["numbers"];
    assert_eq!(step(&shown["trace"], "in.position")["numbers"][2], stored(0)[0]);
    assert_eq!(&step(&shown["trace"], "result.object_id")["numbers"], stored(1));
}

#[test]
fn a_shadow_map_and_a_skinned_vertex_are_asked_for_by_pass() {
    let sandbox = Sandbox::new();
    sandbox.run("explain pole --size 32x18 --pixel 3,3").expect(0, &["use --pass shadow"]);
    let texel = sandbox.run("explain pole --size 32x18 --pixel 100,100 --pass SHADOW");
    texel.expect(0, &["pass shadow", "shadow.depth"]);
    assert!(!texel.text.contains("prepass"), "{}", texel.text);

    explain_failure(&sandbox, "--fault normal-transposed", "--wgsl --json a.json")
        .expect(0, &["invocation (", "skinning.wgsl:", "first that differs: skinning.normal"]);
    let result = sandbox.json("a.json");
    let written = format!("skinning_normal[{}]", result["pixel"][0]);
    assert_eq!(
        step(&pass(&result, "skinning")["invocations"][0]["trace"], &written)["numbers"],
        result["attachments"][1]["legs"][1]["value"]["numbers"]
    );
}

#[test]
fn garbage_on_a_drivers_edge_has_no_rule() {
    let Some(adapter) = twinpass::harness::adapters().into_iter().next() else {
        return eprintln!("skipped: there is no driver");
    };
    let word = adapter.split(|it: char| !it.is_alphanumeric()).next().unwrap();
    let verify = format!("--fault edge-garbage --view 0 --adapter {word}");
    explain_failure(&Sandbox::new(), &verify, "--wgsl")
        .expect(0, &["reference, builtin, pinned, shipped", "on the shipped leg: UNEXPLAINED"]);
}

#[test]
fn a_pixel_or_a_pass_that_is_not_there_is_refused() {
    let sandbox = Sandbox::new();
    for (options, complaint) in [
        ("--pixel 640,0", "cube: there is no pixel 640,0: the picture is 640x360"),
        ("--pixel -1,0", "such as 392,69"),
        ("--pixel 12", "such as 392,69"),
        ("--pixel 0,0 --pass gbufer", "did you mean `gbuffer`?"),
        ("--pixel 0,0 --pass forward", "the forward pass is idle in view 0"),
        ("--pixel 0,0 --view 99", "there is no view 99"),
    ] {
        sandbox.run(&format!("explain cube {options}")).expect(2, &[complaint]);
    }
}
