//! Containers, text encodings and URIs.

use crate::model::*;

/// Asserts that the first of `files` imports as the triangle.
#[track_caller]
fn check(files: &[(&str, &[u8])]) {
    let scene = imported(&folder(files).path().join(files[0].0)).scene;
    assert_eq!(corners(&scene.objects[0].mesh), TRIANGLE);
}

#[track_caller]
fn check_refused(files: &[(&str, &[u8])], phrases: &[&str]) {
    assert_refused(&folder(files).path().join(files[0].0), phrases);
}

#[test]
fn contents_count_and_extensions_do_not() {
    check(&[("model.gltf", &Model::triangle().glb())]);
    check(&[("model.glb", Model::triangle().embedded().as_bytes())]);
}

#[test]
fn json_may_be_saved_in_any_common_way() {
    let text = Model::triangle().set("/nodes/0/name", "Fl\u{fc}gel").embedded();
    let marked = format!("\u{feff}{text}");
    for text in [&text, &marked] {
        let utf16 =
            |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        check(&[("utf-8", text.as_bytes())]);
        check(&[("utf-16le", &utf16(u16::to_le_bytes))]);
        check(&[("utf-16be", &utf16(u16::to_be_bytes))]);
    }
    check(&[("latin-1", &text.chars().map(|it| it as u8).collect::<Vec<_>>())]);
    check(&[("dos", format!("\r\n{}\r\n\u{1a}", text.replace('\n', "\r\n")).as_bytes())]);
    check(&[("floats", Model::triangle().set("/accessors/0/count", 3.0).embedded().as_bytes())]);
}

#[test]
fn a_uri_finds_its_file_however_it_is_spelled() {
    let model = Model::triangle();
    for (uri, name) in [
        ("data.bin", "in/data.bin"),
        ("./../data.bin", "data.bin"),
        ("my%20data%E2%9D%A4.bin", "in/my data❤.bin"),
        ("my data❤.bin", "in/my data❤.bin"),
        ("100%25 #1.bin", "in/100% #1.bin"),
        ("a%20b.bin", "in/a%20b.bin"),
        ("a+b.bin", "in/a+b.bin"),
        ("data.bin?v=2", "in/data.bin"),
        ("parts\\data.bin", "in/parts/data.bin"),
        ("PARTS/Data.BIN", "in/parts/data.bin"),
        ("cafe\u{301}.bin", "in/caf\u{e9}.bin"),
    ] {
        check(&[("in/model.gltf", model.gltf(uri).as_bytes()), (name, &model.binary)]);
    }
}

#[test]
fn a_data_uri_may_be_wrapped_or_percent_encoded() {
    let model = Model::triangle();
    let escaped: String = model.binary.iter().map(|byte| format!("%{byte:02x}")).collect();
    let mut wrapped = data_uri(&model.binary).replace('/', "_");
    wrapped.insert_str(wrapped.len() - 10, "\r\n");
    for uri in [format!("data:,{escaped}"), wrapped] {
        check(&[("model.gltf", model.gltf(&uri).as_bytes())]);
    }
}

#[test]
fn a_glb_may_refer_to_a_picture_beside_it() {
    let model = Model::textured(&[]).set("/images/0", serde_json::json!({"uri": "skin.jpg"}));
    check(&[("model.glb", &model.glb()), ("skin.jpg", &png())]);
}

const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 36\n";

#[test]
fn what_is_not_a_model_is_told_apart() {
    let old_json = br#"{"asset": {"version": "1.0"}, "nodes": {"root": {}}}"#;
    let cases: [(&[u8], &str); 9] = [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (LFS_POINTER, "git lfs pull"),
        (b"v 0 0 0\nf 1 1 1\n", "isn't glTF"),
        (&png(), "isn't glTF"),
        (br#"{"name": "package"}"#, "missing field `asset`"),
        (old_json, "glTF 1.0"),
        (br#"{"nodes": {"root": {}}, "asset": {"version": 1}}"#, "glTF 1"),
        (b"glTF\x01\0\0\0\x14\0\0\0\0\0\0\0\0\0\0\0", "glTF 1.0"),
    ];
    for (bytes, phrase) in cases {
        check_refused(&[("model.glb", bytes)], &[phrase]);
    }
    let empty = folder(&[]);
    assert_refused(empty.path(), &["folder"]);
    assert_refused(&empty.path().join("model.glb"), &["missing"]);
}

#[test]
fn a_file_cut_anywhere_is_called_truncated() {
    let model =
        Model::triangle().set("/nodes/0/name", "❤").set("/nodes/0/scale", [-1.5, 1e-9, 1.0]);
    for whole in [model.glb(), model.embedded().into_bytes()] {
        (1..whole.len()).for_each(|end| check_refused(&[("model", &whole[..end])], &["truncated"]));
    }
}

#[test]
fn a_bad_buffer_file_is_named() {
    let text = Model::triangle().gltf("data.bin");
    let model = ("model.gltf", text.as_bytes());
    for (file, phrase) in [
        (("other.bin", &b"x"[..]), "missing"),
        (("data.bin", b""), "empty"),
        (("data.bin", LFS_POINTER), "Git LFS"),
        (("data.bin", &[0; 35]), "truncated"),
        (("data.bin/inner", b"x"), "folder"),
    ] {
        check_refused(&[model, file], &["buffer 0, uri \"data.bin\"", phrase]);
    }
}

#[test]
fn nothing_is_fetched() {
    for (uri, phrase) in [
        ("https://models.invalid/data.bin", "https: URIs"),
        ("FTP://models.invalid/data.bin", "FTP: URIs"),
        ("//models.invalid/data.bin", "network paths"),
        ("\\\\models.invalid\\data.bin", "network paths"),
        ("C:\\Art\\data.bin", "drive C:"),
    ] {
        let text = Model::triangle().gltf(uri);
        check_refused(&[("model.gltf", text.as_bytes())], &[phrase, "relative path"]);
    }
}

#[cfg(unix)]
#[test]
fn only_regular_files_are_opened() {
    let folder = folder(&[("model.gltf", Model::triangle().gltf("socket").as_bytes())]);
    let _listener = std::os::unix::net::UnixListener::bind(folder.path().join("socket")).unwrap();
    for name in ["model.gltf", "socket"] {
        assert_refused(&folder.path().join(name), &["isn't a regular file"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn two_files_that_differ_only_in_case_are_not_guessed_between() {
    let (model, text) = (Model::triangle(), Model::triangle().gltf("Data.bin"));
    let files = [("model", text.as_bytes()), ("data.bin", &[0; 36]), ("DATA.bin", &[0; 36])];
    check_refused(&files, &["\"DATA.bin\" or \"data.bin\""]);
    check(&[files[0], files[1], ("Data.bin", &model.binary)]);
}

#[cfg(unix)]
#[test]
fn a_huge_file_is_refused_unread() {
    let cases: [(&[u8], u64, &str); 3] = [
        (b"{", 2 << 30, "limit of 1073741824"),
        (b"a film", 1 << 30, "isn't glTF"),
        (b"glTF\x02\0\0\0\xff\xff\xff\xff", 1 << 30, "truncated"),
    ];
    for (opening, length, phrase) in cases {
        let folder = folder(&[("model.glb", opening)]);
        let path = folder.path().join("model.glb");
        std::fs::File::options().write(true).open(&path).unwrap().set_len(length).unwrap();
        assert_refused(&path, &[phrase]);
    }
}
