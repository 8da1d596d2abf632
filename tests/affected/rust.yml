needs: [cargo]
project:
  Cargo.toml: |
    [package]
    name = "shop"
    version = "0.1.0"
    edition = "2021"
  .gitignore: "target/\nCargo.lock\n"
  src/motto.txt: cheap
  src/lib.rs: |
    pub const FEE: i32 = 3;
    pub const SHOWN: i32 = 5;
    pub fn add(a: i32, b: i32) -> i32 { a + b }
    pub fn with_fee(cents: i32) -> i32 { cents + FEE }
    pub fn motto() -> &'static str { include_str!("motto.txt") }

    #[cfg(test)]
    mod tests {
        use super::*;
        #[test]
        fn sum() { assert_eq!(add(1, 2), 3); }
        #[test]
        fn fee() { assert_eq!(with_fee(1), 4); }
        #[test]
        fn shown() { assert_eq!(SHOWN, 5); }
        #[test]
        fn slogan() { assert_eq!(motto(), "cheap"); }
    }
cases:
  a function: {edit: [src/lib.rs, a + b, a - b], selects: sum, fails: sum}
  a constant that a test reads: {edit: [src/lib.rs, "SHOWN: i32 = 5", "SHOWN: i32 = 6"], selects: shown, thorough: true}
  an included file: {edit: [src/motto.txt, cheap, dear], selects: slogan, thorough: true}
  a renamed test: {edit: [src/lib.rs, fn sum, fn total], selects: total, thorough: true}
