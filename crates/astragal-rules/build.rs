fn main() {
    // The packs are embedded, and Cargo does not see that by itself.
    println!("cargo::rerun-if-changed=packs");
}
