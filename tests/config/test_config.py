import pytest

from realdiff.config import Config, load_config
from realdiff.errors import RefusalError


@pytest.fixture
def load(tmp_path):
    def load(content, **env):
        (tmp_path / ".realdiff").mkdir(exist_ok=True)
        (tmp_path / ".realdiff/config.yml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_config(tmp_path, env)

    return load


def test_no_file_gives_the_defaults(tmp_path):
    assert load_config(tmp_path, {}) == Config()


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "---\n", "source_roots:\nredaction:\nbuild:\n"])
def test_empty_settings_give_the_defaults(load, text):
    assert load(text) == Config()


def test_values_are_normalised(load):
    config = load("language: Python\nworkdir: .\\services\\shop\\\nsource_roots: ./src/\nserial: yes\n")
    assert (config.language, config.workdir, config.source_roots) == ("python", "services/shop", ["src"])
    assert config.serial


def test_baseline_is_a_path_or_a_mapping(load):
    assert load("baseline: ./ci/baseline.yml").baseline == "ci/baseline.yml"
    assert load("baseline:\n  ignorePaths: []").baseline == {"ignorePaths": []}


def test_variables_add_to_the_file(load):
    config = load(
        "redaction: {names: [pin]}\nexclude_namespaces: gen",
        REALDIFF_REDACT_NAMES="iban; pin,,",
        REALDIFF_REDACT_TYPES="Card",
        REALDIFF_REDACT_PATHS="vault",
        REALDIFF_EXCLUDE_NAMESPACES="a,b",
    )
    assert config.redaction.model_dump() == {"names": ["pin", "iban"], "types": ["Card"], "paths": ["vault"]}
    assert config.exclude_namespaces == ["gen", "a", "b"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_encodings_and_line_ends_agree(load, encoding, newline):
    assert load(f"workdir: café{newline}test: pytest{newline}".encode(encoding)) == Config(
        workdir="café", test="pytest"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("test: x\nexclude_namespace: [a]", ["config.yml:2", "'exclude_namespace'", "mean 'exclude_namespaces'"]),
        ("redaction:\n  types: []\n  name: [a]", ["config.yml:3", "mean 'names'"]),
        ("test: a\nbuild: b\ntest: c", ["config.yml:3", "line 1"]),
        ("language: cobol", ["config.yml:1", "python", "cobol"]),
        ("source_roots:\n  - src\n  - ../other", ["config.yml:3", "inside the repository"]),
        ("workdir: /etc", ["inside the repository"]),
        ("workdir: C:\\work", ["inside the repository"]),
        ("baseline: a/../../b", ["inside the repository"]),
        ("test: ' '", ["empty"]),
        ("test: pytest\N{NO-BREAK SPACE}-q", ["no-break space"]),
        ("test: [pytest]", ["'test'", "string"]),
        ("- test", ["key: value"]),
        ("1: a", ["unknown key '1'"]),
        ("test: a\n\tbuild: b", ["config.yml:2", "not valid YAML"]),
        ("test: !!python/name:os.getcwd", ["not valid YAML"]),
        ("test: 2024-13-45", ["cannot be read"]),
        ("baseline: &loop {a: *loop}", ["nested"]),
        pytest.param("test: " + "[" * 1500, ["nested"], id="deep"),
        pytest.param("#" * 1_000_001, ["larger than"], id="large"),
        (b"test: caf\xe9 x", ["UTF-8"]),
    ],
)
def test_mistakes_are_refused_with_their_place(load, text, expected):
    with pytest.raises(RefusalError) as refusal:
        load(text)
    for part in expected:
        assert part in str(refusal.value)


def test_aliases_that_multiply_are_refused(load):
    levels = [f"  k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 12)]
    with pytest.raises(RefusalError, match="expands"):
        load("\n".join(["baseline:", "  k0: &k0 x", *levels]))


def test_the_other_extension_is_not_ignored(tmp_path):
    (tmp_path / ".realdiff").mkdir()
    (tmp_path / ".realdiff/config.yaml").write_text("test: x")
    with pytest.raises(RefusalError, match=r"config\.yaml"):
        load_config(tmp_path, {})
