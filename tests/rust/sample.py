"""A crate in which an edit to `rate` shows in the unedited `cost`."""


def manifest(name="shop", more="", edition="2021"):
    return f'[package]\nname = "{name}"\nversion = "1.0.0"\nedition = "{edition}"\n{more}'


SHOP = {
    "Cargo.toml": manifest(),
    "src/lib.rs": "pub mod costs;\npub mod rates;\n",
    "src/rates.rs": "pub fn rate() -> u32 { <<2|3>> }\n",
    "src/costs.rs": "pub fn cost() -> u32 { crate::rates::rate() * 100 }\n",
    "tests/costs.rs": "#[test]\nfn positive() { assert!(shop::costs::cost() > 0); }\n",
}


def skipped(run):
    files = run.findings["coverage"]["files"]
    return {each["methodFullName"].partition("::")[2]: each["detail"] for file in files for each in file["skipped"]}
