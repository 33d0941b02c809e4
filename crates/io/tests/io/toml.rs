use berolina_io::toml_text;

#[test]
fn windows_paths_in_double_quotes_get_advice() {
    for path in [r"C:\tools\new.exe", r"C:\Users\me.exe", r"C:\Program Files\x.exe", r"my\x.exe"] {
        let error =
            toml_text::parse::<toml::Table>(&format!("\n[a]\ncmd = \"{path}\"")).unwrap_err();
        assert!(
            error.to_string().starts_with("line 3") && error.to_string().contains("single quotes"),
            "{error}"
        );
        let table: toml::Table = toml_text::parse(&format!("cmd = '{path}'")).unwrap();
        assert_eq!(table["cmd"].as_str(), Some(path));
    }
    let error = berolina_io::input::read_text("books\new.epd", 1000).unwrap_err();
    assert!(error.to_string().contains("single quotes"), "{error}");
}

#[test]
fn characters_pasted_from_a_page_are_named() {
    for line in ["name =\u{a0}\"graz\"", "name = “graz”"] {
        let error = toml_text::parse::<toml::Table>(line).unwrap_err().to_string();
        assert!(error.contains("no-break space or a curly quote"), "{error}");
    }
}

#[test]
fn valid_toml_is_read_whatever_it_escapes() {
    for (source, value) in [
        (r#""line one\nline two""#, "line one\nline two"),
        (r#""a\tb.games""#, "a\tb.games"),
        (r#""C:\\tools\\a\nb""#, "C:\\tools\\a\nb"),
    ] {
        let table: toml::Table = toml_text::parse(&format!("\u{FEFF}note = {source}")).unwrap();
        assert_eq!(table["note"].as_str(), Some(value));
    }
}
